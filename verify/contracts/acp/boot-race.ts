import { defineContract } from 'dsh-kit'
import { race, withSlowRow } from '../../support/automation/slow-row.ts'
import { SOURCE as source } from './editor.ts'

export default defineContract({
  id: 'acp/boot-race',
  claim: '`initialize` is answered while rows are still loading, so the first prompt lacks the tool of a slow one.',
  source,
  hazard: "Have the server's row `inject` a service that your last row provides.",
  needs: ['acp'],
  setup: withSlowRow('acp'),
  given: { isSlow: true },
  async run({ dsh, given, check }) {
    const { answeredEarly, offered } = await race(dsh, 'acp', {
      ...given,
      hello: { protocolVersion: 1, clientCapabilities: {} },
      async turn(wire, id) {
        const { result } = await wire.call(`new-${id}`, 'session/new', { cwd: dsh.workspace.path, mcpServers: [] })
        await wire.call(id, 'session/prompt', { sessionId: result?.sessionId, prompt: [{ type: 'text', text: 'Hi.' }] })
      },
    })
    check('answered-early').equal(answeredEarly, true)
    check('tool-offered').equal(offered, [false, true])
  },
  control: { why: 'The row is not slow.', given: { isSlow: false }, mustFail: ['answered-early', 'tool-offered'] },
})
