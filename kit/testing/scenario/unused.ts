// Set-up that nothing used checks nothing, and most often hides a slip.
import { didYouMean } from '../../../files/nearest.ts'
import type { Finding } from '../../diagnose/index.ts'
import { insertedRows, layersOf } from '../../harness/boot/layers.ts'
import { BUNDLES, rowsOf } from '../../harness/home/stock-rows.ts'
import type { StubsUsed } from '../../harness/home/stub-files.ts'
import type { Ending } from '../../harness/run.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Scenario } from './load.ts'

/** One stub, answer or recorded result of a scenario. */
interface Item {
  /** The same for every scenario that shares it. */
  key: string
  isOwn: boolean
  isUsed: boolean
  finding(): Finding
}

export interface Usage {
  scenario: Scenario
  /** `undefined` where the scenario did not get to its end, and so might have used anything. */
  items: Item[] | undefined
}

export function itemsOf({ stubs, origins, expect, turns }: Scenario, used: StubsUsed, tools: string[]): Item[] {
  const item = (at: string[], index: number, isUsed: boolean, what: string, cure: string): Item => {
    const { isOwn, place, position } = origins(at, index)
    const finding = (): Finding => ({ code: 'unused-set-up', cause: `Nothing used ${what}.`, cure, place: place() })
    return { key: JSON.stringify([at, position]), isOwn, isUsed, finding }
  }
  // Under `http: []` a stub is there to catch the request that must not come.
  const forbidsRequests = [expect, ...turns.map((turn) => turn.expect)].some(({ http }) => http?.length === 0)
  const listed = (key: 'approvals' | 'answers', count: number, what: string): Item[] =>
    (Array.isArray(stubs[key]) ? stubs[key] : []).map((_answer, index) =>
      item(
        [key],
        index,
        index < count,
        `${what} ${index + 1}: only ${count} were asked for`,
        'Remove it, or find out why nobody asked.',
      ),
    )
  return [
    ...stubs.http.map(({ url }, index) =>
      item(
        ['http'],
        index,
        forbidsRequests || used.http.has(index),
        `the stub for ${url}`,
        'Correct its url, or remove it. To say that no request is made, add "http: []" under expect.',
      ),
    ),
    ...listed('approvals', used.approvals, 'approval'),
    ...listed('answers', used.answers, 'answer'),
    ...Object.entries(stubs.replay).flatMap(([tool, results]) =>
      results.map((_result, index) => {
        // A replayed tool is offered whether or not it exists.
        const others = used.replay[tool] ? [] : tools.filter((name) => !(name in stubs.replay))
        const guess = didYouMean(tool, others).trim()
        return item(
          ['replay', tool],
          index,
          index < (used.replay[tool] ?? 0),
          `recorded result ${index + 1} of "${tool}"`,
          guess || 'Remove it, or script that call.',
        )
      }),
    ),
  ]
}

export function unusedOwn(items: Item[]): Finding[] {
  return items.flatMap(({ isOwn, isUsed, finding }) => (isOwn && !isUsed ? finding() : []))
}

/** Shared set-up counts as used if any scenario uses it, so only a run of the whole file can tell. */
export function unusedByAll(usage: Usage[]): Finding[] {
  if (usage.length < (usage[0]?.scenario.siblings ?? 0) || usage.some(({ items }) => !items)) return []
  const shared = usage.flatMap(({ items = [] }) => items.filter(({ isOwn }) => !isOwn))
  return [...Map.groupBy(shared, ({ key }) => key).values()].flatMap((copies) =>
    copies.some(({ isUsed }) => isUsed) ? [] : (copies[0]?.finding() ?? []),
  )
}

/** DSH ignores an entry whose id no row has. One for another profile, or in a file that other releases read, may be meant. */
export function ignoredEntries(
  { entries }: Scenario,
  { boot, rows }: Ending,
  runtime: Runtime,
): Record<'faults' | 'warnings', Finding[]> {
  const present = new Set(rows.map(({ id }) => id))
  const unknown = rows.some(({ state }) => state === 'active') ? entries.filter(({ id }) => !present.has(id)) : []
  if (unknown.length > 0)
    for (const { file } of layersOf(boot, runtime)) for (const { row } of insertedRows(file)) present.add(row.id)
  const stock = unknown.length > 0 ? BUNDLES.flatMap((bundle) => rowsOf(runtime, bundle).map(({ id }) => id)) : []
  const found = { faults: [] as Finding[], warnings: [] as Finding[] }
  for (const { id, place, isInline } of unknown.filter((entry) => !present.has(entry.id))) {
    const guess = stock.includes(id) ? '' : didYouMean(id, [...present, ...stock]).trim()
    found[isInline && guess ? 'faults' : 'warnings'].push({
      code: 'entry-ignored',
      cause: `No row has the id "${id}" on the profile "${boot?.profile}", so DSH ignores this patch entry.`,
      cure: guess || 'Remove it, unless it is meant for another profile or release.',
      place: place(),
    })
  }
  return found
}
