import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'
import { SOURCE as source } from './planner.ts'

const TASK = { id: 'a', title: 'Tide', prompt: 'Look.', scheduledAt: '2030-01-01T00:00:00.000Z' }
const CLOCK = { time: '06:00:00.000', timeZone: 'UTC' }
const RULES: Record<string, [sound: object, ...faults: object[]]> = {
  at: [{}, { scheduledAt: '2030-02-30T00:00:00.000Z' }, { title: ' Tide' }, { title: 'x'.repeat(121) }],
  after: [{ afterSeconds: 1 }, { afterSeconds: 0 }],
  every: [{ everySeconds: 60 }, { everySeconds: 59 }],
  daily: [CLOCK, { time: '06:00:00' }, { timeZone: 'Nowhere/Land' }],
  weekly: [{ ...CLOCK, weekdays: [1, 7] }, { weekdays: [7, 1] }, { time: '06:00:00' }, { timeZone: 'EST' }],
  cron: [{ expression: '0 6 * * *', timeZone: 'UTC' }, { expression: '00 6 * * *' }, { timeZone: '' }],
}
const COMMON = [
  { id: ' a' },
  { title: '' },
  { prompt: '' },
  { prompt: 'Look. ' },
  { scheduledAt: '2030-01-01' },
  { colour: 1 },
]
const SOUND = Object.entries(RULES).map(([kind, [rule]]) => ({ ...TASK, kind, ...rule }))
const DAMAGED = Object.values(RULES).flatMap(([, ...faults], index) =>
  [...faults, ...COMMON].map((fault) => ({ ...SOUND[index], ...fault })),
)

export default trial({
  id: 'schedule/stored-records',
  claim:
    'A stored task of each kind is read back whole. One with a loose, missing, unknown or impossible field is refused as corrupt.',
  source,
  needs: ['schedule', 'schedule-host', 'schedule-calendar'],
  given: { sound: SOUND as object[], damaged: DAMAGED as object[] },
  act: actInside(async ({ load, outcome }, { sound, damaged }: { sound: object[]; damaged: object[] }) => {
    const { decodeScheduleRecord: read }: Data = await load('schedule' as never)
    const codes = await Promise.all(damaged.map((record) => outcome(() => read(record))))
    return {
      read: sound.map((record) => read(record)),
      accepted: damaged.filter((_record, index) => codes[index] !== 'corrupt_schedule_log'),
    }
  }),
  expected: { read: SOUND, accepted: [] },
  control: { why: 'The records are sound.', given: { damaged: SOUND }, mustFail: ['accepted'] },
})
