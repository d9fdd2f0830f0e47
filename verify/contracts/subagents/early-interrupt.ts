import { callTool, defineContract } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'

/** When the child is stopped, and what its provider has sent by then. */
const CHILD = {
  now: new Promise<never>(() => {}),
  'once it speaks': { text: 'Hm.', hang: true },
  'once it ends': 'Hm.',
}

export default defineContract({
  id: 'subagents/early-interrupt-looks-completed',
  claim: {
    '0.2':
      'A child that is interrupted before its provider has sent a byte is reported as `aborted`, and its turn is closed.',
    '0.1':
      'On the stock adapter, a child that is interrupted before its provider has sent a byte is reported as `completed`.',
  },
  source: 'packages/subagent/subagent/README.md',
  hazard: {
    '0.2': undefined,
    '0.1': 'Trust `completed` only if the child has logged a `turn/end`. This one logs none.',
  },
  setup: (line) => ({
    profile: 'bare',
    rows: line.core.rows.subagents,
    patches: [insert(pluginRow('subagents/hire-and-stop'))],
  }),
  given: { stops: 'now' as keyof typeof CHILD },
  async run({ dsh, given, check, line }) {
    const asked = Promise.withResolvers<void>()
    dsh.model.script(async ({ messages, results: [result] }) => {
      if (messages[0]?.text.startsWith('Think.')) {
        asked.resolve()
        return CHILD[given.stops]
      }
      if (messages.every(({ role }) => role === 'user')) return callTool('hire', { text: 'Think.' })
      if (result?.tool !== 'hire') return 'Done.'
      await asked.promise
      return callTool('stop', { text: given.stops })
    })
    const run = await dsh.headless('Hire, then stop.')
    const logged = dsh.sessions().flatMap(({ header, events }) => (header.id === 'hired' ? events : []))
    check('stop-reason').equal(run.calls[1]?.result, line.pick({ '0.2': 'aborted', '0.1': 'completed' }))
    check('turn-events').equal(
      logged.flatMap(({ type }) => (type.startsWith('turn/') ? type : [])),
      line.pick({ '0.2': ['turn/start', 'turn/end'], '0.1': ['turn/start'] }),
    )
  },
  control: {
    '0.2': { why: 'The child is left to finish.', given: { stops: 'once it ends' }, mustFail: ['stop-reason'] },
    '0.1': {
      why: 'The provider has begun to answer.',
      given: { stops: 'once it speaks' },
      mustFail: ['stop-reason', 'turn-events'],
    },
  },
})
