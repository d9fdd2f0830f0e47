import { defineContract, defineScene, type SdkNotification } from 'dsh-kit'
import { eventsOf, finalText, outlineOf } from '../../support/automation/feed.ts'
import { ofType } from '../../support/core/events.ts'
import { hold } from '../../support/automation/model.ts'
import { bounded, drain, SOURCE as source } from './runtime.ts'

/** While the model holds back its answer to a `run()`, the low-level client queues a second prompt behind it. */
const overlapped = defineScene({
  setup: { profile: 'bare', files: { 'project/notes.txt': '' } },
  given: { queuesIn: 'desk', follows: 'desk', cwd: 'project', maxTokens: 4321 },
  async play({ dsh, given }) {
    const slow = hold('First answer.')
    dsh.model.script((request) => (request.user === 'First?' ? slow.reply(request) : 'Second answer.'))
    const { module, options } = await dsh.sdk()
    const harness = new module.DeepSeekHarness({
      ...options.harness,
      cwd: dsh.workspace.at(given.cwd),
      maxTokens: given.maxTokens,
    })
    await bounded('the handshake', harness.start())
    const { client } = harness
    const followed = client.subscribeSessionTree(given.follows)
    const statuses = client.subscribe(({ method }) => method === 'session.status')

    const observed: SdkNotification[] = []
    const running = harness.run('First?', { sessionId: 'desk', onNotification: (each) => observed.push(each) })
    await bounded('the request to the model', Promise.race([slow.asked, running]))
    const messageId = await bounded('the receipt', client.prompt(given.queuesIn, [{ type: 'text', text: 'Second?' }]))
    const observedEarly = outlineOf(observed)
    slow.release()
    const result = await bounded('the turn', running)
    await bounded('the turn', harness.run('Elsewhere?', { sessionId: 'other' }))

    const feeds = { followed: drain(followed), statuses: drain(statuses) }
    await bounded('the client to close', harness.close())
    const stored = dsh.sessions().find(({ header }) => header.id === 'desk')
    const project = dsh.workspace.at('project')
    return { result, messageId, observed, observedEarly, ...feeds, stored, project, requests: dsh.model.requests }
  },
})

export default [
  defineContract({
    id: 'sdk/prompt-receipt',
    claim:
      "`HarnessClient.prompt()` gives the message's id without waiting for the model, and a busy session queues it.",
    source,
    needs: ['sdk'],
    scene: overlapped,
    judge({ seen: { messageId, observedEarly, stored }, check }) {
      const queued = ofType(stored?.events ?? [], 'user/message').find(({ data }) => data.id === messageId)
      check('feed-at-receipt').equal(observedEarly, ['running', 'turn/start'])
      check('message-with-that-id').equal(queued?.data.content, [{ type: 'text', text: 'Second?' }])
      check('turns').equal(ofType(stored?.events ?? [], 'turn/end').length, 2)
    },
    control: {
      why: 'The prompt goes to another session.',
      given: { queuesIn: 'aside' },
      mustFail: ['message-with-that-id', 'turns'],
    },
  }),

  defineContract({
    id: 'sdk/response-not-bound',
    claim: '`finalResponse` is the last text before the session is idle, even if that answers a later prompt.',
    source,
    hazard: 'Keep one prompt at a time in a session, or give each job a session of its own.',
    needs: ['sdk'],
    scene: overlapped,
    judge({ seen: { result }, check }) {
      const answers = ofType(result.events, 'assistant/message').map((event) => finalText([event]))
      check('answers').equal(answers, ['First answer.', 'Second answer.'])
      check('final-response').equal(result.finalResponse, 'Second answer.')
    },
    control: {
      why: 'The later prompt goes to another session.',
      given: { queuesIn: 'aside' },
      mustFail: ['answers', 'final-response'],
    },
  }),

  defineContract({
    id: 'sdk/subscriptions',
    claim: 'Each subscriber gets what it asked for and no more: one session, one kind of notification, or one run.',
    source,
    needs: ['sdk'],
    scene: overlapped,
    judge({ seen: { followed, statuses, observed, result }, check }) {
      const changes = statuses.map(({ params }) => `${params.sessionId} ${params.status}`)
      check('by-session').equal([...new Set(followed.map(({ params }) => params.sessionId))], ['desk'])
      check('its-turns').equal(ofType(eventsOf(followed), 'turn/end').length, 2)
      check('by-filter').equal(changes, ['desk running', 'desk idle', 'other running', 'other idle'])
      check('on-notification').equal(observed, result.notifications, "the run's own notifications")
    },
    control: {
      why: 'It follows the other session.',
      given: { follows: 'other' },
      mustFail: ['by-session', 'its-turns'],
    },
  }),

  defineContract({
    id: 'sdk/options',
    claim: "The `cwd` option is the session's folder, whatever the process's is, and `maxTokens` caps each request.",
    source,
    needs: ['sdk'],
    scene: overlapped,
    judge({ seen: { stored, project, requests }, check }) {
      check('folder').equal(stored?.header.cwd, project, 'the folder given as `cwd`')
      check('max-tokens').equal([...new Set(requests.map(({ maxTokens }) => maxTokens))], [4321])
    },
    control: {
      why: 'Other values are given.',
      given: { cwd: '.', maxTokens: 1234 },
      mustFail: ['folder', 'max-tokens'],
    },
  }),
]
