import type { Code } from './codes.ts'

/** What is wrong and what to do about it. It is data: only a view makes text of it. */
export interface Finding {
  code: Code
  /** What was seen, in whole sentences. */
  cause: string
  cure: string
  /** `file:line`, or a file, where known. */
  place?: string
  /** The id of the row at fault, where known. */
  row?: string
  /** For `missing-file`: its absolute path. */
  file?: string
}

export function quoted(names: string[]): string {
  const words = names.map((name) => `"${name}"`)
  // The first use of Intl costs as much as loading twenty modules.
  return words.length < 3 ? words.join(' and ') : new Intl.ListFormat('en').format(words)
}

export function distinct(findings: Finding[]): Finding[] {
  return [...new Map(findings.map((found) => [JSON.stringify([found.code, found.place, found.cause]), found])).values()]
}
