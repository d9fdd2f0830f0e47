import { closest, distance } from 'fastest-levenshtein'

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const byLowerCase = new Map([...candidates].map((candidate) => [candidate.toLowerCase(), candidate]))
  if (byLowerCase.size === 0) return undefined
  const wanted = word.toLowerCase()
  const best = closest(wanted, [...byLowerCase.keys()])
  const isClose = distance(wanted, best) <= Math.max(2, Math.floor(wanted.length / 3))
  return isClose ? byLowerCase.get(best) : undefined
}

/** A sentence to append to a message, with its leading space; empty when nothing is close. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const guess = nearest(word, candidates)
  return guess === undefined ? '' : ` Did you mean "${guess}"?`
}
