import { type Cell, resultText, type State } from './cells.ts'
import type { Result } from './results.ts'

/** The kinds of change with their headings, the gravest first. */
export const OUTCOMES = {
  'now-fails': 'Now fails',
  'now-unsupported': 'Now unsupported',
  'now-passes': 'Now passes',
}
export const CHANGES = {
  ...OUTCOMES,
  claim: 'Holds on each, with another claim or value',
  detail: 'Same outcome, with other details',
  gone: 'Gone from the catalogue',
  new: 'New in the catalogue',
}

export type ChangeKind = keyof typeof CHANGES

export interface Change {
  kind: ChangeKind
  what: string
}

const CHANGE_KINDS = Object.keys(CHANGES) as ChangeKind[]

const KIND_BY_OUTCOME: Partial<Record<State, ChangeKind>> = {
  fail: 'now-fails',
  unsupported: 'now-unsupported',
  pass: 'now-passes',
}

export function isOutcome(kind: string): boolean {
  return Object.hasOwn(OUTCOMES, kind)
}

/** The gravest change from one cell of a row to the next. A cell that was not run differs from none. */
export function changeIn(cells: Cell[]): Change | undefined {
  const ran = cells.filter(({ state }) => state !== 'not-run')
  const changes = ran.slice(1).flatMap((cell, at) => changeBetween(ran[at] as Cell, cell) ?? [])
  return changes.toSorted((a, b) => CHANGE_KINDS.indexOf(a.kind) - CHANGE_KINDS.indexOf(b.kind))[0]
}

function changeBetween(before: Cell, after: Cell): Change | undefined {
  const [was, now] = [before.results[0], after.results[0]]
  const what =
    was && now && was.via !== now.via && !now.plugin
      ? [resultText(was, true), resultText(now, true)]
      : [before.text, after.text]
  const change = (kind: ChangeKind): Change => ({ kind, what: what.join(' → ') })
  if (!was || !now) return was || now ? change(was ? 'gone' : 'new') : undefined
  const outcome = outcomeOf(after)
  if (outcomeOf(before) !== outcome) return change(KIND_BY_OUTCOME[outcome] as ChangeKind)

  const remarks = what[0] === what[1] ? [] : [what.join(' → ')]
  const values = outcome === 'pass' && !now.plugin ? changedValues(was, now) : []
  if (values.length > 0) return { kind: 'claim', what: [...remarks, ...values].join('; ') }
  return remarks.length > 0 ? change('detail') : undefined
}

function outcomeOf({ state }: Cell): State {
  return state === 'expected-fail' ? 'fail' : state
}

/** A contract can pass on two lines by expecting another value of each. That is a change to its users too. */
function changedValues(before: Result, after: Result): string[] {
  const expectations = ({ evidence }: Result): Map<string, string> => {
    const byName = Map.groupBy(evidence, ({ name }) => name)
    return new Map([...byName].map(([name, checks]) => [name, checks.map(({ expected }) => expected).join(', ')]))
  }
  const earlier = expectations(before)
  const values = [...expectations(after)]
    .filter(([name, expected]) => earlier.get(name) && expected && earlier.get(name) !== expected)
    .map(([name, expected]) => `${name} expects ${earlier.get(name)} → ${expected}`)
  const isReworded = before.claim && after.claim && before.claim !== after.claim
  return isReworded ? [`claimed before: ${before.claim}`, ...values] : values
}
