import { until } from '../../../kit/process/deadline.ts'
import { defineContract, type Context } from '../../contract.ts'
import { Planner, SOURCE as source, withSchedules } from './planner.ts'
import { isReminder, remindersByFence } from './reminders.ts'

/**
 * Sets a task, kills DSH, and returns its session's id once the task is due.
 * On a busy machine the time may come before DSH is down. That shows nothing, so it starts over with a longer delay.
 */
async function missTask(stage: Context<{ deletes: boolean }>, seconds = 1): Promise<string> {
  const sessionId = `owner-${seconds}`
  const planner = await Planner.start(stage.dsh, stage.line)
  const { askedAt, confirmedAt } = await planner.turn(sessionId, async (tools) => {
    const asked = Date.now()
    const task = await tools.create('Missed.', { after_seconds: seconds })
    const confirmed = Date.now()
    if (stage.given.deletes) await tools.remove(task.id)
    await tools.stop('SIGKILL')
    return { askedAt: asked, confirmedAt: confirmed }
  })
  if (Date.now() >= askedAt + seconds * 1000) return missTask(stage, seconds * 4)
  await until('the task to be due', () => Date.now() > confirmedAt + seconds * 1000)
  return sessionId
}

export default defineContract({
  id: 'schedule/due-while-down',
  claim: 'A task that fell due while DSH was down fires once after the restart, as soon as its session is open.',
  source,
  hazard: 'DSH 0.1 opens no session for a due task. After each restart, resume every session that has one.',
  needs: ['schedule'],
  setup: withSchedules,
  given: { deletes: false },
  async run({ dsh, line, given, check }) {
    const sessionId = await missTask({ dsh, line, given })
    const planner = await Planner.start(dsh, line)
    if (!line.automation.remindersWakeSessions) {
      await planner.turn('fence', (tools) => tools.list())
      check('before-resume').equal(dsh.model.requests.filter(({ user }) => isReminder(user)).length, 0)
      await planner.driver.resume(sessionId)
    }
    const fence = await planner.turn('fence', (tools) => tools.create('Fence.', { after_seconds: 1 }))
    const reminders = await remindersByFence(dsh, planner.driver.process, fence)
    const own = reminders.filter((reminder) => reminder.sessionId === sessionId)
    check('fired').equal(
      own.map(({ prompt }) => prompt),
      ['Missed.'],
    )
    check('turn').equal([own[0]?.end, own[0]?.answer], ['completed', 'Noted.'])
  },
  control: { why: 'The task is deleted before the kill.', given: { deletes: true }, mustFail: ['fired', 'turn'] },
})
