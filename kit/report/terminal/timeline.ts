import { redact } from '../../secrets/redact.ts'
import { abridged } from '../abridge.ts'
import type { TimelineEntry } from '../results.ts'
import { clip, duration, oneLine } from '../../../files/text.ts'

const LONGEST_ENTRY = 200

/** A turn as plain text, one line to an entry. Past `most` entries, only its ends and its failed calls are shown. */
export function renderTimeline(entries: readonly TimelineEntry[], most = Infinity): string {
  return abridged(entries, most).map(renderEntry).join('\n')
}

function renderEntry({ ms, kind, text, leftOut }: TimelineEntry): string {
  const line = oneLine(clip(redact(text), LONGEST_ENTRY))
  return leftOut ? `${'…'.padStart(7)}  ${line}` : `${duration(ms).padStart(7)}  ${kind.padEnd(9)}  ${line}`.trimEnd()
}
