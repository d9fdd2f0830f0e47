import { byCodeUnit, counted } from '../../files/text.ts'
import { type Cell, cellsOf, whyNotRun } from './cells.ts'
import { type Change, changeIn, CHANGES, isOutcome, OUTCOMES } from './changes.ts'
import type { ResultsFile } from './merge.ts'
import type { Results } from './results.ts'
import { NOUNS } from './tally.ts'
import type { Problem } from './verdict.ts'

export interface Column {
  /** The DSH version, and the run's name too where two runs share a version. */
  label: string
  run: Results
}

/** The parts of the table, in order. */
export const GROUPS = {
  ...OUTCOMES,
  problem: 'Problems',
  ...CHANGES,
  same: 'As expected',
  'not-run': 'Not run on every release',
}

export type Group = keyof typeof GROUPS

export interface Row {
  /** Of a contract or a scenario, or a plugin's name. */
  id: string
  claim: string
  /** One for each column. */
  cells: Cell[]
  group: Group
  change: Change | undefined
}

export interface Comparison {
  /** What a row is. */
  noun: string
  columns: Column[]
  /** In the order of their groups. */
  rows: Row[]
}

export interface Difference {
  id: string
  kind: Change['kind'] | 'add-on'
  what: string
}

export interface NotRun {
  label: string
  why: string
  ids: string[]
}

/** A problem with the number by which its red cell refers to it. */
export interface Numbered {
  number: number
  title: string
  problem: Problem
}

/** Lines runs up as one table. The steps of a plugin make one row, unless they are all that there is to show. */
export function compare(files: ResultsFile[]): Comparison {
  const columns = labelled(files)
  const results = columns.flatMap(({ run }) => run.results)
  const plugins = new Set(results.map(({ plugin }) => plugin))
  const byPlugin = results.length > 0 && !plugins.has(undefined) && plugins.size * columns.length > 1
  const runs = columns.map(({ run }) => cellsOf(run, byPlugin))
  const command = columns[0]?.run.command ?? 'verify'
  const ids = [...new Set(runs.flatMap(({ cells }) => [...cells.keys()]))]

  const rows = (command === 'verify' ? ids.toSorted(byCodeUnit) : ids).map((id): Row => {
    const cells = runs.map((run) => run.cells.get(id) ?? run.lacking(id))
    const claim = byPlugin ? '' : (cells.findLast((cell) => cell.results.length > 0)?.results[0]?.claim ?? '')
    const change = changeIn(cells)
    const isPartial = cells.some(({ state }, at) => state === 'not-run' && columns[at]?.run.error === undefined)
    const unchanged = cells.some(({ problems }) => problems.length > 0) ? 'problem' : isPartial ? 'not-run' : 'same'
    return { id, claim, cells, change, group: change?.kind ?? unchanged }
  })
  const order = Object.keys(GROUPS)
  return {
    noun: byPlugin ? 'plugin' : NOUNS[command],
    columns,
    rows: rows.toSorted((a, b) => order.indexOf(a.group) - order.indexOf(b.group)),
  }
}

function labelled(files: ResultsFile[]): Column[] {
  const sharing = Map.groupBy(files, ({ run }) => run.runtime.version)
  const taken = new Set<string>()
  return files.map(({ name, run }, at) => {
    const { version } = run.runtime
    const named = sharing.get(version)?.length === 1 || name === version ? version : `${version} (${name})`
    const label = taken.has(named) ? `${named} #${at + 1}` : named
    taken.add(label)
    return { label, run }
  })
}

/** The rows that differ, by kind; then the add-ons, from the first run to the last. */
export function whatChanged({ columns, rows }: Comparison): Difference[] {
  const known = columns.flatMap(({ run }) => (run.error === undefined ? [run.runtime.addOns ?? {}] : []))
  const [before = {}, after = {}] = [known[0], known.at(-1)]
  const addOns = Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .toSorted(byCodeUnit)
    .map((id): Difference => ({ id, kind: 'add-on', what: `add-on ${before[id] ?? 'none'} → ${after[id] ?? 'none'}` }))
  return [...rows.flatMap(({ id, change }) => (change ? { id, ...change } : [])), ...addOns]
}

export function notRunIn({ columns, rows }: Comparison): NotRun[] {
  return columns.flatMap(({ label, run }, at) => {
    const ids = rows.filter(({ cells }) => cells[at]?.state === 'not-run').map(({ id }) => id)
    return ids.length > 0 ? { label, why: whyNotRun(run), ids } : []
  })
}

export function notRunText({ label, why, ids }: NotRun, noun: string): string {
  return `${counted(ids.length, noun)} not run on DSH ${label} (${why})`
}

/** Such as `40 outcomes changed, 3 other differences, 55 unchanged`. */
export function changeCounts({ rows }: Comparison): string {
  const ranOn = ({ cells }: Row): number => cells.filter(({ state }) => state !== 'not-run').length
  const outcomes = rows.filter(({ group }) => isOutcome(group)).length
  const others = rows.filter(({ change }) => change).length - outcomes
  const alone = rows.filter((row) => ranOn(row) < 2).length
  return [
    `${counted(outcomes, 'outcome')} changed`,
    others > 0 && counted(others, 'other difference'),
    `${rows.length - outcomes - others - alone} unchanged`,
    alone > 0 && `${alone} not run, so not compared`,
  ]
    .filter(Boolean)
    .join(', ')
}

/** Numbers the problems as the table is read. */
export function numberProblems({ columns, rows }: Comparison): Map<Cell, Numbered[]> {
  let count = 0
  const numbered = new Map<Cell, Numbered[]>()
  for (const { id, cells } of rows) {
    for (const [at, cell] of cells.entries()) {
      const items = cell.problems.map((problem) => {
        const subject = problem.id.startsWith(id) ? problem.id : `${id}/${problem.id}`
        return { number: ++count, title: `${subject} on DSH ${columns[at]?.label}`, problem }
      })
      if (items.length > 0) numbered.set(cell, items)
    }
  }
  return numbered
}
