import { type Contract, defineContract } from 'dsh-kit'
import { CALENDAR_LIMITS, desk, INSTANTS, REFUSALS, selectors, ZONE } from './desk.ts'
import { DAY_SECONDS, SOURCE as source } from './planner.ts'

interface CalendarRule {
  kind: string
  claim: string
  /** The same rule at another time, for the control. */
  other: object
  /** What `Date.toUTCString()` must show. */
  dueAt: RegExp
  periodDays: number
}

function calendar({ kind, claim, other, dueAt, periodDays }: CalendarRule): Contract {
  return defineContract({
    id: `schedule/${kind}`,
    claim,
    source,
    needs: ['schedule', 'schedule-calendar'],
    scene: desk,
    judge({ seen: { made, from, to }, check }) {
      const task = made[kind] ?? {}
      const due = new Date(task.scheduledAt)
      const isNext = from < due.getTime() && due.getTime() <= to + periodDays * DAY_SECONDS * 1000
      check('kind').equal([task.kind, task.timeZone], [kind, ZONE])
      check('time').matches(due.toUTCString(), dueAt)
      check('next').holds(isNext, 'the next such time', task.scheduledAt)
    },
    control: { why: 'The rule names another time.', given: { replaced: { [kind]: other } }, mustFail: ['time'] },
  })
}

export default [
  defineContract({
    id: 'schedule/relative-times',
    claim: '`after_seconds` and `every_seconds` are first due that many seconds after the task is created.',
    source,
    needs: ['schedule'],
    scene: desk,
    judge({ seen: { from, to, made }, check }) {
      for (const name of ['after', 'every']) {
        const task = made[name] ?? {}
        const start = Date.parse(task.scheduledAt) - 7_200_000
        check(`${name}-kind`).equal(task.kind, name)
        check(`${name}-due`).holds(from <= start && start <= to, 'two hours after the call', task)
      }
    },
    control: { why: 'The delay is one hour.', given: { seconds: 3600 }, mustFail: ['after-due', 'every-due'] },
  }),

  defineContract({
    id: 'schedule/absolute-times',
    claim: '`at` takes an offset or a named zone, and gives UTC. In an hour that occurs twice, it is the first.',
    source,
    needs: ['schedule'],
    scene: desk,
    judge({ seen: { made }, check }) {
      for (const [name, [, instant]] of Object.entries(INSTANTS)) check(name).equal(made[name]?.scheduledAt, instant)
    },
    control: {
      why: 'A time loses its offset.',
      given: { replaced: { offset: { at: '2099-01-01T09:00:00Z' } } },
      mustFail: ['offset'],
    },
  }),

  defineContract({
    id: 'schedule/refusals',
    claim: 'Each kind of bad input is answered with its own `code`, as an ordinary result, and stores no task.',
    source,
    hazard: 'A refusal is not a failed tool call. Look for `code` in the answer.',
    needs: ['schedule'],
    scene: desk,
    judge({ seen: { refusals, storedOfRefused }, check }) {
      for (const [name, [, code]] of Object.entries(REFUSALS)) check(name).equal(refusals[name]?.code, code)
      check('stored').equal(storedOfRefused, [])
    },
    control: {
      why: 'The past time is moved to the future.',
      given: { replaced: { past: { at: '2099-01-01T00:00:00Z' } } },
      mustFail: ['past', 'stored'],
    },
  }),

  defineContract({
    id: 'schedule/shortest-interval',
    claim: {
      '0.2': 'A task may repeat every 60 seconds, and not a second faster.',
      '0.1': 'A task may repeat every 300 seconds, and not a second faster.',
    },
    source,
    needs: ['schedule'],
    scene: desk,
    judge({ seen: { made }, check, line }) {
      check('at-the-limit').equal(made.atShortest?.everySeconds, line.automation.shortestIntervalSeconds)
      check('below-it').equal(made.belowShortest?.code, 'frequency_too_high')
    },
    control: { why: 'Both tasks keep to the limit.', given: { belowShortest: 0 }, mustFail: ['below-it'] },
  }),

  calendar({
    kind: 'daily',
    claim: 'A `daily` task is next due at that time of day in its zone.',
    other: selectors.daily('10:30:00'),
    dueAt: / 01:30:00 GMT$/,
    periodDays: 1,
  }),

  calendar({
    kind: 'weekly',
    claim: 'A `weekly` task is next due on that weekday in its zone, where Monday is 1.',
    other: selectors.weekly(2),
    dueAt: /^Sun, .* 23:00:00 GMT$/,
    periodDays: 7,
  }),

  calendar({
    kind: 'cron',
    claim: 'A `cron` task is next due when its five fields match in its zone.',
    other: selectors.cron('15 12 2 * *'),
    dueAt: /, 01 .* 04:15:00 GMT$/,
    periodDays: 31,
  }),

  defineContract({
    id: 'schedule/calendar-limits',
    claim:
      'Calendar rules take times to 23:59:59, each weekday from 1 to 7 once, and five cron fields, and nothing beyond.',
    source,
    needs: ['schedule', 'schedule-calendar'],
    scene: desk,
    judge({ seen: { made }, check }) {
      for (const [name, [, outcome]] of Object.entries(CALENDAR_LIMITS))
        check(name).equal(made[name]?.code ?? made[name]?.state, outcome)
    },
    control: {
      why: 'The eighth weekday is the seventh.',
      given: { replaced: { 'weekday-8': selectors.weekly(7) } },
      mustFail: ['weekday-8'],
    },
  }),
]
