import { type Result, type Results, type Status, STATUSES, type Via, VIAS } from './results.ts'
import { byCodeUnit, counted } from '../../files/text.ts'
import { borrowedInFull } from './wording.ts'

export const VIA_MEANINGS: Record<Via, string> = {
  native: 'DSH as shipped',
  'add-on': 'an official package mounted on DSH',
  kit: "the kit's stand-in, not DSH's own flags",
}

export const NOUNS: Record<Results['command'], string> = { verify: 'contract', test: 'scenario', check: 'check' }

export function withStatus(results: Result[], status: Status): Result[] {
  return results.filter((result) => result.status === status)
}

export function withVia(results: Result[], via: Via): Result[] {
  return results.filter((result) => result.via === via)
}

/** Hazards that were seen to hold on this runtime. */
export function heldHazards(results: Result[]): Result[] {
  return withStatus(results, 'pass').filter(({ hazard }) => hazard)
}

/** The results that ran on packages of another release, under the words that say which. */
export function byLoan(results: Result[]): Map<string, Result[]> {
  const loans = Map.groupBy(results, ({ borrowed, status }) =>
    borrowed && status !== 'unsupported' ? borrowedInFull(borrowed) : '',
  )
  loans.delete('')
  return loans
}

/** What a run's total counts: its results, or for several plugins the worst step of each. */
export function countedIn({ command, results }: Results): { noun: string; results: Result[] } {
  const plugins = [...Map.groupBy(results, ({ plugin }) => plugin).values()]
  if (plugins.length < 2) return { noun: NOUNS[command], results }
  return { noun: 'plugin', results: plugins.flatMap((steps) => worstOf(steps) ?? []) }
}

export function worstOf(results: Result[]): Result | undefined {
  const worstFirst: Status[] = ['fail', 'expected-fail', 'pass', 'unsupported']
  return worstFirst.flatMap((status) => withStatus(results, status))[0]
}

/** Such as `12 passed, 1 failed`. */
export function statusCounts(results: Result[]): string {
  const words: Record<Status, (count: number) => string> = {
    pass: (count) => `${count} passed`,
    fail: (count) => `${count} failed`,
    'expected-fail': (count) => counted(count, 'expected failure'),
    unsupported: (count) => `${count} unsupported`,
  }
  return STATUSES.flatMap((status) => {
    const count = withStatus(results, status).length
    return count > 0 || status === 'pass' ? [words[status](count)] : []
  }).join(', ')
}

/** The lines under a run's total. Only contracts are counted by `via`. */
export function breakdown({ command, results, changes, runtime }: Results): [label: string, text: string][] {
  const total = (test: (result: Result) => boolean): number => results.filter(test).length
  const caught = total(({ control }) => control === 'caught')
  const missed = total(({ control }) => control === 'missed')
  const flaky = total((result) => result.flaky)
  const warned = total(({ warnings = [] }) => warnings.length > 0)
  const hazards = heldHazards(results).length
  const rows: [string, string][] = []
  for (const via of command === 'verify' && results.length > 0 ? VIAS : []) {
    rows.push([via, `${statusCounts(withVia(results, via))} (${VIA_MEANINGS[via]})`])
  }
  for (const [loan, members] of byLoan(results)) rows.push(['borrowed', `${statusCounts(members)} on ${loan}`])
  if (hazards > 0) rows.push(['hazards', `${hazards} of the passes (behaviour that holds but hurts)`])
  if (caught + missed > 0) rows.push(['controls', `${caught} caught, ${missed} missed`])
  if (warned > 0) rows.push(['warnings', `on ${counted(warned, NOUNS[command])}`])
  if (flaky > 0) rows.push(['flaky', String(flaky)])
  if (changes) rows.push(['baseline', changes.length > 0 ? counted(changes.length, 'change') : 'no change'])
  for (const note of runtime.notes ?? []) rows.push(['note', note])
  return rows
}

/** A contract's area, a scenario's file, or one of several plugins. */
export function areaOf(id: string): string {
  return /^.*?\.ya?ml(?=\/)|^.+(?=\/check\/[^/]+$)/s.exec(id)?.[0] ?? id.split('/', 1).join('')
}

export function sortedById(results: Result[]): Result[] {
  return results.toSorted((a, b) => byCodeUnit(a.id, b.id))
}
