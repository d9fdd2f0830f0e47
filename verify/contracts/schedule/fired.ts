import { defineScene } from 'dsh-kit'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { DAY_SECONDS, Planner, type Tools, withSchedules } from './planner.ts'
import { remindersByFence } from './reminders.ts'

export const PROMPT = 'Say "tea".\nThen rest.'

const service = (tools: Tools, method: string, ...args: unknown[]): Promise<JsonObject> =>
  tools.call('call_service', { method, args: JSON.stringify(args) })

/** On a busy machine the time may have passed when the call arrives. It is then set again, further ahead. */
async function dailySoon(tools: Tools, aheadMs = 1000): Promise<JsonObject> {
  const due = new Date(Date.now() + aheadMs).toISOString()
  const task = await tools.create('Daily.', { daily: { time: due.slice(11, -1), time_zone: 'UTC' } })
  if (task.id === undefined || task.scheduledAt === due || aheadMs > 10_000) return task
  await tools.remove(task.id)
  return dailySoon(tools, aheadMs * 4)
}

/** Sets a task and deletes it. If it may have been due by then, it says nothing, and another is set further ahead. */
async function setAndDrop(tools: Tools, deletes: boolean, seconds = 1): Promise<JsonObject[]> {
  const askedAt = Date.now()
  const task = await tools.create(`Dropped after ${seconds}.`, { after_seconds: seconds })
  if (deletes) await tools.remove(task.id)
  const isInTime = !deletes || Date.now() < askedAt + seconds * 1000
  return isInTime ? [task] : [task, ...(await setAndDrop(tools, deletes, seconds * 4))]
}

/** Whole seconds until all of these have been due. */
function secondsAfter(...tasks: JsonObject[]): number {
  const times = tasks.map(({ scheduledAt }) => Date.parse(scheduledAt) - Date.now()).filter((ms) => ms < 60_000)
  return Math.ceil(Math.max(1, ...times) / 1000)
}

/** Tasks fall due in one process: of a model and of a plugin, once and daily, and one that was deleted. */
export const fired = defineScene({
  setup: (line) => ({
    ...withSchedules(line),
    patches: [line.automation.schedulePatch, insert(pluginRow('schedule/service'))],
  }),
  given: {
    prompt: PROMPT,
    seconds: 1,
    copies: 1,
    deletes: true,
    repeats: true,
    pluginsSession: 'blank',
    erases: true,
    limits: { least: 1, most: 100, tooFew: 0, tooMany: 101 },
  },
  async play({ dsh, line, given }) {
    const planner = await Planner.start(dsh, line)
    await planner.api('session/create', { sessionId: 'blank', cwd: dsh.workspace.path })
    await planner.turn('idle', (tools) => tools.list())
    const daily = await planner.turn('repeater', async (tools) => {
      const request = { title: 'Plugin', prompt: 'From a plugin.', after_seconds: 1 }
      await service(tools, 'create', given.pluginsSession, request)
      return given.repeats ? dailySoon(tools) : tools.create('Daily.', { after_seconds: 1 })
    })
    const { task, later, dropped, fence } = await planner.turn('owner', async (tools) => {
      const tasks: JsonObject[] = []
      while (tasks.length < given.copies) tasks.push(await tools.create(given.prompt, { after_seconds: given.seconds }))
      const attempts = await setAndDrop(tools, given.deletes)
      return {
        task: tasks[0] as JsonObject,
        dropped: attempts,
        fence: await tools.create('Fence.', { after_seconds: secondsAfter(daily, ...attempts) }),
        later: await tools.create('Later.', { after_seconds: DAY_SECONDS }),
      }
    })
    const tooLate = dropped.slice(0, -1).map(({ prompt }) => prompt)
    const reminders = (await remindersByFence(dsh, planner.driver, fence)).filter(
      ({ prompt }) => !tooLate.includes(prompt),
    )

    const own = { sessionId: 'owner', id: task.id }
    const pages: Record<string, JsonObject> = {}
    for (const [name, limit] of Object.entries(given.limits))
      pages[name] = await planner.api('schedule/history', { ...own, limit })
    const web = {
      pages,
      strangers: await planner.api('schedule/history', { ...own, sessionId: 'idle', limit: 1 }),
      listed: await planner.api('schedule/list', { sessionId: 'owner' }),
      catalog: await planner.api('schedule/catalog'),
      created: await planner.api('schedule/create', { sessionId: 'owner', title: 'A', prompt: 'A', after_seconds: 9 }),
      deleted: given.erases ? await planner.api('schedule/delete', { sessionId: 'owner', id: later.id }) : {},
    }
    const stored: JsonObject = JSON.parse(dsh.home.read('storages/schedule.json') ?? '{}').tables?.tasks ?? {}
    const dailyLeft = await planner.turn('repeater', (tools) => tools.list())
    const afterwards = await planner.turn('owner', async (tools) => {
      const left = await tools.list()
      const revival = await tools.call('schedule_update', { id: task.id, at: '2099-01-01T00:00:00Z' })
      const history = await service(tools, 'history', { ...own, limit: 10 })
      if (given.erases) await tools.remove(task.id)
      return { left, revival, history, erased: await service(tools, 'history', { ...own, limit: 10 }) }
    })
    return { task, later, daily, reminders, web, stored, dailyLeft, ...afterwards }
  },
})
