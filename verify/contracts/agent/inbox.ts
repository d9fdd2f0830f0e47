import { endings, textOf } from '../../support/core/events.ts'
import { logged, marks } from '../../support/core/sessions.ts'
import { outcomeOf } from '../../support/trials/desk.ts'
import { agentTrial as trial, echo, pull } from './boot.ts'

const source = 'packages/core/agent-loop/README.md'

export default [
  trial({
    id: 'agent/steer',
    claim: 'Messages sent with `steer` join the running turn together, in order, at its next step.',
    source,
    given: { lever: 'steer' },
    async act(desk, { lever }) {
      const run = await desk.play([{ calls: [pull(`${lever} @@left`), pull(`${lever} @@right`)] }])
      return { sent: marks(run), turns: endings(run) }
    },
    expected: { sent: ['', 'left right'], turns: ['completed'] },
    control: { why: 'They are follow-ups.', given: { lever: 'followup' }, mustFail: ['sent', 'turns'] },
  }),

  trial({
    id: 'agent/followup',
    claim: 'Each message sent with `followup` waits for the running turn, and then gets a turn of its own, in order.',
    source,
    given: { lever: 'followup' },
    async act(desk, { lever }) {
      const run = await desk.play([{ calls: [pull(`${lever} @@one`), pull(`${lever} @@two`)] }])
      return { sent: marks(run), turns: logged(run, 'step/start', 'turn'), steps: logged(run, 'step/start', 'step') }
    },
    expected: { sent: ['', '', 'one', 'one two'], turns: [1, 1, 2, 3], steps: [1, 2, 1, 1] },
    control: { why: 'They steer.', given: { lever: 'steer' }, mustFail: ['sent', 'turns', 'steps'] },
  }),

  trial({
    id: 'agent/inject',
    claim:
      'A message sent with `inject` wakes no idle agent, as one sent with `steer` does; it precedes the next task.',
    source,
    given: { quiet: 'inject' },
    async act(desk, { quiet }) {
      desk.script([])
      const idle = marks(await desk.command(`/${quiet} @@aside`))
      const next = marks(await desk.play([], '@@task'))
      return { idle, next, steered: marks(await desk.command('/steer @@wake')) }
    },
    expected: { idle: [], next: ['aside task'], steered: ['aside task wake'] },
    control: { why: 'The message steers.', given: { quiet: 'steer' }, mustFail: ['idle'] },
  }),

  trial({
    id: 'agent/inbox-edits',
    claim: 'A waiting message can be removed, replaced in its place or put first, and cannot be queued twice.',
    source: 'packages/core/agent/README.md',
    given: { removing: 'a' },
    async act(desk, { removing }) {
      const answers = await desk.query(`/edit-inbox ${removing}`)
      return { answers, sent: marks(await desk.play()), discarded: desk.noted<[]>().map((content) => textOf(content)) }
    },
    expected: {
      answers: { found: [true, false, true, false], twice: 'error' },
      sent: ['first new c'],
      discarded: ['@@a', '@@b'],
    },
    control: { why: 'Another message is removed.', given: { removing: 'c' }, mustFail: ['sent', 'discarded'] },
  }),

  trial({
    id: 'agent/cancel',
    claim:
      '`cancel` aborts the running call, starts no later one, answers each for the model, and drops the messages that wait.',
    source,
    given: { lever: 'cancel' },
    async act(desk, { lever }) {
      const run = await desk.play([{ calls: [pull('followup @@queued'), pull(lever), echo('a'), echo('b')] }])
      const next = await desk.play()
      return {
        calls: run.calls.map(outcomeOf),
        end: [run.end, run.requests.length],
        errors: next.requests[0]?.messages.flatMap(({ role, text }) =>
          role === 'tool' ? text.includes('aborted') : [],
        ),
        turns: endings(next),
      }
    },
    expected: {
      calls: ['ok', 'ABORTED', 'ABORTED_BEFORE_DISPATCH', 'ABORTED_BEFORE_DISPATCH'],
      end: [{ kind: 'aborted', reason: { kind: 'user' } }, 1],
      errors: [false, true, true, true],
      turns: ['completed'],
    },
    control: { why: 'Nothing cancels.', given: { lever: 'none' }, mustFail: ['calls', 'end', 'errors'] },
  }),

  trial({
    id: 'agent/cancel-keeps-inbox',
    claim: 'With `keepInbox`, a waiting message survives a cancel, and has its turn before the next task.',
    source,
    given: { lever: 'pause' },
    async act(desk, { lever }) {
      const run = await desk.play([{ calls: [pull('followup kept'), pull(lever)] }])
      return { turns: endings(run), tasks: (await desk.play([], 'later')).requests.map(({ user }) => user) }
    },
    expected: { turns: ['aborted'], tasks: ['kept', 'later'] },
    control: { why: 'The inbox is not kept.', given: { lever: 'cancel' }, mustFail: ['tasks'] },
  }),

  trial({
    id: 'agent/message-after-cancel',
    claim: 'A message that arrives while a cancelled turn winds down is not lost: it opens the next turn.',
    source,
    given: { lever: 'redirect' },
    async act(desk, { lever }) {
      const run = await desk.play([pull(`${lever} @@instead`)])
      return { turns: endings(run), sent: marks(run) }
    },
    expected: { turns: ['aborted', 'completed'], sent: ['', 'instead'] },
    control: { why: 'No message follows.', given: { lever: 'cancel' }, mustFail: ['turns', 'sent'] },
  }),

  trial({
    id: 'agent/cancel-keeps-partial-answer',
    claim: 'What the model had said before a cancel is logged as interrupted, and stays in its history.',
    source,
    given: { text: '@@Half' },
    async act(desk, { text }) {
      await desk.query('/cancel-at Half')
      const run = await desk.play([{ text, chunkSize: 100, hang: text.includes('Half') }])
      return {
        logged: [endings(run), logged(run, 'assistant/message', 'interrupted')],
        sent: marks(await desk.play()),
      }
    },
    expected: { logged: [['aborted'], [true]], sent: ['Half'] },
    control: { why: 'The answer is whole.', given: { text: '@@Whole' }, mustFail: ['logged', 'sent'] },
  }),

  trial({
    id: 'agent/maintenance',
    claim: 'During `runMaintenance` a second job is refused and a message waits; its turn starts when the job ends.',
    source,
    given: { message: '@@held' },
    async act(desk, { message }) {
      desk.script([])
      return { sent: marks(await desk.command(`/maintain ${message}`)), during: desk.noted() }
    },
    expected: { sent: ['held'], during: [{ second: 'error', status: 'idle', waiting: 1 }] },
    control: { why: 'No message is sent.', given: { message: '' }, mustFail: ['sent', 'during'] },
  }),
]
