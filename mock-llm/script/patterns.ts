import { type Context, createContext, Script } from 'node:vm'
import type { Pattern } from './types.ts'

/** The regular expression that a pattern stands for, if any. Throws a `SyntaxError` for a broken one. */
export function regExpOf(pattern: Pattern): RegExp | undefined {
  const [, source, flags = ''] =
    pattern instanceof RegExp ? ['', pattern.source, pattern.flags] : (/^\/(.+)\/([gimsu]*)$/s.exec(pattern) ?? [])
  // With `g` or `y`, an expression would remember where its last match ended.
  return source === undefined ? undefined : new RegExp(source, flags.replace(/[gy]/g, ''))
}

export const PATTERN_DEADLINE_MS = 3000
const SHORT_TEXT = 5000
const SEARCH = new Script('text.search(pattern) !== -1')
let searchContext: Context | undefined

/** Throws if the expression takes too long, since one that backtracks would never give the thread back. */
export function isFoundWithin(timeout: number, pattern: RegExp, text: string): boolean {
  try {
    return SEARCH.runInContext(Object.assign((searchContext ??= createContext()), { pattern, text }), { timeout })
  } catch (error) {
    throw new Error(
      `the regular expression ${pattern} did not finish in ${timeout / 1000} s. Remove a repetition that stands inside another, such as (a+)+.`,
      { cause: error },
    )
  }
}

/** A deadline costs as much as the rest of a request, so a search that must be quick goes without. */
function searchOf(expression: RegExp): (text: string) => boolean {
  const repetitions = /\)[*+{]/.test(expression.source) ? Infinity : (expression.source.match(/[*+?{]/g)?.length ?? 0)
  return (text) =>
    repetitions === 0 || (repetitions === 1 && text.length < SHORT_TEXT)
      ? expression.test(text)
      : isFoundWithin(PATTERN_DEADLINE_MS, expression, text)
}

export type TextTest = (text: string | undefined) => boolean

/** Plain text must be the `whole` of a name, or a `part` of prose. */
export function textTest(pattern: Pattern, extent: 'whole' | 'part'): TextTest {
  const expression = regExpOf(pattern)
  const search = expression && searchOf(expression)
  const wanted = String(pattern)
  return (text) => {
    if (text === undefined) return false
    if (search) return search(text)
    return extent === 'whole' ? text === wanted : text.includes(wanted)
  }
}
