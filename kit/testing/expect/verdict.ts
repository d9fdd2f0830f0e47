import type { DataPath } from '../../../files/yaml-file.ts'
import type { Check } from '../../report/results.ts'
import { redact } from '../../secrets/redact.ts'
import { show } from '../checks.ts'
import { describeText, diffOf, type ExpectedText, rulesOf, textHolds } from './text.ts'

/** A check that knows which expectation it came from, but not yet where that stands. */
export interface Verdict extends Omit<Check, 'name' | 'place'> {
  at: DataPath
}

const PASSED_CHARACTERS = 200

export function verdict(at: DataPath, ok: boolean, expected: string, observed: string, diff?: string): Verdict {
  const safe = redact(observed)
  // A thousand passes need not each keep a system prompt.
  const kept = ok && safe.length > PASSED_CHARACTERS ? `${safe.slice(0, PASSED_CHARACTERS).toWellFormed()}…` : safe
  return { at, ok, expected: redact(expected), observed: kept, ...(diff && { diff }) }
}

/** `observed` is `undefined` where there was no text at all; `absence` then says so. */
export function textVerdict(at: DataPath, expected: ExpectedText, observed: string | undefined, absence = ''): Verdict {
  if (observed === undefined) return verdict(at, false, describeText(expected), absence)
  const ok = textHolds(expected, observed)
  const { equals, contains } = rulesOf(expected)
  const wanted = equals ?? (typeof contains === 'string' && !observed.includes(contains) ? contains : undefined)
  const diff = ok || wanted === undefined ? undefined : diffOf(wanted, observed)
  return verdict(at, ok, describeText(expected), show(observed), diff)
}

export function dataVerdict(at: DataPath, expected: unknown, observed: unknown): Verdict {
  const ok = dataHolds(expected, observed)
  const asLines = (value: unknown): string => JSON.stringify(value, null, 2) ?? 'nothing'
  return verdict(at, ok, show(expected), show(observed), ok ? undefined : diffOf(asLines(expected), asLines(observed)))
}

const RULE_KEYS = new Set(['equals', 'contains', 'notContains', 'regex', 'matches'])

/** A mapping may have more keys than expected, a list no more items. Text inside takes the usual rules. */
function dataHolds(expected: unknown, observed: unknown): boolean {
  if (typeof observed === 'string') {
    if (typeof expected !== 'object') return String(expected) === observed
    const keys = Object.keys(expected ?? {})
    return keys.length > 0 && keys.every((key) => RULE_KEYS.has(key)) && textHolds(expected as ExpectedText, observed)
  }
  if (typeof expected !== 'object' || typeof observed !== 'object' || !expected || !observed)
    return expected === observed
  if (Array.isArray(expected) !== Array.isArray(observed)) return false
  if (Array.isArray(expected) && expected.length !== (observed as unknown[]).length) return false
  return Object.entries(expected).every(([key, value]) => dataHolds(value, Reflect.get(observed, key)))
}
