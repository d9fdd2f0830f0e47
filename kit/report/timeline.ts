import { resultOf, type SessionEvent, textOf } from '../harness/session/events.ts'
import { redact } from '../secrets/redact.ts'
import { abridged } from './abridge.ts'
import type { TimelineEntry } from './results.ts'

const ENTRY_CHARACTERS = 2000
const ENTRIES = 400

/** Bookkeeping that would bury the story of a turn. */
const NOISE = /^(?:assistant\/chunk|step\/|turn\/start|request\/|agent\/inbox|session\/|sandbox\/mode|approval\/policy)/

/** The events of a turn as a person would follow them. */
export function timelineOf(events: readonly SessionEvent[]): TimelineEntry[] {
  const start = events[0]?.time ?? 0
  const entries = events
    .flatMap((event) => entriesOf(event).map(([kind, text, more]) => ({ ms: event.time - start, kind, text, ...more })))
    .filter(({ text }) => text !== '')
  return abridged(entries, ENTRIES).map((entry) => ({ ...entry, text: shorten(entry.text) }))
}

function entriesOf(event: SessionEvent): [TimelineEntry['kind'], string, { failed: boolean }?][] {
  const { type, data } = event
  switch (type) {
    case 'user/message':
      return [
        data.source?.kind === 'user'
          ? ['user', textOf(data.content)]
          : ['event', `${data.source?.plugin ?? data.source?.kind}: ${textOf(data.content)}`],
      ]
    case 'assistant/message':
      return [
        ['reasoning', textOf(data.message.content, 'reasoning')],
        ['assistant', textOf(data.message.content)],
      ]
    case 'tool/call':
      return [['call', `${data.name} ${data.arguments}`]]
    case 'tool/result':
      return [['result', resultOf(event).result || '(empty)', { failed: resultOf(event).error }]]
    case 'turn/end':
      return [
        ['end', [data.reason.kind, data.reason.error?.code, data.reason.error?.message].filter(Boolean).join(': ')],
      ]
    default:
      return NOISE.test(type) ? [] : [['event', `${type} ${JSON.stringify(data)}`]]
  }
}

function shorten(text: string): string {
  // Redaction comes first, since half a secret would no longer be recognised.
  const safe = redact(text)
  return safe.length > ENTRY_CHARACTERS ? `${safe.slice(0, ENTRY_CHARACTERS).toWellFormed()}…` : safe
}
