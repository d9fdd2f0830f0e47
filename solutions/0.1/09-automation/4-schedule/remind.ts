// Usage: node remind.ts
// Takes two reminders through their life: one that repeats, and one that is due in a few seconds.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { textOf } from '../lib/events.ts'
import { startWeb } from '../lib/web.ts'
import { waitFor } from './wait.ts'

interface Task {
  id: string
  kind: 'after' | 'at' | 'every'
  prompt: string
}

const patch = join(import.meta.dirname, 'schedule.patch.yml')
const session = `reminders-${randomUUID()}`

let web = await startWeb(patch)
try {
  await web.ask(session, 'Set my reminders.')

  await web.stop()
  web = await startWeb(patch)

  const [listed = '[]'] = await web.ask(session, 'List my reminders.')
  const tasks: Task[] = JSON.parse(listed)
  for (const { id, kind, prompt } of tasks) console.log(`found: ${id} (${kind}) ${prompt}`)

  console.log(`fired: ${await waitFor(deliveredReminder, 30_000)}`)

  for (const { id } of tasks.filter(({ kind }) => kind === 'every')) {
    console.log(`deleted: ${await web.ask(session, `Delete ${id}.`)}`)
  }
} finally {
  await web.stop()
}

/** The text of the reminder that has reached the session, if one has. */
async function deliveredReminder(): Promise<string | undefined> {
  const messages = (await web.history(session)).filter(({ type }) => type === 'user/message')
  return messages.map(textOf).find((text) => text.startsWith('[SCHEDULE REMINDER'))
}
