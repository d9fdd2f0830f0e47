import { endings, ofType } from '../../support/core/events.ts'
import { historyText, logged } from '../../support/core/sessions.ts'
import { outcomeOf } from '../../support/trials/desk.ts'
import { agentTrial as trial, echo } from '../agent/boot.ts'

const source = 'packages/interaction/user-approval/README.md'

export default [
  trial({
    id: 'policy/approval-record',
    claim:
      'Each request is logged with its tool, call and reason, and paired with its answer. None can be made between turns.',
    source,
    given: { second: 'no' },
    async act(desk, { second }) {
      await desk.query('/ask-first')
      const run = await desk.turn(echo('yes'), echo(second))
      const answers = new Map(ofType(run.events, 'approval/decided').map(({ data }) => [data.id, data.outcome]))
      const record = ofType(run.events, 'approval/asked').map(({ data }) =>
        [data.toolName, run.calls.findIndex(({ id }) => id === data.callId), data.reason, answers.get(data.id)].join(),
      )
      return { record, betweenTurns: await desk.query('/ask-now') }
    },
    expected: { record: ['echo,0,yes,allowed-once', 'echo,1,no,rejected'], betweenTurns: 'error' },
    control: { why: 'Both are allowed.', given: { second: 'yes' }, mustFail: ['record'] },
  }),

  trial({
    id: 'policy/approval-cancelled',
    claim: 'A cancel ends a request that nobody has answered: it is logged as `cancelled`, and the call does not run.',
    source,
    given: { answer: 'leave' },
    async act(desk, { answer }) {
      await desk.query('/ask-first')
      const run = await desk.turn(echo(answer))
      return { decided: logged(run, 'approval/decided', 'outcome'), call: run.calls.map(outcomeOf), turn: endings(run) }
    },
    expected: { decided: ['cancelled'], call: ['ABORTED_BEFORE_DISPATCH'], turn: ['aborted'] },
    control: { why: 'The user allows it.', given: { answer: 'yes' }, mustFail: ['decided', 'call', 'turn'] },
  }),

  trial({
    id: 'policy/approval-policy-per-session',
    claim:
      "A session's last approval policy holds after reopening and in no other session, and the model is told of it once.",
    source,
    given: { last: 'never' },
    async act(desk, { last }) {
      const set = []
      for (const policy of ['always', last, last]) set.push(await desk.query(`/policy ${policy}`))
      const told = historyText((await desk.turn()).requests[0])?.match(/"ask" to "never"|prompts are disabled/g)
      await desk.reopen()
      const decided = []
      for (const one of [desk, desk.neighbour()]) {
        await one.query('/ask-first')
        decided.push(...logged(await one.turn(echo('yes')), 'approval/decided', 'outcome'))
      }
      await desk.query('/policy ask')
      return { set, told, decided, restored: await desk.outcomes(echo('yes')) }
    },
    expected: {
      set: ['error', 'ok', 'ok'],
      told: ['"ask" to "never"', 'prompts are disabled'],
      decided: ['rejected', 'allowed-once'],
      restored: ['ok'],
    },
    control: { why: 'The policy stays `ask`.', given: { last: 'ask' }, mustFail: ['told', 'decided'] },
  }),

  trial({
    id: 'policy/guard-outranks-approval',
    claim: "A guard's denial stands even when the user has approved the call.",
    source: 'packages/core/tools/README.md',
    given: { guarded: 'yes' },
    async act(desk, { guarded }) {
      await desk.query('/ask-first')
      await desk.query(`/guard ${guarded}`)
      const run = await desk.turn(echo('yes'))
      await desk.query('/undo')
      const unguarded = await desk.told(echo('yes'))
      await desk.warm.release(desk.sessionId)
      return { decided: logged(run, 'approval/decided', 'outcome'), told: run.calls[0]?.result, unguarded }
    },
    expected: { decided: ['allowed-once'], told: 'Error: no', unguarded: ['yes'] },
    control: { why: 'The guard has no objection.', given: { guarded: 'other' }, mustFail: ['told'] },
  }),
]
