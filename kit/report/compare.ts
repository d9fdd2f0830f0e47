import type { ResultsFile } from './merge.ts'
import type { Result, Results } from './results.ts'
import { byCodeUnit } from '../../files/text.ts'
import { borrowedBriefly } from './wording.ts'

export interface Column {
  /** The DSH version, and the file too where two runs share a version. */
  label: string
  run: Results
}

export interface Row {
  id: string
  claim: string
  /** One for each column; undefined where that run has no such id. */
  cells: (Result | undefined)[]
  differs: boolean
}

export interface Comparison {
  columns: Column[]
  rows: Row[]
}

export interface Difference {
  id: string
  what: string
}

/** Lines runs up by id. */
export function compare(files: ResultsFile[]): Comparison {
  const sharing = Map.groupBy(files, ({ run }) => run.runtime.version)
  const columns = files.map(({ name, run }) => {
    const { version } = run.runtime
    return { label: sharing.get(version)?.length === 1 ? version : `${version} (${name})`, run }
  })
  const byId = columns.map(({ run }) => new Map(run.results.map((result) => [result.id, result])))
  const ids = new Set(byId.flatMap((results) => [...results.keys()]))
  const rows = [...ids].toSorted(byCodeUnit).map((id) => {
    const cells = byId.map((results) => results.get(id))
    const differs = cells.some((cell, position) => position > 0 && changesBetween(cells[position - 1], cell).length > 0)
    return { id, claim: cells.findLast(Boolean)?.claim ?? '', cells, differs }
  })
  return { columns, rows }
}

/** What changed from the first run to the second: contracts, then add-ons. Undefined unless there are two runs. */
export function whatChanged({ columns, rows }: Comparison): Difference[] | undefined {
  if (columns.length !== 2) return undefined
  const [before = {}, after = {}] = columns.map(({ run }) => run.runtime.addOns ?? {})
  const addOns = Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .toSorted(byCodeUnit)
    .map((name) => ({ id: name, what: `add-on ${before[name] ?? 'absent'} → ${after[name] ?? 'absent'}` }))
  const contracts = rows
    .filter(({ differs }) => differs)
    .map(({ id, cells }) => ({ id, what: changesBetween(cells[0], cells[1]).join('; ') }))
  return [...contracts, ...addOns]
}

/** What a matrix shows for one result. */
export function cellText(result: Result | undefined, nameNative = false): string {
  if (!result) return 'absent'
  const via = result.status !== 'unsupported' && (nameNative || result.via !== 'native') && result.via
  const remarks = [
    via,
    via && result.borrowed && borrowedBriefly(result.borrowed),
    result.flaky && 'flaky',
    result.control === 'missed' && 'control missed',
  ].filter(Boolean)
  return remarks.length > 0 ? `${result.status} (${remarks.join(', ')})` : result.status
}

function changesBetween(before: Result | undefined, after: Result | undefined): string[] {
  const viaChanged = before && after && before.via !== after.via
  const [was, now] = [cellText(before, viaChanged), cellText(after, viaChanged)]
  return [...(was === now ? [] : [`${was} → ${now}`]), ...changedExpectations(before, after)]
}

/** A contract can pass on two lines by expecting another value of each. That is a change to its users too. */
function changedExpectations(before: Result | undefined, after: Result | undefined): string[] {
  if (before?.status !== 'pass' || after?.status !== 'pass') return []
  const expectations = ({ evidence }: Result): Map<string, string> => {
    const byName = Map.groupBy(evidence, ({ name }) => name)
    return new Map([...byName].map(([name, checks]) => [name, checks.map(({ expected }) => expected).join(', ')]))
  }
  const earlier = expectations(before)
  return [...expectations(after)]
    .filter(([name, expected]) => earlier.get(name) && expected && earlier.get(name) !== expected)
    .map(([name, expected]) => `${name} expects ${earlier.get(name)} → ${expected}`)
}
