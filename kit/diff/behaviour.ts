// How the results of the same contracts, scenarios or checks differ between two runtimes.
import { byCodeUnit, clip } from '../../files/text.ts'
import type { Check, Result } from '../report/results.ts'
import { borrowedBriefly, observedText } from '../report/wording.ts'

export interface Side {
  status: Result['status']
  claim: string
  /** It holds, and hurts. */
  hazard: boolean
  advice?: string
  /** Why it is no pass. */
  why?: string
  /** What ran, if not DSH as shipped. */
  via?: string
}

export interface Shift {
  id: string
  kind: 'stopped' | 'started' | 'hazard-came' | 'hazard-went' | 'claim' | 'via' | 'observed'
  was: Side
  now: Side
  values: { check: string; was: string; now: string }[]
}

/** A longer value is a text that was searched, not one that was asked for. */
const LONGEST_OBSERVED = 160
const LONGEST_REASON = 600

/** With `stableOnly`, nothing is used that could differ between machines. */
export function compareResults(before: Result[], after: Result[], { stableOnly = false } = {}): Shift[] {
  const earlier = new Map(before.map((result) => [result.id, result]))
  return after
    .flatMap((result) => shiftOf(earlier.get(result.id), result, stableOnly) ?? [])
    .toSorted((a, b) => byCodeUnit(a.id, b.id))
}

function shiftOf(before: Result | undefined, after: Result, stableOnly: boolean): Shift | undefined {
  if (!before) return undefined
  const [was, now] = [sideOf(before), sideOf(after)]
  const shift = (kind: Shift['kind'], values: Shift['values'] = []): Shift => ({ id: after.id, kind, was, now, values })
  const bothHold = was.status === 'pass' && now.status === 'pass'
  const values = bothHold ? changed(before, after, ({ expected }) => expected) : []
  // A hazard of a feature that is new, or gone, is told with that feature.
  if (was.hazard !== now.hazard && now.status === 'pass' && was.status !== 'unsupported')
    return shift(now.hazard ? 'hazard-came' : 'hazard-went', values)
  if (was.status !== now.status) return shift(now.status === 'pass' ? 'started' : 'stopped')
  if (bothHold && (was.claim !== now.claim || values.length > 0)) return shift('claim', values)
  if (bothHold && before.via !== after.via) return shift('via')
  const observed = stableOnly ? [] : changed(before, after, comparable)
  return observed.length > 0 ? shift('observed', observed) : undefined
}

export function sideOf(result: Result): Side {
  const { status, claim, advice, via, borrowed } = result
  const hazard = result.hazard && status === 'pass'
  const label = borrowed
    ? borrowedBriefly(borrowed)
    : via === 'native'
      ? undefined
      : via === 'kit'
        ? "the kit's stand-in"
        : 'an add-on'
  return { status, claim, hazard, advice: hazard ? advice : undefined, why: whyOf(result), via: label }
}

function whyOf({ status, evidence, error, reason }: Result): string | undefined {
  if (status === 'pass') return undefined
  const failed = evidence.filter(({ ok }) => !ok).slice(0, 3)
  const told = failed.map((check) =>
    check.findings?.length
      ? observedText(check)
      : `${check.name}: expected ${check.expected}, observed ${check.observed}`,
  )
  return [...told, ...(error ? [error] : [])].map((text) => clip(text, LONGEST_REASON)).join('\n') || reason
}

function changed(before: Result, after: Result, valueOf: (check: Check) => string | undefined): Shift['values'] {
  const [had, has] = [before, after].map(({ evidence }) => Map.groupBy(evidence, ({ name }) => name))
  return [...(has ?? [])].flatMap(([check, checks]) => {
    const sides = [had?.get(check) ?? [], checks].map((some) => some.map(valueOf))
    if (sides.some((values) => values.length === 0 || values.includes(undefined))) return []
    const [was = '', now = ''] = sides.map((values) => values.join(', '))
    return was === now ? [] : { check, was, now }
  })
}

/** An observed value without what differs from run to run: paths, ids, and numbers such as ports and times. */
function comparable({ expected, observed }: Check): string | undefined {
  if (expected.startsWith('lacks ')) return undefined
  const masked = observed
    .replace(/(?:\b\w+:\/\/|(?<![\w/])\/|\b[A-Z]:\\)[^\s"']+|[\w-]*dsh-kit-[\w-]+/g, '<path>')
    .replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z\d])[\da-f]{6,}(?![a-z\d])/gi, '<id>')
    .replace(/\d+(?:\.\d+)?/g, '<n>')
  return masked.length <= LONGEST_OBSERVED ? masked : undefined
}
