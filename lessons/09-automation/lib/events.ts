// Reads the text out of session events. It is finished.
import type { SessionEvent } from 'dsh-kit'

/** The text of a `user/message`, an `assistant/message` or a `tool/result`. */
export function textOf({ data }: SessionEvent): string {
  const blocks: { type: string; text?: string }[] = (data.message ?? data).content
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')
}
