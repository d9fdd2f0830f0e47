import { isDeepStrictEqual } from 'node:util'
import { InputError } from '../../files/errors.ts'
import type { Results } from './results.ts'
import { sortedById } from './tally.ts'
import { oneLine } from '../../files/text.ts'

export interface ResultsFile {
  name: string
  run: Results
}

/** What every shard of one run has in common. */
const SHARED: Record<string, (run: Results) => unknown> = {
  'number of shards': ({ shard }) => shard?.count,
  command: ({ command }) => command,
  'add-ons': ({ runtime }) => runtime.addOns ?? {},
  filters: ({ filters = [] }) => filters.toSorted(),
}

/** Joins the shards of each DSH version into one run, in the order given. An unsharded file is a run by itself. */
export function mergeShards(files: ResultsFile[]): ResultsFile[] {
  const groups = Map.groupBy(files, ({ run }, position) => (run.shard ? run.runtime.version : position))
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first?.run.shard) return first ?? []
    const shards = [first, ...others]
    for (const other of others) checkAlike(first, other)
    checkComplete(shards, first.run.shard.count, first.run.runtime.version)
    checkDisjoint(shards)
    return { name: 'shards', run: joined(first.run, shards) }
  })
}

function refuse(message: string): never {
  throw new InputError(oneLine(message))
}

function checkAlike(first: ResultsFile, other: ResultsFile): void {
  for (const [what, read] of Object.entries(SHARED)) {
    if (isDeepStrictEqual(read(first.run), read(other.run))) continue
    const values = [first, other].map(({ run }) => JSON.stringify(read(run))).join(' and ')
    refuse(`${first.name} and ${other.name} differ in their ${what} (${values}). Merge the shards of one run only.`)
  }
}

function checkComplete(shards: ResultsFile[], count: number, version: string): void {
  const byIndex = Map.groupBy(shards, ({ run }) => run.shard?.index ?? 0)
  for (const [index, same] of byIndex) {
    const names = same.map(({ name }) => name).join(' and ')
    if (index > count) refuse(`${names}: there is no shard ${index}/${count}. Run that shard again.`)
    if (same.length > 1) refuse(`shard ${index}/${count} of DSH ${version} is repeated: ${names}. Give each once.`)
  }
  if (byIndex.size === count) return
  const candidates = Array.from({ length: Math.min(count, shards.length + 10) }, (_, position) => position + 1)
  const missing = candidates.filter((index) => !byIndex.has(index)).map((index) => `${index}/${count}`)
  const list = `${missing.join(', ')}${missing.length + byIndex.size < count ? ' and more' : ''}`
  refuse(`missing shard ${list} of DSH ${version}. Give all ${count} shards, each from that same version.`)
}

function checkDisjoint(shards: ResultsFile[]): void {
  const holders = new Map<string, string>()
  for (const { name, run } of shards) {
    for (const { id } of run.results) {
      if (holders.has(id))
        refuse(`"${id}" is in both ${holders.get(id)} and ${name}. Merge the shards of one run only.`)
      holders.set(id, name)
    }
  }
}

function joined({ shard: _shard, ...first }: Results, shards: ResultsFile[]): Results {
  const runs = shards.map(({ run }) => run)
  const notes = [...new Set(runs.flatMap(({ runtime }) => runtime.notes ?? []))]
  return {
    ...first,
    runtime: { ...first.runtime, notes: notes.length > 0 ? notes : undefined },
    changes: runs.some(({ changes }) => changes) ? runs.flatMap(({ changes = [] }) => changes) : undefined,
    results: sortedById(runs.flatMap(({ results }) => results)),
  }
}
