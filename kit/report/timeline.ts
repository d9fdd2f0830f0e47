import type { SessionEvent } from '../harness/session/events.ts'
import { storyOf } from '../harness/session/story.ts'
import { redact } from '../secrets/redact.ts'
import { abridged } from './abridge.ts'
import type { TimelineEntry } from './results.ts'

const ENTRY_CHARACTERS = 2000
const ENTRIES = 400

/** The events of a turn as a person would follow them. */
export function timelineOf(events: readonly SessionEvent[]): TimelineEntry[] {
  const start = events[0]?.time ?? 0
  const entries = storyOf(events).map(({ time, kind, text, ...more }): TimelineEntry => {
    return {
      ms: time - start,
      kind: kind === 'command' ? 'user' : kind,
      text,
      ...('failed' in more && { failed: more.failed }),
    }
  })
  return abridged(entries, ENTRIES).map((entry) => ({ ...entry, text: shorten(entry.text) }))
}

function shorten(text: string): string {
  // Redaction comes first, since half a secret would no longer be recognised.
  const safe = redact(text)
  return safe.length > ENTRY_CHARACTERS ? `${safe.slice(0, ENTRY_CHARACTERS).toWellFormed()}…` : safe
}
