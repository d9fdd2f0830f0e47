// The rules of the calendar, through the functions that `dsh-schedule` exports. They take the time as an argument.
import type { Contract } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { inside } from '../../support/trials/inside.ts'
import { storageTrial as trial } from '../storage/boot.ts'
import { SOURCE as source } from './planner.ts'

/** A function, its arguments, and what must come of it: the values of `fields`, or an error's code. */
type Case = [name: string, args: unknown[], outcome: string]
type Rules = Record<string, (...args: unknown[]) => JsonObject>

const NEW_YORK = 'America/New_York'
const at = (time: string): number => Date.parse(`${time}Z`)
/** A Thursday. */
const NOW = at('2026-01-01T12:00')

function table(id: string, claim: string, fields: string[], cases: Case[]): Contract {
  return trial({
    id: `schedule/${id}`,
    claim,
    source,
    needs: ['schedule', 'schedule-calendar'],
    given: { played: cases },
    act: async (desk, { played }) => ({
      outcomes: await inside(
        desk,
        async ({ load }, given) => {
          const rules: Rules = await load('schedule' as never)
          return given.played.map(([name, args]) => {
            try {
              const value = rules[name]?.(...args)
              return given.fields.flatMap((field) => value?.[field] ?? []).join(' ')
            } catch (error) {
              return (error as { code?: string }).code
            }
          })
        },
        { played, fields },
      ).then((outcomes) => outcomes.map((outcome) => outcome?.replaceAll(':00.000Z', ''))),
    }),
    expected: { outcomes: cases.map(([, , outcome]) => outcome) },
    control: { why: 'The cases come in another order.', given: { played: cases.toReversed() }, mustFail: ['outcomes'] },
  })
}

const made = (kind: string, rule: unknown, outcome: string, now = NOW): Case => [
  `create${kind}ScheduleRecord`,
  ['id', 'Look.', rule, now, 'Title'],
  outcome,
]
const cron = (expression: string, outcome: string, now = NOW, time_zone = 'UTC'): Case =>
  made('Cron', { expression, time_zone }, outcome, now)
const due = (rule: object, saved: string, now: string, outcome: string): Case => [
  'resolveRecurringOccurrence',
  [{ timeZone: 'UTC', ...rule, scheduledAt: `${saved}:00.000Z` }, at(now)],
  outcome,
]

const CORRUPT = 'corrupt_schedule_log'
const SHARED = { id: 'id', title: 'Title', prompt: 'Look.', scheduledAt: '2026-01-02T09:00:00.000Z' }
const DAILY = { kind: 'daily', time: '09:00:00.000', timeZone: 'UTC' }
const WEEKLY = { ...DAILY, kind: 'weekly', weekdays: [1, 7] }
const CRON = { kind: 'cron', expression: '0 9,18 * * *', timeZone: 'UTC' }
const EVERY = { kind: 'every', everySeconds: 60 }
const SHARED_FLAWS = [
  ...['id', 'title', 'prompt'].flatMap((field) => ['', ' a', 7, undefined].map((value) => ({ [field]: value }))),
  ...['2026-02-30T09:00:00.000Z', '2026-01-02T09:00:00Z', 7].map((scheduledAt) => ({ scheduledAt })),
  { title: 'x'.repeat(121) },
  { kind: 'teapot' },
  { teapot: 1 },
]
const ZONE_FLAWS = [{ timeZone: 'Mars/Olympus' }, { timeZone: 7 }]
const TIME_FLAWS = [...ZONE_FLAWS, { time: '09:00:00' }, { time: '24:00:00.000' }, { time: 7 }]

function stored(rule: object, outcome: string, ...flaws: object[]): Case[] {
  const read = (change: object, result: string): Case => [
    'decodeScheduleRecord',
    [{ ...SHARED, ...rule, ...change }],
    result,
  ]
  return [
    read({}, `id Title Look. 2026-01-02T09:00 ${outcome}`),
    ...[...SHARED_FLAWS, ...flaws].map((flaw) => read(flaw, CORRUPT)),
  ]
}

export default [
  table(
    'cron-syntax',
    'A cron field takes values, ranges, steps and lists, and is stored in one form. Anything else is `invalid_rule`.',
    ['expression'],
    [
      cron('*/15  0-23 1-31 1-12 0-7', '*/15 0-23 1-31 1-12 0-6'),
      cron('3,1,2 5-5 1-10/3 */1 7', '1-3 5 1-10/3 * 0'),
      cron('1,2,3,7,9,10 1,3,4,8 1,15 * 5-7', '1-3,7,9-10 1,3-4,8 1-15/14 * 0,5-6'),
      cron('*/20,5 */24 */2 */5,2,3 */7', '*/20,5 */24 */2 */5,2-3 */7'),
      ...['5-4', '*/0', '1-5/0', '5/2', '1,,2', '*5', '-1', '1-60', 'a', ' 0'].map((minute) =>
        cron(`${minute} * * * *`, 'invalid_rule'),
      ),
      ...['24 * * *', '0 0 * *', '0 32 * *', '0 * 0 *', '0 * 13 *', '0 * * 8', '0 * * MON'].map((rest) =>
        cron(`0 ${rest}`, 'invalid_rule'),
      ),
      cron('0 0 * * *', 'invalid_time_zone', NOW, 'EST'),
      made('Cron', { expression: '0 0 * * *', time_zone: 7 }, 'invalid_time_zone'),
      made('Cron', { expression: '0 0 * * *', time_zone: 'UTC', teapot: 1 }, 'invalid_rule'),
    ],
  ),

  table(
    'cron-days',
    'A cron rule is next due strictly after now. With a day of the month and a weekday, either will do, unless one starts with `*`.',
    ['scheduledAt'],
    [
      cron('* * * * *', '2026-01-01T12:01'),
      cron('0 12 * * *', '2026-01-02T12:00'),
      cron('0 12 * * *', '2026-01-01T12:00', NOW - 1),
      cron('10,40 3,13 * * *', '2026-01-01T13:10'),
      cron('0 0 13 * 1', '2026-01-05T00:00'),
      cron('0 0 3 * 1', '2026-01-03T00:00'),
      cron('0 0 */2 * 5', '2026-01-09T00:00'),
      cron('0 0 5 * */2', '2026-02-05T00:00'),
      cron('0 0 * * 7', '2026-01-04T00:00'),
      cron('0 0 1 2 *', '2026-02-01T00:00', at('2026-01-20T00:00')),
      cron('0 0 29 2 *', '2028-02-29T00:00'),
      cron('0 0 30 2 *', 'time_out_of_range', at('9990-01-01T00:00')),
    ],
  ),

  table(
    'clock-changes',
    'A calendar rule keeps its local time when the clocks change. It skips a time that does not exist, and takes a repeated one once.',
    ['scheduledAt', 'nextScheduledAt'],
    [
      made('Daily', { time: '09:00:00', time_zone: NEW_YORK }, '2026-03-08T13:00', at('2026-03-07T14:00')),
      made('Daily', { time: '02:30:00', time_zone: NEW_YORK }, '2026-03-09T06:30', at('2026-03-07T14:00')),
      made(
        'Weekly',
        { time: '02:30:00', time_zone: NEW_YORK, weekdays: [7] },
        '2026-03-15T06:30',
        at('2026-03-07T14:00'),
      ),
      cron('30 2 * * *', '2026-03-09T06:30', at('2026-03-07T14:00'), NEW_YORK),
      cron('30 1 * * *', '2026-11-01T05:30', at('2026-11-01T00:00'), NEW_YORK),
      due(
        { ...DAILY, time: '01:30:00.000', timeZone: NEW_YORK },
        '2026-11-01T05:30',
        '2026-11-01T05:30',
        '2026-11-02T06:30',
      ),
      due(
        { ...CRON, expression: '30 1 * * *', timeZone: NEW_YORK },
        '2026-11-01T05:30',
        '2026-11-01T05:30',
        '2026-11-02T06:30',
      ),
    ],
  ),

  table(
    'latest-occurrence',
    'A repeating task that is late stands for its latest occurrence, and is next due at the first one after now.',
    ['occurrenceAt', 'nextScheduledAt'],
    [
      due(EVERY, '2026-01-01T09:00', '2026-01-01T09:00', '2026-01-01T09:00 2026-01-01T09:01'),
      due(EVERY, '2026-01-01T09:00', '2026-01-01T09:05:59', '2026-01-01T09:05 2026-01-01T09:06'),
      due(DAILY, '2026-01-01T09:00', '2026-01-05T08:59', '2026-01-04T09:00 2026-01-05T09:00'),
      due(DAILY, '2026-01-01T09:00', '2026-01-05T09:00', '2026-01-05T09:00 2026-01-06T09:00'),
      due(DAILY, '2026-01-01T10:00', '2026-01-01T11:00', '2026-01-01T10:00 2026-01-02T09:00'),
      due(
        { ...DAILY, timeZone: 'Pacific/Kiritimati' },
        '2026-01-01T19:00',
        '2026-01-05T19:00',
        '2026-01-05T19:00 2026-01-06T19:00',
      ),
      due(WEEKLY, '2026-01-04T09:00', '2026-01-04T09:00', '2026-01-04T09:00 2026-01-05T09:00'),
      due(WEEKLY, '2026-01-04T09:00', '2026-01-15T12:00', '2026-01-12T09:00 2026-01-18T09:00'),
      due(CRON, '2026-01-01T09:00', '2026-01-01T09:00', '2026-01-01T09:00 2026-01-01T18:00'),
      due(CRON, '2026-01-01T09:00', '2026-01-05T09:00', '2026-01-05T09:00 2026-01-05T18:00'),
      due(CRON, '2026-01-01T09:00', '2026-01-05T08:59', '2026-01-04T18:00 2026-01-05T09:00'),
      due(CRON, '2026-01-01T10:00', '2026-01-01T11:00', '2026-01-01T10:00 2026-01-01T18:00'),
      due(
        { ...CRON, timeZone: 'Pacific/Kiritimati' },
        '2026-01-01T19:00',
        '2026-01-05T19:00',
        '2026-01-05T19:00 2026-01-06T04:00',
      ),
      due(
        { ...CRON, expression: '0 0 31 1 *' },
        '2026-01-31T00:00',
        '2028-06-15T00:00',
        '2028-01-31T00:00 2029-01-31T00:00',
      ),
      due(
        { ...CRON, expression: '0 0 * * 1' },
        '2026-01-05T00:00',
        '2026-01-15T00:00',
        '2026-01-12T00:00 2026-01-19T00:00',
      ),
      ...[EVERY, DAILY, WEEKLY, CRON].map((rule) => due(rule, '2026-01-04T09:00', '2026-01-04T08:59', CORRUPT)),
      due(DAILY, '9999-12-31T09:00', '9999-12-31T09:00', '9999-12-31T09:00'),
      due(EVERY, '9999-12-31T23:59', '9999-12-31T23:59', '9999-12-31T23:59'),
    ],
  ),

  table(
    'time-formats',
    'Times go to the millisecond, offsets to 23:59 and years to 9999. Zones and weekdays are stored in one form.',
    ['scheduledAt', 'time', 'timeZone', 'weekdays'],
    [
      made('At', '2026-01-01T12:00:00.001Z', '2026-01-01T12:00:00.001Z'),
      made('At', '2026-01-01T12:00:00Z', 'not_future'),
      made('At', '2026-01-03T23:59:59.5+23:59', '2026-01-03T00:00:59.500Z'),
      made('At', '2026-01-03T00:00:00-00:01', '2026-01-03T00:01'),
      made('At', '2026-01-03T00:00:00+00:00', '2026-01-03T00:00'),
      made('At', '9999-12-31T23:59:59.999Z', '9999-12-31T23:59:59.999Z'),
      made('At', '9999-12-31T23:59:00-00:01', 'time_out_of_range'),
      ...['00:00:00-00:00', '00:00:00+24:00', '00:00:00+00:60', '24:00:00Z', '00:00:60Z', '00:00:00.0001Z'].map(
        (time) => made('At', `2026-01-03T${time}`, 'invalid_rule'),
      ),
      made('At', { date: '2026-01-03', time: '23:59:59.25', time_zone: 'UTC' }, '2026-01-03T23:59:59.250Z'),
      ...[{ date: '2026-02-30' }, { date: '0000-01-01' }, { date: 7 }, { time: '09:00' }, { teapot: 1 }].map((flaw) =>
        made('At', { date: '2026-01-03', time: '09:00:00', time_zone: 'UTC', ...flaw }, 'invalid_rule'),
      ),
      made('At', 7, 'invalid_rule'),
      made('After', 1, '2026-01-01T12:00:01.000Z'),
      made('After', 0, 'invalid_rule'),
      made('Every', 59, 'frequency_too_high'),
      made('Every', 60.5, 'invalid_rule'),
      made('Daily', { time: '12:00:00', time_zone: 'Etc/UTC' }, '2026-01-02T12:00 12:00:00.000 UTC'),
      made('Daily', { time: '12:00:00.1', time_zone: 'UTC' }, '2026-01-01T12:00:00.100Z 12:00:00.100 UTC'),
      made('Daily', { time: '12:00:00', time_zone: 'UTC', teapot: 1 }, 'invalid_rule'),
      ...['', ' UTC', '+08:00', 7].map((time_zone) =>
        made('Daily', { time: '12:00:00', time_zone }, 'invalid_time_zone'),
      ),
      made(
        'Weekly',
        { time: '09:00:00', time_zone: 'UTC', weekdays: [7, 4, 1] },
        '2026-01-04T09:00 09:00:00.000 UTC 1 4 7',
      ),
      made('Weekly', { time: '09:00:00', time_zone: 'UTC', weekdays: [1.5] }, 'invalid_rule'),
      made('Weekly', { time: '09:00:00', time_zone: 7, weekdays: [1] }, 'invalid_time_zone'),
    ],
  ),

  table(
    'stored-rules',
    'A stored task of each kind is read back whole. One with a field that is missing, unknown or not in its stored form is refused.',
    [...Object.keys(SHARED), 'kind', 'afterSeconds', 'everySeconds', 'time', 'expression', 'timeZone', 'weekdays'],
    [
      ...stored({ kind: 'at' }, 'at'),
      ...stored({ kind: 'after', afterSeconds: 1 }, 'after 1', { afterSeconds: 0 }, { afterSeconds: 1.5 }),
      ...stored(EVERY, 'every 60', { everySeconds: 59 }, { everySeconds: 60.5 }, { everySeconds: 2 ** 52 }),
      ...stored(DAILY, 'daily 09:00:00.000 UTC', ...TIME_FLAWS),
      ...stored(WEEKLY, 'weekly 09:00:00.000 UTC 1 7', ...TIME_FLAWS, { weekdays: [7, 1] }, { weekdays: [] }),
      ...stored(
        { ...CRON, expression: '0 9 * * *' },
        'cron 0 9 * * * UTC',
        ...ZONE_FLAWS,
        { expression: '0 9 * * 7' },
        { expression: '0' },
      ),
    ],
  ),
]
