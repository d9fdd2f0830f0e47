// What came with DSH 0.2. Written from its source and docs, and not run against it.
import { kitModule } from '../../../files/kit-files.ts'
import { type Contract, defineContract } from '../../contract.ts'
import { DAY_SECONDS, Planner, SOURCE as source, withSchedules } from './planner.ts'
import { remindersByFence } from './reminders.ts'

/** Eight hours ahead of UTC all year. */
const ZONE = 'Asia/Shanghai'
const DAY_MS = DAY_SECONDS * 1000

interface CalendarRule {
  kind: string
  claim: string
  rule: object
  /** The same rule at another time, for the control. */
  otherRule: object
  /** What `Date.toUTCString()` must show. */
  dueAt: RegExp
  periodDays: number
}

function calendar({ kind, claim, rule, otherRule, dueAt, periodDays }: CalendarRule): Contract {
  return defineContract({
    id: `schedule/${kind}`,
    claim,
    source,
    needs: ['schedule', 'schedule-calendar'],
    setup: withSchedules,
    given: { rule },
    async run({ dsh, line, given, check }) {
      const planner = await Planner.start(dsh, line)
      const from = Date.now()
      const task = await planner.turn('owner', (tools) =>
        tools.create('Report.', { [kind]: { ...given.rule, time_zone: ZONE } }),
      )
      const due = new Date(task.scheduledAt)
      const isNext = from < due.getTime() && due.getTime() <= Date.now() + periodDays * DAY_MS
      check('kind').equal([task.kind, task.timeZone], [kind, ZONE])
      check('time').matches(due.toUTCString(), dueAt)
      check('next').holds(isNext, 'the next such time', task.scheduledAt)
    },
    control: { why: 'The rule names another time.', given: { rule: otherRule }, mustFail: ['time'] },
  })
}

export default [
  calendar({
    kind: 'daily',
    claim: 'A `daily` task is next due at that time of day in its zone.',
    rule: { time: '09:30:00' },
    otherRule: { time: '10:30:00' },
    dueAt: / 01:30:00 GMT$/,
    periodDays: 1,
  }),

  calendar({
    kind: 'weekly',
    claim: 'A `weekly` task is next due on that weekday in its zone, where Monday is 1.',
    rule: { time: '07:00:00', weekdays: [1] },
    otherRule: { time: '07:00:00', weekdays: [2] },
    dueAt: /^Sun, .* 23:00:00 GMT$/,
    periodDays: 7,
  }),

  calendar({
    kind: 'cron',
    claim: 'A `cron` task is next due when its five fields match in its zone.',
    rule: { expression: '15 12 1 * *' },
    otherRule: { expression: '15 12 2 * *' },
    dueAt: /, 01 .* 04:15:00 GMT$/,
    periodDays: 31,
  }),

  defineContract({
    id: 'schedule/update',
    claim: '`schedule_update` changes the prompt and the time of a task in place, and keeps its id.',
    source,
    needs: ['schedule', 'schedule-update'],
    setup: withSchedules,
    given: { change: { prompt: 'New.', at: '2099-06-01T00:00:00Z' } as object },
    async run({ dsh, line, given, check }) {
      const planner = await Planner.start(dsh, line)
      await planner.turn('owner', async (tools) => {
        const { id } = await tools.create('Old.', { at: '2099-01-01T00:00:00Z' })
        await tools.call('schedule_update', { id, ...given.change })
        const listed = await tools.list()
        check('ids').equal(
          listed.map((task) => task.id),
          [id],
          'the id that it was created with',
        )
        check('prompt').equal(listed[0]?.prompt, 'New.')
        check('time').equal(listed[0]?.scheduledAt, '2099-06-01T00:00:00.000Z')
      })
    },
    control: {
      why: 'Only the title is changed.',
      given: { change: { title: 'Renamed' } },
      mustFail: ['prompt', 'time'],
    },
  }),

  defineContract({
    id: 'schedule/history',
    claim: '`ctx.schedule.history()` has one record for each delivery, and deleting the task erases them.',
    source,
    needs: ['schedule', 'schedule-history'],
    setup: (line) => ({ ...withSchedules(line), plugins: [kitModule('verify/contracts/schedule/plugins/history')] }),
    given: { deletes: true },
    async run({ dsh, line, given, check }) {
      const planner = await Planner.start(dsh, line)
      const { task, fence } = await planner.turn('owner', async (tools) => ({
        task: await tools.create('Tea.', { after_seconds: 1 }),
        fence: await tools.create('Fence.', { after_seconds: 2 }),
      }))
      await remindersByFence(dsh, planner.driver.process, fence)
      await planner.turn('owner', async (tools) => {
        const query = { sessionId: 'owner', id: task.id }
        const { records } = await tools.call('read_history', query)
        if (given.deletes) await tools.remove(task.id)
        check('records').equal([records?.length, records?.[0]?.prompt], [1, 'Tea.'])
        check('occurrence').equal(records?.[0]?.scheduledAt, task.scheduledAt, "the task's due time")
        check('after-deletion').equal((await tools.call('read_history', query)).code, 'schedule_not_found')
      })
    },
    control: { why: 'The task is not deleted.', given: { deletes: false }, mustFail: ['after-deletion'] },
  }),
]
