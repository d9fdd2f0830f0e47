import { endings } from '../../support/core/events.ts'
import { logged, marks } from '../../support/core/sessions.ts'
import { call, outcomeOf } from '../../support/trials/desk.ts'
import { agentTrial as trial, echo, pull } from './boot.ts'

const source = 'packages/core/agent-loop/README.md'

export default [
  trial({
    id: 'agent/pre-step',
    claim:
      'An `agent/pre-step` listener can reject a task, which ends its turn as `blocked`, or replace it. The model never sees the original.',
    source,
    given: { banned: 'secret' },
    async act(desk, { banned }) {
      await desk.query(`/screen ${banned}`)
      const rejected = await desk.play([], '@@secret')
      return { rejected: [endings(rejected), marks(rejected)], replaced: marks(await desk.play([], '@@draft')) }
    },
    expected: { rejected: [['blocked'], []], replaced: ['fair'] },
    control: { why: 'Another word is banned.', given: { banned: 'kraken' }, mustFail: ['rejected', 'replaced'] },
  }),

  trial({
    id: 'agent/turn-stopping',
    claim:
      'An `agent/turn-stopping` listener is awaited when the model has finished, and gets it another step by steering.',
    source,
    given: { message: '@@more' },
    async act(desk, { message }) {
      await desk.query(`/one-more ${message}`)
      const run = await desk.play([echo('a')])
      return { sent: marks(run), turns: endings(run) }
    },
    expected: { sent: ['', '', 'more'], turns: ['completed'] },
    control: { why: 'The listener does not steer.', given: { message: '' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'agent/request-settings',
    claim:
      "An `agent/request` listener sets each request's options, which are logged at first, when they change and on reopening.",
    source,
    given: { step: 3 },
    async act(desk, { step }) {
      await desk.query(`/cap-from-step ${step}`)
      const run = await desk.play(['a', 'b', 'c'].map(echo))
      await desk.reopen()
      const reasons = [run, await desk.play()].map((one) => logged(one, 'request/header', 'reason'))
      return { caps: run.requests.map(({ maxTokens }) => maxTokens), reasons }
    },
    expected: { caps: [500, 500, 77, 77], reasons: [['initial', 'change'], ['resume']] },
    control: { why: 'The options never change.', given: { step: 9 }, mustFail: ['caps', 'reasons'] },
  }),

  trial({
    id: 'agent/request-error',
    claim:
      'An `agent/request-error` listener can have a failed request sent again in the same step. If none does, `agent/error` says where the turn failed.',
    source,
    given: { times: 1 },
    async act(desk, { times }) {
      await desk.query(`/retry-times ${times}`)
      const run = await desk.play([{ status: 400 }, echo('a'), { status: 400 }])
      return { statuses: run.requests.map(({ status }) => status), turns: endings(run), errors: desk.noted() }
    },
    expected: { statuses: [400, 200, 400], turns: ['error'], errors: [{ turn: 1, step: 2 }] },
    control: { why: 'The listener never retries.', given: { times: 0 }, mustFail: ['statuses', 'errors'] },
  }),

  trial({
    id: 'agent/cut-reply-runs-nothing',
    claim: 'A call in a reply that was cut at the token limit is not run, and the turn ends as `max-tokens`.',
    source,
    given: { stop: 'max_tokens' as 'max_tokens' | 'tool_use' },
    async act(desk, { stop }) {
      const run = await desk.play([{ text: 'Let me', calls: [echo('a')], stop }])
      return { calls: run.calls.length, turns: endings(run) }
    },
    expected: { calls: 0, turns: ['max-tokens'] },
    control: { why: 'The reply is whole.', given: { stop: 'tool_use' }, mustFail: ['calls', 'turns'] },
  }),

  trial({
    id: 'agent/conclude-turn',
    claim:
      'After `concludeTurn` the other calls of the reply still run, and the turn completes with no further request.',
    source,
    given: { lever: 'conclude' },
    async act(desk, { lever }) {
      const run = await desk.play([{ calls: [pull(lever), echo('a')] }])
      return { calls: run.calls.map(outcomeOf), requests: run.requests.length, turns: endings(run) }
    },
    expected: { calls: ['ok', 'ok'], requests: 1, turns: ['completed'] },
    control: { why: 'No call concludes.', given: { lever: 'none' }, mustFail: ['requests'] },
  }),

  trial({
    id: 'agent/deferred-context',
    claim: 'What calls pass to `deferContext` reaches the model in order, after every result of their reply.',
    source,
    given: { lever: 'defer' },
    async act(desk, { lever }) {
      return { sent: marks(await desk.play([{ calls: [pull(`${lever} @@a`), pull(`${lever} @@b`), echo('@@c')] }])) }
    },
    expected: { sent: ['', 'c a b'] },
    control: { why: 'Nothing is deferred.', given: { lever: 'none' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'agent/status',
    claim:
      'An agent reports `running` once for turns that follow each other and then `idle`, and is the initiator of its calls.',
    source: 'packages/core/agent/README.md',
    given: { isSecondTask: false },
    async act(desk, { isSecondTask }) {
      await desk.query('/watch-status')
      const run = await desk.play([{ calls: [call('whose'), pull('followup again')] }])
      if (isSecondTask) await desk.play()
      return { statuses: desk.noted(), initiator: run.calls[0]?.result }
    },
    expected: { statuses: ['running', 'idle'], initiator: 'true' },
    control: { why: 'A task comes after a rest.', given: { isSecondTask: true }, mustFail: ['statuses'] },
  }),

  trial({
    id: 'agent/registry',
    claim:
      'An agent that a plugin creates is listed until it is disposed, which undoes its effects. Its id cannot be taken meanwhile.',
    source: 'packages/core/agent/README.md',
    given: { rival: 'other' },
    act: (desk, { rival }) =>
      desk.query<Record<'refused' | 'open' | 'closed' | 'events', unknown>>(`/open-and-close ${rival}`),
    expected: {
      refused: true,
      open: [true, true, true],
      closed: [false, false, false],
      events: ['created', 'disposed', 'undone'],
    },
    control: { why: 'The second id is free.', given: { rival: 'third' }, mustFail: ['refused'] },
  }),
]
