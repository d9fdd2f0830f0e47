import { call } from '../../support/trials/desk.ts'
import { answers, commandTrial, outcomeIn } from '../commands/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { create, reported, settled, update } from './goal.ts'

const source = 'packages/goal/tool-goal/README.md'
const stateIn = (answer: string): string | undefined =>
  answer.match(/(?<=^(?:Status|Objective|Activation): ).*/gm)?.join(', ') ?? outcomeIn(answer)

export default [
  trial({
    id: 'goals/revisions',
    claim:
      'Each change to a goal makes a revision and keeps the other fields. A stale one is refused; a complete goal can be replaced.',
    source,
    given: { revision: 2 },
    async act(desk, { revision }) {
      const run = await desk.play([
        call('get_goal'),
        create(5, ' Sail '),
        update('edit', { objective: 'Row', max_goal_rounds: 0 }),
        update('edit', { objective: '', max_goal_rounds: 7 }),
        update('edit', { objective: 'Swim', revision }),
        update('pause', { goal_id: 'another' }),
        update('blocked', { blocked_reason: 'Fog' }),
        update('resume'),
        update('complete'),
        create(undefined, 'Moor'),
        update('pause'),
        call('get_goal'),
      ])
      await settled(desk)
      const { goal } = await desk.query<{ goal: Record<string, unknown> }>('/shown goal')
      return { reports: run.calls.map(reported), shown: [goal.objective, goal.phase] }
    },
    expected: {
      reports: [
        'none',
        '1 Sail active 0/5 armed',
        '2 Row active 0/5 armed',
        '3 Row active 0/7 armed',
        'GOAL_STALE_REVISION',
        'GOAL_STALE_REVISION',
        '4 Row blocked 0/7 disarmed model-reported',
        '5 Row active 0/7 armed',
        '6 Row complete 0/7 disarmed',
        '1 Moor active 0/256 armed',
        '2 Moor paused 0/256 disarmed',
        '2 Moor paused 0/256 disarmed',
      ],
      shown: ['Moor', 'paused'],
    },
    control: { why: 'The revision is current.', given: { revision: 3 }, mustFail: ['reports'] },
  }),

  trial({
    id: 'goals/refusals',
    claim:
      'A blank objective, a bad limit, a second goal, a field of another action and a change of phase that makes no sense each have their code.',
    source,
    given: { rounds: 0 },
    async act(desk, { rounds }) {
      const run = await desk.play([
        update('pause'),
        create(1, ' '),
        create(rounds),
        create(1.5),
        create(1),
        create(1),
        update('edit'),
        update('edit', { objective: 'Row', blocked_reason: 'Fog' }),
        update('pause', { max_goal_rounds: 9 }),
        update('complete', { objective: 'Less' }),
        update('complete', { blocked_reason: 'Fog' }),
        update('blocked', { blocked_reason: ' ' }),
        update('resume'),
        update('complete'),
        ...['complete', 'resume', 'pause'].map((action) => update(action)),
        update('blocked', { blocked_reason: 'Fog' }),
      ])
      await settled(desk)
      return { codes: run.calls.map(({ code = 'ok' }) => code.replace('GOAL_', '')) }
    },
    expected: {
      codes: [
        'NOT_FOUND',
        'INVALID_OBJECTIVE',
        'INVALID_MAX_ROUNDS',
        'INVALID_MAX_ROUNDS',
        'ok',
        'ALREADY_EXISTS',
        'INVALID_EDIT',
        ...Array(5).fill('TOOL_INVALID_UPDATE'),
        'INVALID_TRANSITION',
        'ok',
        ...Array(4).fill('INVALID_TRANSITION'),
      ],
    },
    control: { why: 'The limit is sound.', given: { rounds: 1 }, mustFail: ['codes'] },
  }),

  trial({
    id: 'goals/paused-goal',
    claim: {
      '0.2': 'The model cannot resume a paused goal.',
      '0.1': "The model can resume a paused goal in a turn of the user's.",
    },
    source,
    given: { stop: update('pause') },
    async act(desk, { stop }) {
      const run = await desk.play([create(1), stop, update('resume'), update('complete')])
      await settled(desk)
      return { resumed: run.calls.map(reported)[2] }
    },
    expected: (line) => ({
      resumed: line.pick({ '0.2': 'GOAL_TOOL_RESUME_PAUSED', '0.1': '3 Sail active 0/1 armed' }),
    }),
    control: { why: 'The goal is complete.', given: { stop: update('complete') }, mustFail: ['resumed'] },
  }),

  commandTrial({
    id: 'goals/reopened-goal-waits',
    claim:
      'A reopened session still has its goal, but does not pursue it until `/goal resume`. An edit does not start it.',
    source: 'packages/goal/goal/README.md',
    given: { isReopened: true },
    async act(desk, { isReopened }) {
      await desk.command('/goal Sail')
      if (isReopened) await desk.reopen()
      return { states: (await answers(desk, '/goal', '/goal edit Row', '/goal resume')).map(stateIn) }
    },
    expected: { states: ['active, Sail, disarmed', 'active, Row, disarmed', 'active, Row, armed'] },
    control: { why: 'The session stays open.', given: { isReopened: false }, mustFail: ['states'] },
  }),

  commandTrial({
    id: 'goals/command-words',
    claim: '`/goal` takes a control word in any case, but only when it stands alone: `clear the deck` is an objective.',
    source: 'packages/goal/command-goal/README.md',
    given: { objective: 'clear the deck' },
    async act(desk, { objective }) {
      const lines = ['edit Row', 'resume', objective, 'edit', 'PAUSE', 'pause', 'Clear', 'editorial work']
      return { states: (await answers(desk, ...lines.map((rest) => `/goal ${rest}`))).map(stateIn) }
    },
    expected: {
      states: [
        'error',
        'error',
        'active, clear the deck, armed',
        'error',
        'paused, clear the deck, disarmed',
        'error',
        'success',
        'active, editorial work, armed',
      ],
    },
    control: { why: 'The word stands alone.', given: { objective: 'clear' }, mustFail: ['states'] },
  }),
]
