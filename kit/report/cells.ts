import type { Result, Results, Status } from './results.ts'
import { areaOf, withStatus, worstOf } from './tally.ts'
import { type Problem, problemsOf } from './verdict.ts'
import { borrowedBriefly } from './wording.ts'

/** `absent`: the run's catalogue has no such contract. `not-run`: the run never looked. */
export type State = Status | 'absent' | 'not-run'

/** What one run says of one contract, scenario or plugin. */
export interface Cell {
  state: State
  /** One result, or a plugin's steps. */
  results: Result[]
  /** Any of these makes the cell red. */
  problems: Problem[]
  /** What a table shows. */
  text: string
}

export const ABSENT = 'not in its catalogue'

/** A run's cells by row, and the cell for a row that it lacks. */
export function cellsOf(run: Results, byPlugin: boolean): { cells: Map<string, Cell>; lacking(id: string): Cell } {
  const rowOf = (result: Result): string => (byPlugin && result.plugin) || result.id
  const results = Map.groupBy(run.results, rowOf)
  const problems = Map.groupBy(problemsOf(run), ({ id, result }) => (result ? rowOf(result) : id))
  const cells = new Map<string, Cell>()
  for (const id of new Set([...results.keys(), ...problems.keys()])) {
    const own = results.get(id) ?? []
    const state = worstOf(own)?.status ?? 'absent'
    const text = byPlugin && own.length > 0 ? pluginText(state, own) : resultText(own[0])
    cells.set(id, { state, results: own, problems: problems.get(id) ?? [], text })
  }
  const covers = coverageOf(run)
  const absent: Cell = { state: 'absent', results: [], problems: [], text: ABSENT }
  const notRun: Cell = { state: 'not-run', results: [], problems: [], text: 'not run' }
  return { cells, lacking: (id) => (covers(id) ? absent : notRun) }
}

/** Why a run has cells that say "not run". */
export function whyNotRun({ command, error, filters = [], shard }: Results): string {
  if (error !== undefined) return 'the run could not be made'
  if (filters.length > 0) return `outside the run's filters: ${filters.join(' ')}`
  if (shard) return `outside shard ${shard.index}/${shard.count}`
  return command === 'check' ? 'not checked on this release' : 'not selected for this release'
}

export function resultText(result: Result | undefined, nameNative = false): string {
  if (!result) return ABSENT
  const via = result.status !== 'unsupported' && (nameNative || result.via !== 'native') && result.via
  return withRemarks(result.status, [
    via,
    via && result.borrowed && borrowedBriefly(result.borrowed),
    result.flaky && 'flaky',
    result.control === 'missed' && 'control missed',
  ])
}

function pluginText(state: State, steps: Result[]): string {
  const names = (status: Status): string =>
    withStatus(steps, status)
      .map(({ id }) => id.slice(id.lastIndexOf('/') + 1))
      .join(', ')
  if (state !== 'pass') return withRemarks(state, [state !== 'unsupported' && names(state as Status)])
  const warnings = [...new Set(steps.flatMap((step) => step.warnings ?? []).map(({ code }) => code))].join(', ')
  const untried = names('unsupported')
  return withRemarks(state, [warnings && `warning: ${warnings}`, untried && `not tried: ${untried}`])
}

function withRemarks(state: State, remarks: (string | false | undefined)[]): string {
  const said = remarks.filter(Boolean).join(', ')
  return said ? `${state} (${said})` : state
}

/** Whether a run would have held a contract, had its catalogue had it. Only a catalogue is ever run whole. */
function coverageOf({ command, error, filters = [], shard }: Results): (id: string) => boolean {
  if (command !== 'verify' || shard || error !== undefined) return () => false
  if (filters.length === 0) return () => true
  // Under a glob, a missing contract counts as not run, which claims less.
  const names = new Set(filters.map((name) => name.replace(/\/$/, '')))
  return (id) => names.has(id) || names.has(areaOf(id))
}
