// A boot that fails, or a plugin that is left out, can be what a test is about. It must then name the cause.
import type { Finding } from '../../diagnose/index.ts'
import { wordsOfFailure } from '../../harness/boot/stderr.ts'
import type { Ending } from '../../harness/run.ts'
import { expressionOf, isFound, listOf, rulesOf } from './text.ts'
import type { Expectations } from './types.ts'

/** What any failure's message may hold, and so names none. */
const SAYS_NOTHING = /^\W*(?:\w*Error|dsh|plugin|failed|invalid|\w{0,2})\W*$/i

/** The findings whose cause no `stderr` expectation names. */
export function withoutExpected(findings: Finding[], ending: Ending, expectations: Expectations[]): Finding[] {
  const stated = expectations.flatMap(({ stderr }) => (stderr === undefined ? [] : rulesOf(stderr)))
  const isNamed = ({ row, code }: Finding): boolean => {
    const words =
      code === 'boot-failed' ? [ending.stderr] : wordsOfFailure(ending, code === 'repeated-id' ? undefined : row)
    return stated.some(({ equals, contains, regex, matches }) => {
      const parts = [...listOf(equals), ...listOf(contains)].filter((part) => !SAYS_NOTHING.test(part))
      const patterns = [...listOf(regex), ...listOf(matches)]
        .map(expressionOf)
        .filter((one) => !isFound(one, 'Error: x'))
      return words.some(
        (text) =>
          parts.some((part) => text.includes(part) || part.includes(text)) ||
          patterns.some((pattern) => isFound(pattern, text) || spans(pattern, ending.stderr, text)),
      )
    })
  }
  const left = findings.filter((finding) => !isNamed(finding))
  // The rows that wait for one that was expected to fail are part of that failure.
  const isKnockOn = left.length < findings.length && left.every(({ code }) => code === 'row-pending')
  return isKnockOn && findings.some((one) => one.code !== 'row-pending') ? [] : left
}

/** Whether the pattern holds for stderr only with those words in it. */
function spans(pattern: RegExp, stderr: string, words: string): boolean {
  return isFound(pattern, stderr) && !isFound(pattern, stderr.replaceAll(words, 'x'))
}
