import type { Dsh } from '../../../kit/testing/dsh.ts'
import type { Child } from '../../../kit/process/child.ts'
import { finalText, ofType, textOf } from '../../../kit/harness/session/events.ts'

/** A reminder as a session's log has it. */
export interface Reminder {
  sessionId: string
  /** The task's prompt, or the whole message if it names none. */
  prompt: string
  source: string
  time: number
  /** Why the turn that it opened ended; `undefined` while that runs. */
  end: string | undefined
  answer: string
}

export function isReminder(text: string): boolean {
  return text.startsWith('[SCHEDULE REMINDER')
}

/** The reminders of every stored session, oldest first. */
export function storedReminders(dsh: Dsh): Reminder[] {
  const reminders = dsh.sessions().flatMap(({ header, events }) =>
    ofType(events, 'user/message').flatMap(({ seq, time, data }) => {
      const text = textOf(data.content)
      if (!isReminder(text)) return []
      const end = ofType(events, 'turn/end').find((event) => event.seq > seq)
      const quoted = /^reminder_prompt_json: (".*")$/m.exec(text)?.[1]
      const answer = finalText(events.filter((event) => event.seq > seq && event.seq < (end?.seq ?? 0)))
      const prompt: string = quoted ? JSON.parse(quoted) : text
      return { sessionId: header.id, prompt, source: data.source?.kind, time, end: end?.data.reason.kind, answer }
    }),
  )
  return reminders.toSorted((a, b) => a.time - b.time)
}

/** More than any scene sets: tasks that fire without end would keep the fence waiting for ever. */
const RUNAWAY = 5

/**
 * Waits until the fence has fired and every reminder so far has had its turn, and gives them all.
 * The fence is the task that is due last, so one that is missing by then has not merely been slow.
 */
export function remindersByFence(dsh: Dsh, process: Child, fence: Record<string, unknown>): Promise<Reminder[]> {
  if (fence.id === undefined) throw new Error(`The task was not created: ${JSON.stringify(fence)}`)
  return process.until('the last reminder and its turn', () => {
    // The journal is cheaper to poll than the logs.
    if (!dsh.model.requests.some(({ user }) => isReminder(user))) return false
    const reminders = storedReminders(dsh)
    const isFenced = reminders.some(({ prompt }) => prompt.includes(String(fence.prompt)))
    return (reminders.length > RUNAWAY || (isFenced && reminders.every(({ end }) => end))) && reminders
  })
}
