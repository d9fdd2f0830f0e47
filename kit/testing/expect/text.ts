import { createPatch } from 'diff/lib/patch/create.js'
import { isFoundWithin, PATTERN_DEADLINE_MS, regExpOf } from '../../../mock-llm/script/patterns.ts'
import { redact } from '../../secrets/redact.ts'
import { show } from '../checks.ts'
import { defaults } from '../../process/defaults.ts'

export interface TextRules {
  equals?: string
  contains?: string | string[]
  notContains?: string | string[]
  regex?: string
  matches?: string
}

/** A plain string is the whole text. */
export type ExpectedText = string | RegExp | TextRules

const DIFF_DEADLINE_MS = 2000

export function expressionOf(source: string | RegExp): RegExp {
  return regExpOf(source) ?? new RegExp(source)
}

export function isFound(pattern: RegExp, text: string): boolean {
  return isFoundWithin(Math.ceil(Math.min(defaults().timeoutMs, PATTERN_DEADLINE_MS)), pattern, text)
}

/** Text in the form `/source/flags` that has a flag or a sign which no path has. */
export function likelyPattern(text: string): RegExp | undefined {
  if (!/^\/.+\/[imsu]+$|^\/.*(?:\\[bdswBDSW.]|[|^$]|\.[*+]|\[.+\]).*\/g?$/s.test(text)) return undefined
  try {
    return regExpOf(text)
  } catch {
    return undefined
  }
}

/** Without the curly quotes that a word processor puts around text, and that YAML keeps. */
export function unquoted(text: string): string {
  return text.replace(/^[“‘„](.+)[”’“]$/s, '$1')
}

export function rulesOf(expected: ExpectedText): TextRules {
  if (typeof expected === 'string') return { equals: expected }
  return expected instanceof RegExp ? { regex: String(expressionOf(expected)) } : expected
}

export function listOf(value: string | string[] | undefined): string[] {
  return [value ?? []].flat()
}

/** Each rule must hold for one of the `texts`, and `notContains` for all. With no text at all, nothing holds. */
export function textHolds(expected: ExpectedText, ...texts: string[]): boolean {
  const { equals, contains, notContains, regex, matches } = rulesOf(expected)
  const occurs = (part: string): boolean => texts.some((text) => text.includes(part))
  // Nobody means such a text letter for letter, and read so it would never be found.
  const occursAsPattern = (part: string): boolean => {
    const pattern = likelyPattern(part)
    return pattern !== undefined && texts.some((text) => isFound(pattern, text))
  }
  const expressions = [...listOf(regex), ...listOf(matches)].map(expressionOf)
  return (
    texts.length > 0 &&
    (equals === undefined || texts.includes(equals)) &&
    listOf(contains).every(occurs) &&
    !listOf(notContains).some((part) => occurs(part) || occursAsPattern(part)) &&
    expressions.every((expression) => texts.some((text) => isFound(expression, text)))
  )
}

export function describeText(expected: ExpectedText): string {
  const { equals, contains, notContains, regex, matches } = rulesOf(expected)
  return [
    ...listOf(equals).map(show),
    ...listOf(contains).map((part) => `contains ${show(part)}`),
    ...listOf(notContains).map((part) => `does not contain ${show(part)}`),
    ...[...listOf(regex), ...listOf(matches)].map((source) => `matches ${expressionOf(source)}`),
  ].join(', and ')
}

/** Changed lines with their context, `-` for what was expected and `+` for what was observed. */
export function diffOf(expected: string, observed: string): string | undefined {
  const [before = '', after = ''] = [expected, observed].map((text) => `${redact(text)}\n`)
  const patch = createPatch('', before, after, '', '', { context: 2, timeout: DIFF_DEADLINE_MS })
  const hunks = patch?.split(/^@@.*\n/m).slice(1) ?? []
  return hunks.length > 0 ? `--- expected\n+++ observed\n${hunks.join(' …\n')}` : undefined
}
