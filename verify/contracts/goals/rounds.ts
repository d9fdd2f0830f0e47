import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import { pull } from '../agent/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { create, pursue, reported, settled, update } from './goal.ts'

const source = 'packages/goal/goal-round-driver/README.md'
const blocked = update('blocked', { blocked_reason: 'Fog' })

const refusedIn = (requests: ModelRequest[]): boolean[] =>
  requests.flatMap(({ results }) => results.map(({ text }) => text.startsWith('Error')))

export default [
  trial({
    id: 'goals/rounds-until-complete',
    claim:
      'Each round gives the objective and its number. When the model completes the goal, it is asked to sum up, and no round follows.',
    source,
    given: { second: update('complete') },
    async act(desk, { second }) {
      const { state, requests } = await pursue(desk, [create(3), 'Set.', 'Not yet.', second])
      return { state, sent: historyText(requests.at(-1))?.match(/<goal_\w+>|Objective: .*|Round: .*/g) }
    },
    expected: {
      state: 'complete 2/3 disarmed',
      sent: [
        ...[1, 2].flatMap((round) => ['<goal_round>', 'Objective: "Sail"', `Round: ${round}/3`]),
        '<goal_complete>',
        'Objective: "Sail"',
      ],
    },
    control: { why: 'The model never completes it.', given: { second: 'Not yet.' }, mustFail: ['state', 'sent'] },
  }),

  trial({
    id: 'goals/giving-up-takes-three-rounds',
    claim: 'In its own rounds the model cannot pause a goal, and cannot call it blocked before the third.',
    source: 'packages/goal/tool-goal/README.md',
    given: { third: blocked },
    async act(desk, { third }) {
      const { state, requests } = await pursue(desk, [
        create(4),
        'Set.',
        update('pause'),
        blocked,
        'Hm.',
        blocked,
        'Hm.',
        third,
      ])
      const { final } = await desk.command('/goal')
      return { state, refused: refusedIn(requests), reason: /^Blocker: (.*)/m.exec(final)?.[1] }
    },
    expected: {
      state: 'blocked 3/4 disarmed model-reported',
      refused: [false, true, true, true, false],
      reason: 'model-reported: Fog',
    },
    control: { why: 'The model goes on.', given: { third: 'Hm.' }, mustFail: ['state', 'refused', 'reason'] },
  }),

  trial({
    id: 'goals/no-goal-from-a-round',
    claim: 'The model cannot get itself more rounds by completing its goal in one and creating another.',
    source: 'packages/goal/tool-goal/README.md',
    given: { first: 'Set.' as Reply },
    async act(desk, { first }) {
      const { state, requests } = await pursue(desk, [create(1), first, update('complete'), create(2)])
      return { state, refused: refusedIn(requests) }
    },
    expected: { state: 'complete 1/1 disarmed', refused: [false, false, true] },
    control: { why: "It does so in the user's turn.", given: { first: pull('none') }, mustFail: ['state', 'refused'] },
  }),

  trial({
    id: 'goals/trouble-stops-rounds',
    claim: 'No round follows one that fails, is cut at the token limit, is cancelled or is rejected by a plugin.',
    source,
    given: { failure: { status: 400 } as Reply },
    async act(desk, { failure }) {
      const states = []
      let next = desk
      for (const reply of [failure, { text: 'So', stop: 'max_tokens' as const }, pull('cancel')]) {
        states.push((await pursue(next, [create(2), 'Set.', reply])).state)
        next = next.neighbour()
      }
      await next.query('/screen goal_round')
      return { states: [...states, (await pursue(next, [create(2)])).state] }
    },
    expected: {
      states: [
        'active 1/2 disarmed',
        'active 1/2 disarmed',
        'paused 1/2 disarmed',
        'blocked 0/2 disarmed prompt-rejected',
      ],
    },
    control: { why: 'The first round goes well.', given: { failure: 'Fine.' }, mustFail: ['states'] },
  }),

  trial({
    id: 'goals/spent-rounds-stay-spent',
    claim: 'A goal that has used its rounds resumes only with a higher limit, and then goes on counting.',
    source: 'packages/goal/goal/README.md',
    given: { limit: 2 },
    async act(desk, { limit }) {
      const { state: spent } = await pursue(desk, [create(1)])
      const raise = update('edit', { max_goal_rounds: limit })
      const { calls } = await desk.play([{ tool: 'get_goal' }, update('resume'), raise, update('resume')])
      return { spent, resumed: calls.slice(1, 4).map(reported), last: await settled(desk) }
    },
    expected: {
      spent: 'blocked 1/1 disarmed round-limit',
      resumed: ['GOAL_INVALID_TRANSITION', '3 Sail blocked 1/2 disarmed round-limit', '4 Sail active 1/2 armed'],
      last: 'blocked 2/2 disarmed round-limit',
    },
    control: { why: 'The limit stays.', given: { limit: 1 }, mustFail: ['resumed', 'last'] },
  }),
]
