import { counted } from '../../files/text.ts'
import type { TimelineEntry } from './results.ts'

/** Neighbouring entries of a turn, all shown or all left out. */
export interface Stretch {
  isShown: boolean
  entries: TimelineEntry[]
}

/** Older results have no `failed`, so there DSH's wording decides. */
export function hasFailed({ kind, text, failed }: TimelineEntry): boolean {
  return failed ?? ((kind === 'result' || kind === 'end') && /^error\b/i.test(text))
}

/** Picks about `most` entries to show: the failed results with their calls, then both ends of the turn. */
export function stretchesOf(entries: readonly TimelineEntry[], most: number): Stretch[] {
  const shown = new Set(
    failuresIn(entries)
      .slice(0, most / 2)
      .flat(),
  )
  const half = Math.max(1, Math.floor((most - shown.size / 2) / 2))
  const stretches: Stretch[] = []
  for (const [at, entry] of entries.entries()) {
    const isAtAnEnd = at < half || at >= entries.length - half
    const isShown = entries.length <= most || isAtAnEnd || shown.has(entry) || entry.leftOut !== undefined
    const last = stretches.at(-1)
    if (last?.isShown === isShown) last.entries.push(entry)
    else stretches.push({ isShown, entries: [entry] })
  }
  return stretches
}

/** As `stretchesOf`, with one entry in the place of each stretch that is left out. */
export function abridged(entries: readonly TimelineEntry[], most: number): TimelineEntry[] {
  return stretchesOf(entries, most).flatMap(({ isShown, entries: members }) =>
    isShown
      ? members
      : { ms: members[0]?.ms ?? 0, kind: 'event', text: `${contentsOf(members)} left out`, leftOut: members.length },
  )
}

/** Such as `86 entries (43 calls, 2 failed)`. */
export function contentsOf(entries: TimelineEntry[]): string {
  const calls = entries.filter(({ kind }) => kind === 'call').length
  const failed = entries.filter(hasFailed).length
  const parts = [calls > 0 && counted(calls, 'call'), failed > 0 && `${failed} failed`].filter(Boolean).join(', ')
  return `${entries.length} ${entries.length === 1 ? 'entry' : 'entries'}${parts && ` (${parts})`}`
}

/** DSH logs results in the order of their calls, also of calls that ran side by side. */
function failuresIn(entries: readonly TimelineEntry[]): TimelineEntry[][] {
  let unanswered: TimelineEntry[] = []
  return entries.flatMap((entry) => {
    if (entry.kind === 'user' || entry.leftOut) unanswered = []
    if (entry.kind === 'call') unanswered.push(entry)
    const call = entry.kind === 'result' ? unanswered.splice(0, 1) : []
    return hasFailed(entry) ? [[...call, entry]] : []
  })
}
