import type { Dsh } from 'dsh-kit'
import { finalText } from '../../support/automation/feed.ts'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { ofType, textOf } from '../../support/core/events.ts'

/** A reminder as a session's log has it. */
export interface Reminder {
  sessionId: string
  messageId: string
  /** The task's prompt, or the whole message if it names none. */
  prompt: string
  text: string
  source: string | undefined
  time: number
  /** Why the turn that it opened ended; `undefined` while that runs. */
  end: string | undefined
  answer: string
}

export function isReminder(text: string): boolean {
  return text.startsWith('[SCHEDULE REMINDER')
}

/** Repeating tasks that are due together share one message. */
function promptsIn(text: string): string[] {
  const [, single] = /^reminder_prompt_json: (".*")$/m.exec(text) ?? []
  const [, batch] = /^reminders_json: (\[.*\])$/m.exec(text) ?? []
  if (batch) return JSON.parse(batch).map((task: JsonObject) => task.reminder_prompt)
  return [single ? JSON.parse(single) : text]
}

/** The reminders of every stored session, oldest first. */
export function storedReminders(dsh: Dsh): Reminder[] {
  const reminders = dsh.sessions().flatMap(({ header, events }) =>
    ofType(events, 'user/message').flatMap(({ seq, time, data }) => {
      const text = textOf(data.content)
      if (!isReminder(text)) return []
      const end = ofType(events, 'turn/end').find((event) => event.seq > seq)
      const answer = finalText(events.filter((event) => event.seq > seq && event.seq < (end?.seq ?? 0)))
      const message = { sessionId: header.id, messageId: data.id, text, source: data.source?.kind, time }
      return promptsIn(text).map((prompt) => ({ ...message, prompt, end: end?.data.reason.kind, answer }))
    }),
  )
  return reminders.toSorted((a, b) => a.time - b.time)
}

/** More than any scene sets: tasks that fire without end would keep the fence waiting for ever. */
const RUNAWAY = 20

/** How long after its time a task that has not fired is taken never to fire. It is only waited out when one does not. */
const PATIENCE_MS = 20_000

/**
 * Waits until the fence has fired and every reminder so far has had its turn, and gives them all.
 * The fence is the task that is due last, so one that is missing by then has not merely been slow.
 */
export async function remindersByFence(
  dsh: Dsh,
  { process }: { process: ReturnType<Dsh['spawn']> },
  fence: JsonObject,
): Promise<Reminder[]> {
  const lastMoment = Math.max(Date.parse(fence.scheduledAt), Date.now()) + PATIENCE_MS
  await process.until('the last reminder and its turn', () => {
    // A fence that was refused has no time, and there is nothing to wait for.
    if (!(Date.now() < lastMoment)) return true
    // The journal is cheaper to poll than the logs.
    const asked = dsh.model.requests.filter(({ user }) => isReminder(user))
    if (asked.length > RUNAWAY) return true
    if (!asked.some(({ user }) => user.includes(fence.prompt))) return false
    const reminders = storedReminders(dsh)
    return reminders.some(({ prompt }) => prompt.includes(fence.prompt)) && reminders.every(({ end }) => end)
  })
  return storedReminders(dsh)
}
