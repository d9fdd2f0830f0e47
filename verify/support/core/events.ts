import type { Run, SessionEvent } from 'dsh-kit'

export function ofType(events: readonly SessionEvent[], type: string): SessionEvent[] {
  return events.filter((event) => event.type === type)
}

/** The text blocks of a message's content, joined. */
export function textOf(content: { type: string; text?: string }[] = []): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('')
}

/** Why each turn ended. */
export function endings({ events }: Run): string[] {
  return events.flatMap(({ type, data }) => (type === 'turn/end' ? data.reason.kind : []))
}
