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

// oxlint-disable-next-line prefer-const -- TODO 3 assigns it
let web = await startWeb(patch)
try {
  await web.ask(session, 'Set my reminders.')

  // TODO 3: stop DSH, and start it again.

  const [listed = '[]'] = await web.ask(session, 'List my reminders.')
  const tasks: Task[] = JSON.parse(listed)
  for (const { id, kind, prompt } of tasks) console.log(`found: ${id} (${kind}) ${prompt}`)

  console.log(`fired: ${await waitFor(deliveredReminder, 30_000)}`)

  // TODO 5: for each task that repeats, ask `Delete ${id}.`, and print "deleted: " and the result.
} finally {
  await web.stop()
}

/** The text of the reminder that has reached the session, if one has. */
async function deliveredReminder(): Promise<string | undefined> {
  // TODO 4: in web.history(session), find the user/message whose text starts with "[SCHEDULE REMINDER".
  return 'not looked for yet'
}
