import type { ModelMessage } from '../request.ts'
import { isNotice, isStoppedCall, isUsersOwn, unframed } from './dsh.ts'

export interface Tasks {
  /** The likeliest task. */
  user: string
  /** Newest first, each text of this turn that may be the user's: a plugin's added context looks just the same. */
  candidates: string[]
  /** In a turn that a notice opened, the task of the turn before: the work that the notice is about. */
  earlier?: string
}

/** Finds what the user asked in the newest turn, looking no further back than `floor`. */
export function tasksIn(messages: ModelMessage[], floor = 0): Tasks {
  const candidates: string[] = []
  let user = ''
  let settled = false
  let followsOwn = false
  for (let index = messages.length - 1; index >= floor; index--) {
    const message = messages[index] as ModelMessage
    const isOwn = isUsersOwn(message)
    const text = isOwn ? unframed(message.text) : ''
    if (isOwn) candidates.push(...(text === message.text ? [text] : [text, message.text]))
    // Within one step, the task is the text that DSH's own messages follow.
    if (isOwn && !settled && !followsOwn) user = text
    followsOwn = isOwn
    if (message.role === 'user' || candidates.length === 0) continue
    settled = true
    if (isStoppedCall(message) || (message.role === 'assistant' && !message.calls)) break
  }
  return { user, candidates, earlier: candidates.some(isNotice) ? lastPrompt(messages) : undefined }
}

function lastPrompt(messages: ModelMessage[]): string | undefined {
  const last = messages.findLastIndex((message) => isUsersOwn(message) && !isNotice(message.text))
  if (last < 0) return undefined
  const end = messages.findIndex(({ role }, index) => index > last && role !== 'user')
  const step = messages.slice(0, end < 0 ? undefined : end).filter(({ text }) => !isNotice(text))
  return tasksIn(step).user
}
