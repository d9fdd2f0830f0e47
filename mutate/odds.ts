// Which scene is likeliest to catch a mutant, and which mutant to have caused a failure. No verdict rests on these.
import type { Journal } from './journal.ts'
import type { Failure, Probe } from './probes.ts'
import { reaches } from './reach.ts'
import type { Mutant } from './sample.ts'

/** How many places on each side of a mutant count as its neighbourhood. */
const NEARBY = 10
/** How much likelier a cause is in the package that the failed claim is about. */
const OWN_PACKAGE = 3

export class Odds {
  readonly #journal: Journal
  readonly #scenes: Probe[]
  readonly #weights = new Map<number, number>()

  constructor(journal: Journal, scenes: Probe[]) {
    this.#journal = journal
    this.#scenes = scenes
  }

  likeliestScene(mutant: Mutant, among: Probe[]): Probe | undefined {
    return byFalling(among, (probe) => this.#closeness(probe, mutant))[0]
  }

  rank(probe: Probe, failure: Failure, mutants: Mutant[]): Mutant[] {
    // Upstream keeps `dsh-tool-fs` in `packages/fs/tool-fs`.
    const endings = failure.probe.sources.map((source) => `-${source.split('/')[2]}`)
    const isOwn = (mutant: Mutant): boolean => endings.some((ending) => mutant.package.endsWith(ending))
    return byFalling(mutants, (mutant) => this.#closeness(probe, mutant) * (isOwn(mutant) ? OWN_PACKAGE : 1))
  }

  /** How much of the mutant's neighbourhood the probe runs. A place that few scenes run counts for more. */
  #closeness(probe: Probe, { place }: Mutant): number {
    if (place === undefined) return 0
    return Array.from({ length: 2 * NEARBY + 1 }, (_, at) => place - NEARBY + at)
      .filter((other) => this.#runs(probe, other))
      .reduce((sum, other) => sum + this.#weightOf(other), 0)
  }

  #weightOf(place: number): number {
    const weight =
      this.#weights.get(place) ?? 1 / Math.sqrt(this.#scenes.filter((scene) => this.#runs(scene, place)).length || 1)
    this.#weights.set(place, weight)
    return weight
  }

  #runs(probe: Probe, place: number): boolean {
    return reaches(this.#journal.reachOf(probe) as Buffer, place)
  }
}

function byFalling<Item>(items: Item[], scoreOf: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, score: scoreOf(item) }))
    .toSorted((a, b) => b.score - a.score)
    .map(({ item }) => item)
}
