import { callTool, defineContract, defineScene, type SdkNotification } from 'dsh-kit'
import type { ModelRequest } from 'dsh-kit/mock-llm'
import { eventsOf, finalText } from '../../support/automation/feed.ts'
import { hold } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { ofType } from '../../support/core/events.ts'
import { bounded, drain, SOURCE as source } from './runtime.ts'

const TASK = 'Count to three.'

function lifecycleOf(notifications: SdkNotification[]): string[] {
  return notifications
    .filter(({ method }) => method.startsWith('subagent.'))
    .map(({ method, params }) => [method, 'under', params.parentSessionId, params.status ?? []].flat().join(' '))
}

/** A tool with this switch waits for its subagent unless told otherwise, so the answer cannot be held back. */
const waitsForChild = ({ tools }: ModelRequest): boolean => JSON.stringify(tools).includes('run_in_background')

/** The model delegates. Where the tool does not wait, the subagent answers only after the run has ended. */
const delegated = defineScene({
  setup: {
    profile: 'bare',
    rows: ['subagent', 'subagent-spawn-in-process', 'tool-subagent'],
    patches: [
      [{ id: 'tool-subagent', config: { provider: 'spawn', toolName: 'subagent', backgroundMode: 'one-shot' } }],
    ],
  },
  given: { delegates: true, waits: true },
  async play({ dsh, given }) {
    const child = hold('1, 2, 3.')
    dsh.model.script((request) => {
      if (request.user === TASK) return child.reply(request)
      if (waitsForChild(request)) child.release()
      const isFirst = given.delegates && dsh.model.requests.length === 1
      return isFirst ? callTool('subagent', { description: 'Count', prompt: TASK }) : 'Delegated.'
    })
    const sdk = await dsh.sdk()
    await bounded('the handshake', sdk.harness.start())
    const { client } = sdk.harness
    const tree = client.subscribeSessionTree('parent')
    const { result } = await sdk.run('Delegate.', { sessionId: 'parent' })
    if (given.waits) {
      const waiting = rejectionOf(client.request('session/wait', { sessionId: 'parent' }))
      child.release()
      await bounded('the subagent', waiting)
    }
    return { ...result, followed: drain(tree) }
  },
})

const STARTED = 'subagent.started under parent'
const FINISHED = 'subagent.finished under parent ok'

function childAnswerIn(notifications: SdkNotification[]): string {
  return finalText(eventsOf(notifications.filter(({ params }) => params.sessionId !== 'parent')))
}

export default [
  defineContract({
    id: 'sdk/subagent-feed',
    claim: {
      '0.2': "A subagent's start is in the run's `notifications`, but `run()` ends without its answer or its end.",
      '0.1':
        "A subagent's start, events and end are in the run's `notifications`, while `events` holds the parent's alone.",
    },
    source,
    hazard: { '0.2': 'Send `session/wait` after `run()`, and read the answer from a subscription.', '0.1': undefined },
    needs: ['sdk', 'subagents'],
    scene: delegated,
    judge({ seen: { notifications, events }, check, line }) {
      check('lifecycle').equal(lifecycleOf(notifications), line.pick({ '0.2': [STARTED], '0.1': [STARTED, FINISHED] }))
      check('child-answer').equal(childAnswerIn(notifications), line.pick({ '0.2': '', '0.1': '1, 2, 3.' }))
      check('turns-in-events').equal(ofType(events, 'turn/end').length, 1)
    },
    control: { why: 'The model does not delegate.', given: { delegates: false }, mustFail: ['lifecycle'] },
  }),

  defineContract({
    id: 'sdk/wait-for-subagents',
    claim: '`session/wait` is answered once the subagent has finished and the parent has had its turn on the notice.',
    source: 'packages/sdk/server/README.md',
    needs: ['sdk', 'subagents', 'sdk-wait'],
    scene: delegated,
    judge({ seen: { followed }, check }) {
      const own = eventsOf(followed.filter(({ params }) => params.sessionId === 'parent'))
      check('lifecycle').equal(lifecycleOf(followed), [STARTED, FINISHED])
      check('child-answer').equal(childAnswerIn(followed), '1, 2, 3.')
      check('parent-turns').equal(ofType(own, 'turn/end').length, 2)
    },
    control: {
      why: 'It is not sent.',
      given: { waits: false },
      mustFail: ['lifecycle', 'child-answer', 'parent-turns'],
    },
  }),
]
