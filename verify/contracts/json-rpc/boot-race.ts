import { defineContract } from 'dsh-kit'
import { race, withSlowRow } from '../../support/automation/slow-row.ts'
import { helloParams, promptParams } from '../../support/automation/wire.ts'

export default defineContract({
  id: 'json-rpc/boot-race',
  claim: {
    '0.2': '`initialize` is not answered until every row has loaded, so the first prompt has the tool of a slow one.',
    '0.1': '`initialize` is answered while rows are still loading, so the first prompt lacks the tool of a slow one.',
  },
  source: 'packages/sdk/server/README.md',
  hazard: { '0.2': undefined, '0.1': "Have the server's row `inject` a service that your last row provides." },
  needs: ['json-rpc'],
  setup: withSlowRow('sdk-jsonrpc-server'),
  given: { isSlow: true },
  async run({ dsh, line, given, check }) {
    const { answeredEarly, offered } = await race(dsh, 'sdk', {
      isSlow: given.isSlow,
      hello: helloParams(dsh, line),
      async turn(wire, id) {
        const { error } = await wire.call(id, 'session/prompt', promptParams(id, 'Hi.'))
        if (!error) await wire.first('the turn', ({ params }) => params?.sessionId === id && params.status === 'idle')
      },
    })
    check('answered-early').equal(answeredEarly, line.pick({ '0.2': false, '0.1': true }))
    check('tool-offered').equal(offered, line.pick({ '0.2': [true, true], '0.1': [false, true] }))
  },
  control: {
    '0.2': {
      why: "The row's `apply` does not wait for its work.",
      setup: withSlowRow('sdk-jsonrpc-server', { detached: true }),
      mustFail: ['tool-offered'],
    },
    '0.1': { why: 'The row is not slow.', given: { isSlow: false }, mustFail: ['answered-early', 'tool-offered'] },
  },
})
