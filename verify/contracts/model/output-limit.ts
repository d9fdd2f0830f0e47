import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial } from './boot.ts'

export default adapterTrial({
  id: 'model/output-limit-follows-adapter',
  claim: "A running session with no output limit of its own takes the adapter's anew when that changes.",
  source: 'packages/core/agent-loop/README.md',
  given: { limits: [1111, 2222, 333] },
  async act(desk, { limits }) {
    const sent = await inTurn(limits, async (maxTokens) => {
      await desk.adapter({ maxTokens })
      return (await desk.run('Go.')).requests[0]?.maxTokens
    })
    return { sent }
  },
  expected: { sent: [1111, 2222, 333] },
  control: { why: 'The limit stays.', given: { limits: [1111, 1111, 1111] }, mustFail: ['sent'] },
})
