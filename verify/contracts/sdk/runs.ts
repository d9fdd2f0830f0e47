import { pathToFileURL } from 'node:url'
import { callTool, defineContract, defineScene, fault, patchText } from 'dsh-kit'
import { eventsOf, outlineOf } from '../../support/automation/feed.ts'
import { GREET } from '../../support/automation/greet.ts'
import { dialogueOf } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { insert } from '../../support/core/rows.ts'
import { offered } from '../../support/core/sessions.ts'
import { isAlive, SOURCE as source } from './runtime.ts'

const rules = [
  {
    when: { user: 'Greet' },
    replies: [
      callTool('greet', { who: 'Ada' }, { text: 'One moment.' }),
      { reasoning: 'Done, then.', text: 'Greeted.' },
    ],
  },
  { when: { user: 'Fail' }, replies: [fault('auth_error')] },
]

/** One client and four runs: with a tool, in the same session, in a new one, and against a failing provider. */
const served = defineScene({
  setup: { profile: 'bare', model: { rules, replies: ['Fine.'], repeatLast: true } },
  given: { firstTask: 'Greet Ada.', greeting: 'Ahoy', passesId: true, lastTask: 'Fail.', closes: true },
  async play({ dsh, given }) {
    const row = { id: 'greet', name: pathToFileURL(GREET).href, config: { greeting: given.greeting } }
    const sdk = await dsh.sdk({ patches: [dsh.workspace.write('greet.patch.yml', patchText(insert(row)))] })
    const first = await sdk.run(given.firstTask)
    const again = await sdk.run('And again?', given.passesId ? { sessionId: first.sessionId } : {})
    const fresh = await sdk.run('Who are you?')
    const failed = await sdk.run(given.lastTask)
    const aliveBefore = sdk.pids().map(isAlive)
    if (given.closes) await sdk.close()
    const aliveAfter = sdk.pids().map(isAlive)
    const late = await rejectionOf(sdk.run('Still there?'))
    return { first, again, fresh, failed, aliveBefore, aliveAfter, late, logs: dsh.sessions() }
  },
})

export default [
  defineContract({
    id: 'sdk/run-result',
    claim: "`run()` gives the last message's text as `finalResponse`, and the id under which the session is stored.",
    source,
    needs: ['sdk'],
    scene: served,
    judge({ seen: { first, logs }, check }) {
      check('final-response').equal(first.result.finalResponse, 'Greeted.')
      check('session-id').equal(
        first.result.sessionId,
        logs[0]?.header.id ?? null,
        'the id of the first stored session',
      )
      check('task').equal(dialogueOf(first.requests[0]), ['Greet Ada.'])
    },
    control: { why: 'Another task is sent.', given: { firstTask: 'Hi.' }, mustFail: ['final-response', 'task'] },
  }),

  defineContract({
    id: 'sdk/feed',
    claim: "The feed holds the turn's `session.event`s with no gap, between `session.status` running and idle.",
    source,
    needs: ['sdk'],
    scene: served,
    judge({ seen: { first }, check }) {
      const { notifications, events, sessionId } = first.result
      const gaps = events.slice(1).filter(({ seq }, index) => seq - 1 !== events[index]?.seq)
      const sessions = new Set(notifications.map(({ params }) => params.sessionId))
      check('order').equal(outlineOf(notifications), [
        'running',
        'turn/start',
        'assistant/message',
        'tool/call',
        'tool/result',
        'assistant/message',
        'turn/end',
        'idle',
      ])
      check('gaps').equal(gaps, [])
      check('events').equal(events, eventsOf(notifications), 'the events of the notifications')
      check('session').equal([...sessions], [sessionId], "the run's own session alone")
    },
    control: { why: 'The turn calls no tool.', given: { firstTask: 'Hi.' }, mustFail: ['order'] },
  }),

  defineContract({
    id: 'sdk/patch-file',
    claim: "A patch file mounts a tool and configures it, and the first run's tool result shows both.",
    source: 'apps/cli/reference/README.md',
    needs: ['sdk'],
    scene: served,
    judge({ seen: { first }, check }) {
      check('offered').equal(offered(first.requests[0]), ['greet'])
      check('result').equal(first.calls[0]?.result, 'Ahoy, Ada!')
      check('model-told').equal(first.requests[1]?.results[0]?.text, 'Ahoy, Ada!')
    },
    control: { why: 'The patch sets another greeting.', given: { greeting: 'Hi' }, mustFail: ['result', 'model-told'] },
  }),

  defineContract({
    id: 'sdk/session-history',
    claim: 'A run that names a `sessionId` has that history. A run that names none starts empty.',
    source,
    needs: ['sdk'],
    scene: served,
    judge({ seen: { again, fresh }, check }) {
      check('named').equal(dialogueOf(again.requests[0]), ['Greet Ada.', 'One moment.', 'Greeted.', 'And again?'])
      check('own-events').equal(again.calls, [])
      check('unnamed').equal(dialogueOf(fresh.requests[0]), ['Who are you?'])
    },
    control: { why: 'The second run names no session.', given: { passesId: false }, mustFail: ['named'] },
  }),

  defineContract({
    id: 'sdk/one-process',
    claim: 'One process serves every run. It is gone when `close()` returns, and a later run is refused.',
    source,
    needs: ['sdk'],
    scene: served,
    judge({ seen: { aliveBefore, aliveAfter, late }, check }) {
      check('alive-before-close').equal(aliveBefore, [true])
      check('alive-after-close').equal(aliveAfter, [false])
      check('later-run').equal(late?.name, 'TransportClosedError')
    },
    control: {
      why: 'The client is not closed.',
      given: { closes: false },
      mustFail: ['alive-after-close', 'later-run'],
    },
  }),

  defineContract({
    id: 'sdk/provider-error-resolves',
    claim: 'When the provider fails, `run()` resolves with an empty response. The error shows only in `turn/end`.',
    source,
    hazard: 'No exception means nothing. After each run, check that the last `turn/end` has the reason `completed`.',
    needs: ['sdk'],
    scene: served,
    judge({ seen: { failed }, check }) {
      check('final-response').equal(failed.result.finalResponse, '')
      check('turn-end').equal([failed.end?.kind, failed.end?.error?.code], ['error', 'AUTH'])
      check('order').equal(outlineOf(failed.result.notifications), ['running', 'turn/start', 'turn/end', 'idle'])
    },
    control: { why: 'The provider answers.', given: { lastTask: 'Hi.' }, mustFail: ['final-response', 'turn-end'] },
  }),
]
