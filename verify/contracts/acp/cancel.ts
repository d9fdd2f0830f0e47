import { defineContract, defineScene } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { chunksOf, SOURCE as source } from './editor.ts'

/** While the model holds back its answer, the client sends a second prompt and then cancels. */
const interrupted = defineScene({
  setup: { profile: 'bare' },
  given: { cancels: true, secondInSameSession: true },
  async play({ dsh, given }) {
    const slow = hold('Too late.')
    dsh.model.script((request) =>
      request.messages.at(-1)?.text.endsWith('Take your time.') ? slow.reply(request) : 'Here.',
    )
    const acp = await dsh.acp()
    const sessionId = await acp.newSession()
    const open = acp.prompt(sessionId, 'Take your time.').catch(String)
    await Promise.race([slow.asked, open])
    const second = rejectionOf(acp.prompt(given.secondInSameSession ? sessionId : await acp.newSession(), 'Hurry.'))
    if (given.cancels) await acp.connection.cancel({ sessionId })
    // Neither may get an answer. A request sent after them does, and shows that both have been read.
    await acp.newSession()
    slow.release()
    const stops = [await open, await acp.prompt(sessionId, 'Still there?')]
    return { stops, second: await second, chunks: chunksOf(acp, sessionId) }
  },
})

export default [
  defineContract({
    id: 'acp/cancel',
    claim: '`cancel` ends the open prompt as `cancelled` and drops its answer. The session stays usable.',
    source,
    needs: ['acp'],
    scene: interrupted,
    judge({ seen: { stops, chunks }, check }) {
      check('stop-reasons').equal(stops, ['cancelled', 'end_turn'])
      check('chunks').equal(chunks, ['Here.'])
    },
    control: { why: 'The client does not cancel.', given: { cancels: false }, mustFail: ['stop-reasons', 'chunks'] },
  }),

  defineContract({
    id: 'acp/one-prompt-at-a-time',
    claim: 'A second prompt in a busy session is refused with -32602, not queued.',
    source,
    needs: ['acp'],
    scene: interrupted,
    judge({ seen: { second }, check }) {
      check('code').equal(second?.code, -32602)
      check('message').includes(second?.message, 'already in flight')
    },
    control: {
      why: 'It goes to an idle session.',
      given: { secondInSameSession: false },
      mustFail: ['code', 'message'],
    },
  }),
]
