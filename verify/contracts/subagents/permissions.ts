import { callTool, defineContract } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'

export default defineContract({
  id: 'subagents/child-cannot-get-approval',
  claim:
    "A child's call that needs approval is rejected without asking, though the same call by its parent is approved.",
  source: 'packages/subagent/subagent/README.md',
  hazard: 'Keep work that needs an approval in the parent.',
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.subagents, 'approval'],
    patches: [insert(pluginRow('policy/gate'), markersRow('deploy'))],
    approvals: 'allow',
  }),
  given: { childText: 'ask as child' },
  async run({ dsh, given, check }) {
    const delegate = callTool('subagent', { description: 'Deploy', prompt: 'Child task.', run_in_background: false })
    dsh.model.script(({ messages }) => {
      const steps = messages[0]?.text.startsWith('Child task.')
        ? [callTool('deploy', { text: given.childText })]
        : [callTool('deploy', { text: 'ask as parent' }), delegate]
      return steps[messages.filter(({ role }) => role === 'assistant').length] ?? 'Done.'
    })
    const { calls, nestedCalls } = await dsh.headless('Deploy twice.')
    check('ran').equal(notesOf(dsh)('deploy'), ['ask as parent'])
    check('told').equal(
      [calls[0]?.result, nestedCalls[0]?.result],
      ['deploy ran', 'Error: the user rejected tool "deploy"'],
    )
  },
  control: { why: "The child's call needs no approval.", given: { childText: 'allow' }, mustFail: ['ran', 'told'] },
})
