import { closest } from 'fastest-levenshtein'
import picomatch from 'picomatch'
import { InputError } from '../files/errors.ts'
import { nearest } from '../files/nearest.ts'
import { areaOf, type Entry, loadContracts } from './catalogue.ts'
import { sceneOf } from './contract.ts'

export interface Shard {
  index: number
  count: number
}

const CONTRACT_FILE = /\.[cm]?[jt]s$/

/** The contracts that the arguments ask for. Each is an area, an id, a glob or a contract file; files alone mean all of theirs. */
export async function selectContracts(args: string[], shard?: Shard): Promise<Entry[]> {
  const files = [...new Set(args.filter((argument) => CONTRACT_FILE.test(argument)))]
  const filters = args.filter((argument) => !files.includes(argument))
  const isNarrow = args.length > 0 && filters.every((filter) => /^[\w-]+(?:\/[^|]*)?$/.test(filter))
  const all = await loadContracts({ files, areas: isNarrow ? filters.map(areaOf) : undefined })
  const matches = filters.map((filter) => matching(filter, all))
  const idle = filters.find((_filter, at) => matches[at]?.length === 0)
  if (idle !== undefined) throw noMatch(idle, await loadContracts({ files }))
  const matched = new Set(matches.flat())
  const chosen = all.filter((entry) => (filters.length > 0 ? matched.has(entry) : files.length === 0 || entry.file))
  return shard ? shardOf(chosen, shard) : chosen
}

function matching(filter: string, all: Entry[]): Entry[] {
  const isMatch = picomatch(filter.replace(/\/$/, '') || '/', { bash: true })
  return all.filter(({ contract: { id } }) => isMatch(id) || isMatch(areaOf(id)))
}

function noMatch(filter: string, all: Entry[]): InputError {
  const ids = all.map(({ contract }) => contract.id)
  const guess =
    nearest(filter, [...ids.map(areaOf), ...ids]) ?? ids.find((id) => id.includes(filter)) ?? closest(filter, ids)
  return new InputError(
    `no contract matches "${filter}". Did you mean "${guess}"? \`dsh-kit verify --list\` shows them all.`,
  )
}

/** Deals the contracts out in turn. Those of one scene stay together, unless that would leave a shard empty. */
function shardOf(entries: Entry[], { index, count }: Shard): Entry[] {
  const byScene = [...Map.groupBy(entries, ({ contract }) => sceneOf(contract)).values()]
  const groups = byScene.length >= count ? byScene : entries.map((entry) => [entry])
  const dealt = new Set(groups.filter((_group, at) => at % count === index - 1).flat())
  return entries.filter((entry) => dealt.has(entry))
}
