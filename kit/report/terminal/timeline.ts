import { redact } from '../../secrets/redact.ts'
import type { TimelineEntry } from '../results.ts'
import { clip, duration, oneLine } from '../../../files/text.ts'

const LONGEST_ENTRY = 200

/** A turn as plain text, one line to an entry. Past `most` entries, the middle is left out. */
export function renderTimeline(entries: readonly TimelineEntry[], most = Infinity): string {
  if (entries.length <= most) return entries.map(renderEntry).join('\n')
  const half = Math.floor(most / 2)
  const gap = `${'…'.padStart(7)}  ${entries.length - 2 * half} more entries`
  return [...entries.slice(0, half).map(renderEntry), gap, ...entries.slice(-half).map(renderEntry)].join('\n')
}

function renderEntry({ ms, kind, text }: TimelineEntry): string {
  return `${duration(ms).padStart(7)}  ${kind.padEnd(9)}  ${oneLine(clip(redact(text), LONGEST_ENTRY))}`.trimEnd()
}
