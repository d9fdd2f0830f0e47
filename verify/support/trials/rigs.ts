import type { Run } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { notesOf } from '../core/notes.ts'
import { historyText } from '../core/sessions.ts'
import type { Desk } from './desk.ts'

/** Runs a rig in the desk's session, and gives its value. */
export async function rig<Value = unknown>(desk: Desk, line: string): Promise<Value> {
  const { command } = await desk.command(line)
  if (command?.outcome !== 'success') throw new Error(`${line} failed: ${command?.text}`)
  return JSON.parse(command.text)
}

/** Gives the model these replies, and `Done.` for every request after them. */
export function script({ dsh }: Desk, replies: Reply[]): void {
  const left = [...replies]
  dsh.model.script((request) => {
    const reply = left.shift() ?? 'Done.'
    return typeof reply === 'function' ? reply(request) : reply
  })
}

/** Runs a task with these replies, until the agent is idle. */
export function play(desk: Desk, replies: Reply[] = [], task = 'Go.'): Promise<Run> {
  script(desk, replies)
  return desk.warm.run(task, { sessionId: desk.sessionId, cwd: desk.name })
}

/** Closes the desk's session, and opens it again from its log. */
export async function reopen({ warm, sessionId }: Desk): Promise<void> {
  await warm.release(sessionId)
  await warm.resume(sessionId)
}

/** What plugins have noted under the id of the desk's session. */
export function noted<Value = unknown>({ dsh, sessionId }: Desk): Value[] {
  return notesOf(dsh)<Value>(sessionId)
}

/** For each request, the words of its history that are marked as `@@word`. */
export function marks({ requests }: Run): string[] {
  return requests.map(
    (request) =>
      historyText(request)
        ?.match(/(?<=@@)\w+/g)
        ?.join(' ') ?? '',
  )
}

/** Why each turn ended. */
export function endings({ events }: Run): string[] {
  return events.flatMap(({ type, data }) => (type === 'turn/end' ? data.reason.kind : []))
}
