import { inTurn } from '../../support/trials/trials.ts'
import { promptTrial } from './boot.ts'
import { addedBy, project } from './rules.ts'

const source = 'packages/context/agent-instructions/README.md'

export default [
  promptTrial({
    id: 'context/instructions-tiny-budget',
    claim: 'However small the budget of instructions, no message exceeds it, and each names it.',
    source,
    given: { slack: 0 },
    async act(desk, { slack }) {
      const seen = await inTurn([40, 100, 140, 260, 600], async (budget) => {
        const other = desk.another(String(budget))
        await project(other, { 'AGENTS.md': 'x'.repeat(2000) }, { maxBytes: budget + slack })
        const text = addedBy(await other.turn())[0]?.text ?? ''
        return { fits: Buffer.byteLength(text) <= budget, told: text.includes(`budget ${budget} bytes`) }
      })
      return { fits: seen.map(({ fits }) => fits), told: seen.map(({ told }) => told) }
    },
    expected: { fits: Array(5).fill(true), told: Array(5).fill(true) },
    control: { why: 'Each budget is larger.', given: { slack: 900 }, mustFail: ['fits', 'told'] },
  }),
]
