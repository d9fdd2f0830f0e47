import type { Run } from 'dsh-kit'
import { endings } from '../../support/core/events.ts'
import { historyText, logged, marks } from '../../support/core/sessions.ts'
import { type Call, call, outcomeOf } from '../../support/trials/desk.ts'
import { echo } from '../agent/boot.ts'
import { teamTrial as trial } from './boot.ts'

const source = 'packages/plan/plan-mode/README.md'
const exit = (plan = '# Sail'): Call => call('exit_plan_mode', { plan })
const review = (selected: string[], more = {}): object[] => [{ id: 'plan-review', selected, ...more }]
const planning = ({ requests }: Run): boolean[] => requests.map(({ system }) => system.includes('You are in plan mode'))
const switches = ({ requests }: Run): string[] =>
  historyText(requests.at(-1))?.match(/(?<=switched this session )[^.]+/g) ?? []

export default [
  trial({
    id: 'questions/plan-needs-plain-approval',
    claim:
      'Only a plain "Approve" ends plan mode, from the next step. With a remark it does not, and the model gets the remark.',
    source,
    given: { first: review(['Approve'], { custom: '@@but' }) },
    async act(desk, { first }) {
      const doubtful = [review([]), review(['Approve', 'Keep planning']), review(['Approve'], { id: 'other' })]
      const replies = [first, review(['Keep planning']), ...doubtful, review(['Approve'])]
      await desk.query(`/answer ${JSON.stringify(replies)}`)
      await desk.command('/plan')
      const run = await desk.play(Array(6).fill(exit()))
      return { planning: planning(run), remark: marks(run)[1], logged: logged(run, 'plan/mode', 'active') }
    },
    expected: { planning: [...Array(6).fill(true), false], remark: 'but', logged: [false] },
    control: {
      why: 'The first answer is plain.',
      given: { first: review(['Approve']) },
      mustFail: ['planning', 'remark'],
    },
  }),

  trial({
    id: 'questions/plan-shown-whole',
    claim: 'The user is shown the whole plan, but not one without a `#` title, or one that is sent outside plan mode.',
    source,
    given: { untitled: '## Sail' },
    async act(desk, { untitled }) {
      await desk.query(`/answer ${JSON.stringify(Array(4).fill(review([])))}`)
      await desk.turn(exit('# Too early'))
      await desk.command('/plan')
      await desk.turn(exit(untitled), exit('#'), exit('# Sail\n\nGo west.'))
      return { shown: desk.noted<{ detail: string }[]>().map(([question]) => question?.detail) }
    },
    expected: { shown: ['# Sail\n\nGo west.'] },
    control: { why: 'The plan has a title.', given: { untitled: '# Row' }, mustFail: ['shown'] },
  }),

  trial({
    id: 'questions/plan-review-dismissed',
    claim: {
      '0.2': 'When the user dismisses a plan review, plan mode stays on and the turn ends there.',
      '0.1': 'When the user dismisses a plan review, plan mode stays on and the model gets an error.',
    },
    source,
    given: { reply: 'dismiss' as unknown },
    async act(desk, { reply }) {
      await desk.query(`/answer ${JSON.stringify([reply])}`)
      await desk.command('/plan')
      const run = await desk.turn(exit())
      return { turn: [...run.calls.map(outcomeOf), run.requests.length], shown: await desk.query('/shown plan') }
    },
    expected: (line) => ({
      turn: line.pick({ '0.2': ['ok', 1], '0.1': ['error', 2] }),
      shown: { active: true, pending: false },
    }),
    control: { why: 'The user approves.', given: { reply: review(['Approve']) }, mustFail: ['turn', 'shown'] },
  }),

  trial({
    id: 'questions/plan-with-message',
    claim:
      '`/plan <message>` starts a turn with that message in plan mode, which is still on when the session is reopened.',
    source,
    given: { message: '@@chart' },
    async act(desk, { message }) {
      desk.script([])
      const run = await desk.command(`/plan ${message}`)
      await desk.reopen()
      return { turn: [marks(run), planning(run), endings(run)], reopened: planning(await desk.turn()) }
    },
    expected: { turn: [['chart'], [true], ['completed']], reopened: [true] },
    control: { why: 'The message is `off`.', given: { message: 'off' }, mustFail: ['turn', 'reopened'] },
  }),

  trial({
    id: 'questions/plan-switch-is-told',
    claim: {
      '0.2':
        'The model is told when the user leaves the plan mode that it started in, but not when they turn it on again.',
      '0.1': 'The model is told once of each switch of plan mode since its last request, and of none before its first.',
    },
    source,
    given: { second: '/plan off' },
    async act(desk, { second }) {
      const told = []
      for (const lines of [['/plan'], [second, second], ['/plan']]) {
        for (const line of lines) await desk.command(line)
        told.push(switches(await desk.turn()))
      }
      return { told }
    },
    expected(line) {
      const left = 'back to the default mode'
      return { told: [[], [left], line.pick({ '0.2': [left], '0.1': [left, 'to plan mode'] })] }
    },
    control: { why: 'The mode stays on.', given: { second: '/plan' }, mustFail: ['told'] },
  }),

  trial({
    id: 'questions/plan-switch-in-a-turn',
    claim: 'A switch of plan mode during a turn waits for the next step, and can be taken back until then.',
    source,
    given: { orders: 'on off on on' },
    async act(desk, { orders }) {
      await desk.query(`/plan-after-call ${orders}`)
      const run = await desk.turn(echo('a'))
      return {
        answers: desk.noted(),
        planning: planning(run),
        logged: logged(run, 'plan/mode', 'active'),
        told: switches(run),
      }
    },
    expected: {
      answers: ['queued', 'cancelled', 'queued', 'noop'],
      planning: [false, true],
      logged: [true],
      told: ['to plan mode'],
    },
    control: {
      why: 'It is taken back.',
      given: { orders: 'on off' },
      mustFail: ['answers', 'planning', 'logged', 'told'],
    },
  }),
]
