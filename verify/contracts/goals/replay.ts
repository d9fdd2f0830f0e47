import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const GOAL = { id: 'a', objective: 'Sail', maxGoalRounds: 2 }
const FOG = { code: 'fog', message: 'Fog' }
const entry = (data: object): object => ({ type: 'goal/change', data: { kind: 'goal/change', version: 1, ...data } })
const change = (operation: string, phase: string, revision: number, goal = {}, more = {}): object =>
  entry({
    operation,
    goal: { ...GOAL, phase, revision, ...goal },
    roundsStarted: 0,
    createdAt: 5,
    updatedAt: 6,
    ...more,
  })
const create = (goal = {}, more = {}): object => change('create', 'active', 1, goal, more)
const clear = (revision: number, more = {}): object =>
  entry({ operation: 'clear', cleared: { id: 'a', revision }, clearedAt: 6, ...more })
const round = (number: number, more = {}): object => ({
  type: 'user/message',
  data: { source: { kind: 'goal', goalId: 'a', revision: 1, round: number, ...more } },
})
const [made, paused, done] = [create(), change('pause', 'paused', 2), change('complete', 'complete', 2)]
const blocked = (blockedReason: object): object => change('block', 'blocked', 2, { blockedReason })

const DAMAGED: Record<string, object[]> = {
  'later version': [create({}, { version: 2 })],
  'other kind': [create({}, { kind: 'goal' })],
  'extra field': [create({}, { note: 1 })],
  'extra goal field': [create({ note: 1 })],
  'no id': [create({ id: '' })],
  'loose objective': [create({ objective: ' Sail' })],
  'no objective': [create({ objective: '' })],
  'no rounds': [create({ maxGoalRounds: 0 })],
  'updated before made': [create({}, { updatedAt: 4 })],
  'negative time': [create({}, { createdAt: -1 })],
  'made at revision 2': [create({ revision: 2 })],
  'made paused': [create({ phase: 'paused' })],
  'made with rounds': [create({}, { roundsStarted: 1 })],
  'made over an open goal': [made, create({ id: 'b' })],
  'id used again': [made, done, made],
  'change of nothing': [paused],
  'revision skipped': [made, change('edit', 'active', 3)],
  'another goal': [made, change('edit', 'active', 2, { id: 'b' })],
  'rounds forgotten': [made, round(1), change('edit', 'active', 2)],
  'creation moved': [made, change('edit', 'active', 2, {}, { createdAt: 4 })],
  'time runs back': [made, change('edit', 'active', 2, {}, { updatedAt: 5 })],
  'edit pauses': [made, change('edit', 'paused', 2)],
  'edit changes reason': [made, blocked(FOG), change('edit', 'blocked', 3, { blockedReason: { ...FOG, code: 'ice' } })],
  'pause edits': [made, change('pause', 'paused', 2, { objective: 'Row' })],
  'resume raises limit': [made, change('resume', 'active', 2, { maxGoalRounds: 9 })],
  'paused twice': [made, paused, change('pause', 'paused', 3)],
  'complete resumed': [made, done, change('resume', 'active', 3)],
  'spent resumed': [made, round(1), round(2), change('resume', 'active', 2, {}, { roundsStarted: 2 })],
  'completed twice': [made, done, change('complete', 'complete', 3)],
  'paused blocked': [made, paused, change('block', 'blocked', 3, { blockedReason: FOG })],
  'bad reason code': [made, blocked({ ...FOG, code: 'Fog' })],
  'loose reason': [made, blocked({ ...FOG, message: 'Fog ' })],
  'nothing cleared': [clear(1)],
  'stale clear': [made, clear(1)],
  'cleared too early': [made, clear(2, { clearedAt: 5 })],
  'round of nothing': [round(1)],
  'round skipped': [made, round(2)],
  'round past limit': [made, round(1), round(2), round(3)],
  'round of old revision': [made, change('edit', 'active', 2), round(1)],
  'round of another goal': [made, round(1, { goalId: 'b' })],
  'round while paused': [made, paused, round(1, { revision: 2 })],
}
const SOUND = [
  [made, round(1), round(2)],
  [made, round(1), clear(2)],
  [made, done, create({ id: 'b' })],
]

export default trial({
  id: 'goals/replay',
  claim:
    '`foldGoal` rebuilds a goal and its spent rounds from the log, and refuses a log whose changes or rounds could not have happened.',
  source: 'packages/goal/goal/README.md',
  given: { damaged: DAMAGED, sound: SOUND },
  act: actInside(async ({ load, outcome }, { damaged, sound }: { damaged: Data; sound: object[][] }) => {
    const { foldGoal }: Data = await load('goal' as never)
    const accepted = []
    for (const [name, events] of Object.entries(damaged))
      if ((await outcome(() => foldGoal(events), /^goal |^unsupported goal /)).search(/goal $/) < 0) accepted.push(name)
    return { accepted, states: sound.map((events) => foldGoal(events)) }
  }),
  expected: {
    accepted: [],
    states: [
      { id: 'a', roundsStarted: 2 },
      { roundsStarted: 0, lastRef: { id: 'a', revision: 2 } },
      { id: 'b', roundsStarted: 0 },
    ].map(({ id, ...state }) =>
      id
        ? {
            ...state,
            goal: { ...GOAL, id, phase: 'active', revision: 1 },
            createdAt: 5,
            updatedAt: 6,
            lastRef: { id, revision: 1 },
          }
        : state,
    ),
  },
  control: { why: 'A log is sound.', given: { damaged: { sound: [made] } }, mustFail: ['accepted'] },
})
