// One process in which tasks are made, refused, changed and deleted, and none falls due.
import { defineScene } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { DAY_SECONDS, Planner, withSchedules } from './planner.ts'

/** Eight hours ahead of UTC all year. */
export const ZONE = 'Asia/Shanghai'

const inNewYork = (date: string, time: string): object => ({ at: { date, time, time_zone: 'America/New_York' } })
const daily = (time: string): object => ({ daily: { time, time_zone: ZONE } })
const cron = (expression: string): object => ({ cron: { expression, time_zone: ZONE } })
const weekly = (...weekdays: number[]): object => ({ weekly: { time: '07:00:00', weekdays, time_zone: ZONE } })
export const selectors = { daily, weekly, cron }

/** Each input by name, with what must come of it. */
type Table = Record<string, [input: object, outcome: string]>

/** The instant that each stands for. */
export const INSTANTS: Table = {
  utc: [{ at: '2099-01-01T00:00:00Z' }, '2099-01-01T00:00:00.000Z'],
  offset: [{ at: '2099-01-01T09:00:00+05:30' }, '2099-01-01T03:30:00.000Z'],
  'offset-west': [{ at: '2099-01-01T09:00:00-03:00' }, '2099-01-01T12:00:00.000Z'],
  'summer-time': [inNewYork('2099-07-01', '09:00:00'), '2099-07-01T13:00:00.000Z'],
  'repeated-hour': [inNewYork('2099-11-01', '01:30:00'), '2099-11-01T05:30:00.000Z'],
}

/** The code of each refusal. */
export const REFUSALS: Table = {
  'no-selector': [{}, 'invalid_selector'],
  'two-selectors': [{ after_seconds: 600, at: '2099-01-01T00:00:00Z' }, 'invalid_selector'],
  'blank-prompt': [{ prompt: ' ', after_seconds: 600 }, 'invalid_prompt'],
  'zero-seconds': [{ after_seconds: 0 }, 'invalid_rule'],
  'part-of-a-second': [{ after_seconds: 600.5 }, 'invalid_rule'],
  'no-offset': [{ at: '2099-01-01T00:00:00' }, 'invalid_rule'],
  'no-such-day': [{ at: '2099-02-30T00:00:00Z' }, 'invalid_rule'],
  'skipped-hour': [inNewYork('2099-03-08', '02:30:00'), 'invalid_rule'],
  'unknown-zone': [{ at: { date: '2099-01-01', time: '09:00:00', time_zone: 'Mars/Olympus' } }, 'invalid_time_zone'],
  past: [{ at: '2001-01-01T00:00:00Z' }, 'not_future'],
  'past-year-9999': [{ after_seconds: 1e12 }, 'time_out_of_range'],
}

/** A value at each edge of a calendar rule, which is scheduled, and the one beyond it. */
export const CALENDAR_LIMITS: Table = {
  'last-second': [daily('23:59:59'), 'scheduled'],
  'hour-24': [daily('24:00:00'), 'invalid_rule'],
  'weekdays-1-and-7': [weekly(1, 7), 'scheduled'],
  'weekday-0': [weekly(0), 'invalid_rule'],
  'weekday-8': [weekly(8), 'invalid_rule'],
  'weekday-twice': [weekly(2, 2), 'invalid_rule'],
  'no-weekday': [weekly(), 'invalid_rule'],
  'minute-59': [cron('59 23 31 12 *'), 'scheduled'],
  'minute-60': [cron('60 23 31 12 *'), 'invalid_rule'],
  'four-fields': [cron('0 0 1 1'), 'invalid_rule'],
  'six-fields': [cron('0 0 0 1 1 *'), 'invalid_rule'],
}

export const TITLES: Table = {
  '120-characters': [{ title: 'x'.repeat(120), after_seconds: DAY_SECONDS }, 'scheduled'],
  '121-characters': [{ title: 'x'.repeat(121), after_seconds: DAY_SECONDS }, 'invalid_prompt'],
  blank: [{ title: ' ', after_seconds: DAY_SECONDS }, 'invalid_prompt'],
}

export const desk = defineScene({
  setup: withSchedules,
  given: {
    deletes: true,
    visitor: 'visitor',
    seconds: 7200,
    belowShortest: 1,
    change: { prompt: 'New.', at: '2099-06-01T00:00:00Z' } as object,
    /** Other inputs, by name. */
    replaced: {} as Record<string, object>,
  },
  async play({ dsh, line, given }) {
    const planner = await Planner.start(dsh, line, { isWarm: true })
    const inputsOf = (table: Table): Record<string, object> =>
      Object.fromEntries(Object.entries(table).map(([name, [input]]) => [name, given.replaced[name] ?? input]))

    const owner = await planner.turn('owner', async (tools) => {
      const first = await tools.create('Water the plants.', { after_seconds: DAY_SECONDS })
      const second = await tools.create('Feed the cat.', { after_seconds: DAY_SECONDS / 2 })
      const both = await tools.list()
      const deletion = given.deletes ? await tools.remove(first.id) : undefined
      return { first, second, both, deletion, left: await tools.list(), again: await tools.remove(first.id) }
    })
    const visitor = await planner.turn(given.visitor, async (tools) => ({
      listed: await tools.list(),
      deletion: await tools.remove(owner.second.id),
    }))
    const afterVisit = await planner.turn('owner', (tools) => tools.list())

    const refused = await planner.turn('refusals', async (tools) => {
      const refusals = await tools.createEach(inputsOf(REFUSALS))
      const storedOfRefused = await tools.list()
      const { id } = await tools.create('Old.', { at: '2099-01-01T00:00:00Z' })
      await tools.call('schedule_update', { id, ...given.change })
      return { refusals, storedOfRefused, update: { id, listed: await tools.list() } }
    })

    const shortest = line.automation.shortestIntervalSeconds
    const from = Date.now()
    const made: Record<string, JsonObject> = await planner.turn('selectors', (tools) =>
      tools.createEach({
        after: { after_seconds: given.seconds },
        every: { every_seconds: given.seconds },
        atShortest: { every_seconds: shortest },
        belowShortest: { every_seconds: shortest - given.belowShortest },
        daily: given.replaced.daily ?? daily('09:30:00'),
        weekly: given.replaced.weekly ?? weekly(1),
        cron: given.replaced.cron ?? cron('15 12 1 * *'),
        ...inputsOf({ ...INSTANTS, ...CALENDAR_LIMITS, ...TITLES }),
      }),
    )
    return { ...owner, visitor, afterVisit, ...refused, made, from, to: Date.now() }
  },
})
