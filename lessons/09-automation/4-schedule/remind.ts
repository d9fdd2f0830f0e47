// Usage: node remind.ts
// Takes two reminders through their life: one that repeats, and one that is due in a few seconds.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { startWeb } from '../lib/web.ts'
import { waitFor } from './wait.ts'

interface Task {
  id: string
  kind: 'after' | 'at' | 'every' | 'daily' | 'weekly' | 'cron'
  prompt: string
}

const patch = join(import.meta.dirname, 'schedule.patch.yml')
const sessionId = `reminders-${randomUUID()}`

// oxlint-disable-next-line prefer-const -- TODO 3 assigns it
let web = await startWeb(patch)
try {
  await web.ask(sessionId, 'Set my reminders.')

  // TODO 3: stop DSH, and start it again.

  const tasks = await web.api<Task[]>('schedule/catalog', { args: {} })
  for (const { kind, prompt } of tasks) console.log(`found: (${kind}) ${prompt}`)

  for (const { id } of tasks.filter(({ kind }) => kind === 'after')) {
    console.log(`fired: ${await waitFor(() => deliveredPrompt(id), 30_000)}`)
  }

  // TODO 5: delete each task of the kind "every", and print "deleted: " and the host's answer as JSON.
} finally {
  await web.stop()
}

/** Asks the host about this session's tasks. No model is involved. */
function schedule<Value>(method: 'list' | 'history' | 'delete', request: object = {}): Promise<Value> {
  return web.api(`schedule/${method}`, { args: { request: { sessionId, ...request } } })
}

/** The prompt of the task's latest delivery, if it has had one. */
async function deliveredPrompt(id: string): Promise<string | undefined> {
  // TODO 4: ask for the task's history. Give undefined while it has no record.
  return 'not looked for yet'
}
