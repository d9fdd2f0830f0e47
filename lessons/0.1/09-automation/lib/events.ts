// Reads the text out of session events, on DSH 0.1 and 0.2 alike. It is finished.
import type { SessionEvent } from 'dsh-kit'

interface Block {
  type: string
  text?: string
  content?: Block[]
}

/** The text of a `user/message`, an `assistant/message` or a `tool/result`. */
export function textOf({ data }: SessionEvent): string {
  return joined((data.message ?? data).content)
}

/** DSH 0.1 nests a tool's result one block deeper than 0.2 does. */
function joined(blocks: Block[] = []): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : joined(block.content))).join('')
}
