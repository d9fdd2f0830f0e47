import { inspect } from 'node:util'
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

/** A number or boolean of a file whose text is not how it prints, such as `1.10` or `007`. */
export class Typed {
  readonly value: unknown
  readonly text: string

  constructor(value: unknown, text: string) {
    this.value = value
    this.text = text
  }

  toJSON(): unknown {
    return this.text
  }

  [inspect.custom](): string {
    return this.text
  }
}

/** A mapping may have more keys than expected, unless it is empty; a list no more items. Text inside takes the usual rules. */
function dataHolds(expected: unknown, observed: unknown): boolean {
  if (expected instanceof Typed)
    return typeof observed === 'string' ? expected.text === observed : expected.value === observed
  if (typeof observed === 'string') {
    if (typeof expected !== 'object') return String(expected) === observed
    const rules = textRulesIn(expected ?? {})
    return rules !== undefined && textHolds(rules, observed)
  }
  if (typeof expected !== 'object' || typeof observed !== 'object' || !expected || !observed)
    return expected === observed
  if (Array.isArray(expected) !== Array.isArray(observed)) return false
  const [wanted, found] = [Object.entries(expected), Object.keys(observed)]
  if ((Array.isArray(expected) || wanted.length === 0) && wanted.length !== found.length) return false
  return wanted.every(([key, value]) => dataHolds(value, Reflect.get(observed, key)))
}

/** Nothing, unless each key is a rule that asks for something. */
function textRulesIn(expected: object): ExpectedText | undefined {
  const asText = (value: unknown): unknown =>
    value instanceof Typed
      ? value.text
      : typeof value === 'number' || typeof value === 'boolean'
        ? String(value)
        : value
  const rules = Object.entries(expected).map(([key, value]) => [key, [value].flat().map(asText)] as const)
  const asks = ([key, parts]: (typeof rules)[number]): boolean =>
    RULE_KEYS.has(key) &&
    (key.endsWith('ontains') ? parts.length > 0 : parts.length === 1) &&
    parts.every((part) => typeof part === 'string' && (part !== '' || key === 'equals'))
  if (rules.length === 0 || !rules.every(asks)) return undefined
  return Object.fromEntries(rules.map(([key, parts]) => [key, key.endsWith('ontains') ? parts : parts[0]]))
}
