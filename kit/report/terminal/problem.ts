import type { Check, Result } from '../results.ts'
import { clip, hanging, indent, oneLine, printable } from '../../../files/text.ts'
import type { Problem } from '../verdict.ts'
import { borrowedInFull, observedText } from '../wording.ts'
import { renderTimeline } from './timeline.ts'

const LONGEST_VALUE = 4000
const TRANSCRIPT_ENTRIES = 12

/** Everything needed to act on a problem, as plain text. JUnit and annotations carry the same text. */
export function describeProblem({ result, causes }: Problem): string {
  const why = causes.map((cause) => field('why', cause))
  if (result === undefined) return why.join('\n')
  return [
    field('claim', result.claim),
    field('at', result.place),
    field('ran on', result.borrowed && borrowedInFull(result.borrowed)),
    ...why,
    field('control', result.control === 'missed' ? result.controlNote : undefined),
    ...result.evidence.filter(({ ok }) => !ok).map(describeCheck),
    field('error', result.error),
    transcript(result),
    // Never clipped: half a command is of no use.
    result.rerun ? hanging('rerun:   ', result.rerun) : '',
  ]
    .filter(Boolean)
    .join('\n')
}

function field(label: string, value: string | undefined): string {
  return value ? hanging(`${label}:`.padEnd(9), clip(value.trimEnd(), LONGEST_VALUE)) : ''
}

function describeCheck(check: Check): string {
  const { name, place, expected, diff } = check
  const lines = [
    hanging('expected: ', clip(expected, LONGEST_VALUE)),
    hanging('observed: ', clip(observedText(check), LONGEST_VALUE)),
    ...(diff ? [printable(clip(diff.trimEnd(), LONGEST_VALUE))] : []),
  ]
  return `check:   ${oneLine(place ? `${name} (${place})` : name)}\n${indent(lines.join('\n'))}`
}

function transcript({ status, timeline = [] }: Result): string {
  if (status !== 'fail' || timeline.length === 0) return ''
  return `transcript:\n${indent(renderTimeline(timeline, TRANSCRIPT_ENTRIES))}`
}
