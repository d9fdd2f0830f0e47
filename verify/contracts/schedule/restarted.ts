import { randomUUID } from 'node:crypto'
import { type Context, defineScene, type Dsh, until } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { DAY_SECONDS, Planner, type Tools, withSchedules } from './planner.ts'
import { type Reminder, remindersByFence } from './reminders.ts'

export const HOUR_MS = 3_600_000
const STORAGE = 'storages/schedule.json'

const GIVEN = {
  deletes: ['Dropped early.', 'Dropped late.'],
  /** The delay of the task that is set just before each stop. */
  seconds: 2,
  setsFirstAgain: false,
  hoursDown: 10.5,
  earlierRecords: 200,
  daysOld: [31, 29],
}

interface Stop {
  /** The prompt of the task that fell due while DSH was down. */
  missed: string
  exit: number | null
}

/**
 * Does `work`, sets a task, stops DSH with the turn still open, and returns once the task is due.
 * On a busy machine the time may come before DSH is down. That shows nothing, so it starts over with a longer delay.
 */
async function stopAndMiss(
  context: Context<typeof GIVEN>,
  life: { planner: Planner; signal: NodeJS.Signals; work?(tools: Tools): Promise<unknown> },
  seconds = context.given.seconds,
): Promise<Stop> {
  const missed = `Missed by ${life.signal} after ${seconds}.`
  const { dueAt, exit } = await life.planner.turn('owner', async (tools) => {
    await life.work?.(tools)
    const task = await tools.create(missed, { after_seconds: seconds })
    return { dueAt: Date.parse(task.scheduledAt), exit: (await tools.stop(life.signal)).exit }
  })
  if (Date.now() >= dueAt && seconds < 30) {
    const planner = await Planner.start(context.dsh, context.line)
    await planner.open('owner')
    return stopAndMiss(context, { planner, signal: life.signal }, seconds * 4)
  }
  if (seconds < DAY_SECONDS) await until('the task to be due', () => !(Date.now() <= dueAt))
  return { missed, exit }
}

/** What has fired before anyone opens the owner's session, and in the end; and what that session then lists. */
async function lookBack(
  dsh: Dsh,
  planner: Planner,
  { missed }: Stop,
): Promise<Record<'unopened' | 'fired', Reminder[]> & { listed: JsonObject[] }> {
  const fence = async (name: string): Promise<Reminder[]> => {
    const task = await planner.turn(name, (tools) => tools.create(name, { after_seconds: 1 }))
    return remindersByFence(dsh, planner.driver, task)
  }
  const unopened = await fence(`fence-${randomUUID()}`)
  await planner.open('owner')
  const fired = unopened.some(({ prompt }) => prompt === missed) ? unopened : await fence(`fence-${randomUUID()}`)
  const listed = await planner.turn('owner', (tools) => tools.list())
  return { unopened, fired, listed: listed.filter(({ prompt }) => !prompt?.startsWith('Missed')) }
}

function storedTasks(dsh: Dsh): JsonObject {
  return JSON.parse(dsh.home.read(STORAGE) ?? '{}')
}

/** Makes the hourly tasks look as they would after a long life and a long downtime. Gives their first missed time. */
function age(dsh: Dsh, { hoursDown, earlierRecords, daysOld }: typeof GIVEN): number {
  const storage = storedTasks(dsh)
  const dueAt = Date.now() - hoursDown * HOUR_MS
  const hoursAgo: Record<string, number[]> = {
    'Hourly and busy.': Array.from({ length: earlierRecords }, (_, index) => 300 - index),
    'Hourly and old.': daysOld.map((days) => days * 24),
  }
  for (const task of Object.values<JsonObject>(storage.tables?.tasks ?? {})) {
    const records = hoursAgo[task.record.prompt]?.map((hours) => {
      const time = new Date(Date.now() - hours * HOUR_MS).toISOString()
      return { scheduledAt: time, deliveredAt: time, messageId: `${hours}-hours-ago` }
    })
    if (!records) continue
    task.record.scheduledAt = new Date(dueAt).toISOString()
    Object.assign(task, { lastDelivery: records.at(-1), deliveryHistory: { ...task.deliveryHistory, records } })
  }
  if (storage.tables) dsh.home.write(STORAGE, JSON.stringify(storage))
  return dueAt
}

/** Three processes in one home. The first gets SIGTERM and the second SIGKILL, as soon as a change is confirmed. */
export const restarted = defineScene({
  setup: withSchedules,
  given: GIVEN,
  async play(context) {
    const { dsh, line, given } = context
    const created: JsonObject[] = []
    const keepOneDropOne =
      (when: string) =>
      async (tools: Tools): Promise<void> => {
        for (const prompt of [`Dropped ${when}.`, `Kept ${when}.`]) {
          const task = await tools.create(prompt, { after_seconds: DAY_SECONDS })
          if (prompt.startsWith('Kept')) created.push(task)
          if (given.deletes.includes(prompt)) await tools.remove(task.id)
        }
      }

    const first = await Planner.start(dsh, line)
    const hourly = { every_seconds: HOUR_MS / 1000 }
    await first.turn('repeater', (tools) => tools.createEach({ 'Hourly and busy.': hourly, 'Hourly and old.': hourly }))
    const term = await stopAndMiss(context, { planner: first, signal: 'SIGTERM', work: keepOneDropOne('early') })

    const second = await Planner.start(dsh, line)
    const afterTerm = { ...term, ...(await lookBack(dsh, second, term)) }
    const kill = await stopAndMiss(context, {
      planner: second,
      signal: 'SIGKILL',
      async work(tools) {
        await keepOneDropOne('late')(tools)
        if (given.setsFirstAgain) await tools.create(term.missed, { after_seconds: given.seconds })
      },
    })

    const firstMissedAt = age(dsh, given)
    const afterKill = { ...kill, ...(await lookBack(dsh, await Planner.start(dsh, line), kill)) }
    const stored = Object.values<JsonObject>(storedTasks(dsh).tables?.tasks ?? {})
    const [busy, old] = ['busy', 'old'].map((kind) =>
      stored.find(({ record }) => record.prompt === `Hourly and ${kind}.`),
    )
    return { created, afterTerm, afterKill, firstMissedAt, busy, old }
  },
})
