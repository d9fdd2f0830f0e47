// Changing tasks, by the model's tool and by the service.
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { INSIDE, inside } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { DAY_SECONDS, SOURCE as source, withSchedules } from './planner.ts'

type Service = Record<'create' | 'update' | 'delete' | 'list' | 'catalog', (...args: unknown[]) => Promise<JsonObject>>

const trial = trialsOn({
  needs: ['schedule', 'schedule-update', 'schedule-calendar'],
  setup: (line) => ({ ...withSchedules(line), patches: [line.automation.schedulePatch, INSIDE] }),
  start: startDesks,
})

async function answers(desk: Desk, tool: string, inputs: object[]): Promise<JsonObject[]> {
  const told = await desk.told(...inputs.map((input) => call(`schedule_${tool}`, { ...input })))
  return told.map((text) => JSON.parse(text))
}

async function create(desk: Desk): Promise<string> {
  const [task] = await answers(desk, 'create', [{ title: 'Old', prompt: 'Old.', at: '2099-01-01T00:00:00Z' }])
  return task?.id
}

const AT_NINE = { time: '09:00:00', time_zone: 'Asia/Tokyo' }
const TIMINGS = [
  { every_seconds: DAY_SECONDS },
  { every_seconds: 2 * DAY_SECONDS },
  { daily: AT_NINE },
  { daily: { ...AT_NINE, time: '10:00:00' } },
  { daily: { time: '10:00:00', time_zone: 'UTC' } },
  { weekly: { ...AT_NINE, weekdays: [1] } },
  { weekly: { ...AT_NINE, weekdays: [2, 1] } },
  { weekly: { ...AT_NINE, time: '10:00:00', weekdays: [1, 2] } },
  { cron: { expression: '0 0 29 2 *', time_zone: 'UTC' } },
  { cron: { expression: '1 0 29 2 *', time_zone: 'UTC' } },
  { cron: { expression: '1 0 29 2 *', time_zone: 'Asia/Tokyo' } },
  { at: '2099-01-01T00:00:00Z' },
]

const BAD_CHANGES: [change: object, code: string][] = [
  [{}, 'invalid_selector'],
  [{ at: '2099-01-01T00:00:00Z', every_seconds: 60 }, 'invalid_selector'],
  [{ prompt: 'New.', after_seconds: 60 }, 'invalid_selector'],
  [{ prompt: 'New.', id: '' }, 'invalid_rule'],
  [{ prompt: 'New.', id: ' a' }, 'invalid_rule'],
  [{ prompt: 'New.', id: 'a' }, 'schedule_not_found'],
  [{ prompt: ' ' }, 'invalid_prompt'],
  [{ title: ' ' }, 'invalid_prompt'],
  [{ title: 'x'.repeat(121) }, 'invalid_prompt'],
  [{ every_seconds: 59 }, 'frequency_too_high'],
  [{ every_seconds: 60.5 }, 'invalid_rule'],
  [{ prompt: 'New.', at: '2001-01-01T00:00:00Z' }, 'not_future'],
  [{ daily: { ...AT_NINE, time_zone: 'Mars/Olympus' } }, 'invalid_time_zone'],
]

export default [
  trial({
    id: 'schedule/update-timing',
    claim: '`schedule_update` gives a task any other rule, of its kind or not. Its id, title and prompt stay.',
    source,
    given: { timings: TIMINGS as object[] },
    async act(desk, { timings }) {
      const id = await create(desk)
      const tasks = await answers(
        desk,
        'update',
        timings.map((timing) => ({ id, ...timing })),
      )
      const fields = ['kind', 'everySeconds', 'time', 'expression', 'timeZone', 'weekdays']
      return {
        rules: tasks.map((task) => fields.flatMap((field) => task[field] ?? []).join(' ')),
        kept: [...new Set(tasks.map((task) => `${task.id === id} ${task.title} ${task.prompt}`))],
      }
    },
    expected: {
      rules: [
        'every 86400',
        'every 172800',
        'daily 09:00:00.000 Asia/Tokyo',
        'daily 10:00:00.000 Asia/Tokyo',
        'daily 10:00:00.000 UTC',
        'weekly 09:00:00.000 Asia/Tokyo 1',
        'weekly 09:00:00.000 Asia/Tokyo 1 2',
        'weekly 10:00:00.000 Asia/Tokyo 1 2',
        'cron 0 0 29 2 * UTC',
        'cron 1 0 29 2 * UTC',
        'cron 1 0 29 2 * Asia/Tokyo',
        'at',
      ],
      kept: ['true Old Old.'],
    },
    control: { why: 'Only the prompt changes.', given: { timings: [{ prompt: 'New.' }] }, mustFail: ['rules', 'kept'] },
  }),

  trial({
    id: 'schedule/update-refusals',
    claim:
      'A bad `schedule_update` is answered with its own code and changes nothing. A title may have 120 characters.',
    source,
    given: { changes: BAD_CHANGES.map(([change]) => change) },
    async act(desk, { changes }) {
      const id = await create(desk)
      const inputs = [...changes, { title: ` ${'x'.repeat(120)} ` }].map((change) => ({ id, ...change }))
      const results = await answers(desk, 'update', inputs)
      const task = results.pop()
      return { codes: results.map(({ code }) => code), task: [task?.title.length, task?.prompt, task?.scheduledAt] }
    },
    expected: { codes: BAD_CHANGES.map(([, code]) => code), task: [120, 'Old.', '2099-01-01T00:00:00.000Z'] },
    control: { why: 'The change is sound.', given: { changes: [{ prompt: 'New.' }] }, mustFail: ['codes', 'task'] },
  }),

  trial({
    id: 'schedule/update-conflicts',
    claim:
      "`ctx.schedule.update()` refuses a stale or another session's task, and writes and announces nothing for the same rule.",
    source,
    given: { prompt: ' New. ' },
    act: (desk, given) =>
      inside(
        desk,
        async ({ ctx, agent, outcome }, { prompt, timings }) => {
          const service = ctx.get('schedule') as Service
          const sessionId = agent.session.id
          const make = (timing: object): Promise<JsonObject> =>
            service.create(sessionId, { title: 'Old', prompt: 'Old.', ...timing })
          const update = async (expected: JsonObject, more: object): Promise<unknown> => {
            const result = await service.update({ sessionId, id: expected.id, expected, ...more })
            return result.code ?? (result.updated ? result.record.prompt : 'same')
          }
          let announced = 0
          const stop = ctx.on('schedule/changed' as never, (() => void announced++) as never)
          const repeated = []
          for (const timing of timings) {
            const task = await make(timing)
            const kind = Object.keys(timing)[0]?.replace('_seconds', '')
            repeated.push(await update(task, { change: { kind, ...timing } }))
            await service.delete({ sessionId, id: task.id })
          }
          const task = await make({ at: '2099-01-01T00:00:00Z' })
          const changes = [
            { sessionId: 'other', prompt },
            { expected: {} },
            { prompt: ' ' },
            { change: null },
            { change: { kind: 'after', after_seconds: 60 } },
            { change: { kind: 'at', at: '2099-02-01T00:00:00Z', teapot: 1 } },
            { prompt },
            { prompt: 'Stale.' },
          ]
          const outcomes = []
          for (const change of changes) outcomes.push(await update(task, change))
          stop()
          const selectors = [await outcome(() => make({})), await outcome(() => make({ ...timings[0], ...timings[2] }))]
          return { repeated: [...new Set(repeated)], outcomes, selectors, announced }
        },
        { ...given, timings: TIMINGS },
      ),
    expected: {
      repeated: ['same'],
      outcomes: [
        'schedule_not_found',
        'invalid_rule',
        'invalid_prompt',
        'invalid_rule',
        'invalid_rule',
        'invalid_rule',
        'New.',
        'schedule_conflict',
      ],
      selectors: ['invalid_selector', 'invalid_selector'],
      announced: 2 * TIMINGS.length + 2,
    },
    control: { why: 'The first change is none.', given: { prompt: 'Old.' }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'schedule/stop-with-session',
    claim: "A session's tasks count as its activity, and stopping the session deletes them and no other session's.",
    source,
    given: { stops: true },
    async act(desk, given) {
      const neighbour = desk.neighbour()
      await create(desk)
      await create(neighbour)
      return inside(
        desk,
        async ({ ctx, agent }, { stops, other }) => {
          const service = ctx.get('schedule') as Service
          const events = ctx as unknown as Record<
            'waterfall' | 'parallel',
            (...args: unknown[]) => Promise<JsonObject[]>
          >
          const sessionId = agent.session.id
          const activity = async (): Promise<unknown[]> =>
            (await events.waterfall('workspace/session-activity', { sessionId }, async () => []))
              .filter(({ kind }) => kind === 'schedule')
              .map(({ items }) => items.map(({ label }: JsonObject) => label))
          const before = await activity()
          if (stops) await events.parallel('workspace/session-stop', { sessionId })
          return { before, after: await activity(), others: (await service.list({ sessionId: other })).length }
        },
        { ...given, other: neighbour.sessionId },
      )
    },
    expected: { before: [['Old']], after: [], others: 1 },
    control: { why: 'The session is not stopped.', given: { stops: false }, mustFail: ['after'] },
  }),
]
