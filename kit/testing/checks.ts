import { inspect, isDeepStrictEqual } from 'node:util'
import type { Check } from '../report/results.ts'
import { redact } from '../secrets/redact.ts'

const SHOWN_CHARACTERS = 1500

/**
 * One named check. None of these throws: each records its outcome and returns it, so one run shows every failure.
 * Where the expected value differs from run to run, as an id does, give `words` to report in its place.
 */
export interface Assertions {
  equal(observed: unknown, expected: unknown, words?: string): boolean
  matches(observed: string | undefined, pattern: RegExp): boolean
  includes<Part>(observed: string | readonly Part[] | undefined, part: Part, words?: string): boolean
  /** Fails on `undefined` too: what was never observed proves no absence. */
  excludes<Part>(observed: string | readonly Part[] | undefined, part: Part, words?: string): boolean
  /** For anything else: `words` say what was expected, and `observed` what was found. */
  holds(condition: boolean, words: string, observed: unknown): boolean
}

export type Checker = (name: string) => Assertions

/** A `check` function, and the list that it fills. */
export function collectChecks(): { check: Checker; checks: Check[] } {
  const checks: Check[] = []
  const check: Checker = (name) => {
    const holds: Assertions['holds'] = (ok, expected, observed) => {
      checks.push({ name, ok, expected, observed: show(observed) })
      return ok
    }
    const has = (whole: string | readonly unknown[], part: unknown): boolean =>
      typeof whole === 'string'
        ? typeof part === 'string' && whole.includes(part)
        : whole.some((item) => isDeepStrictEqual(item, part))
    return {
      holds,
      equal(observed, expected, words) {
        const ok = isDeepStrictEqual(observed, expected)
        if (!ok || words !== undefined) return holds(ok, words ?? show(expected), observed)
        // The two are equal, and only the expected one has its keys in the same order on every run.
        checks.push({ name, ok, expected: show(expected), observed: show(expected), stable: true })
        return ok
      },
      matches: (observed, pattern) =>
        holds(observed !== undefined && observed.search(pattern) !== -1, `matches ${pattern}`, observed),
      includes: (observed, part, words = show(part)) =>
        holds(observed !== undefined && has(observed, part), `has ${words}`, observed),
      excludes: (observed, part, words = show(part)) =>
        holds(observed !== undefined && !has(observed, part), `lacks ${words}`, observed),
    }
  }
  return { check, checks }
}

/** A value on one line, redacted, and short enough to read. */
export function show(value: unknown): string {
  const options = { depth: 8, breakLength: Infinity, compact: true, maxStringLength: null }
  const text = redact(typeof value === 'string' ? JSON.stringify(value) : inspect(value, options))
  if (text.length <= SHOWN_CHARACTERS) return text
  return `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}… (${text.length} characters)`
}
