// Which scene is likeliest to catch a mutant, and which mutant to have caused a failure. No verdict rests on these.
import type { Journal } from './journal.ts'
import type { Failure, Probe } from './probes.ts'
import { reaches } from './reach.ts'
import type { Mutant } from './sample.ts'

/** How many places on each side of a mutant count as its neighbourhood. */
const NEARBY = 40

export class Odds {
  readonly #journal: Journal
  readonly #scenes: Probe[]

  constructor(journal: Journal, scenes: Probe[]) {
    this.#journal = journal
    this.#scenes = scenes
  }

  /** Of the scenes that run its place, the one that runs most of its neighbourhood. */
  likeliestScene(mutant: Mutant): Probe | undefined {
    const { place } = mutant
    if (place === undefined) return undefined
    const nearby = Array.from({ length: 2 * NEARBY }, (_, at) => place - NEARBY + at)
    const scoreOf = (probe: Probe): number =>
      nearby.filter((other) => this.#runs(probe, other)).length +
      (probe.sources.some((source) => isAbout(source, mutant)) ? NEARBY / 4 : 0)
    return this.#scenesThatRun(mutant)
      .map((probe) => ({ probe, score: scoreOf(probe) }))
      .toSorted((a, b) => b.score - a.score)[0]?.probe
  }

  /** First come those in the package that the claim is about, in code that few scenes run and none has passed. */
  rank(probe: Probe, failure: Failure, mutants: Mutant[]): Mutant[] {
    const doubtOf = (mutant: Mutant): number => {
      const scenes = this.#scenesThatRun(mutant)
      const passes = scenes.filter((scene) => this.#journal.hasPassed(scene, mutant))
      return (
        Math.log1p(passes.length) +
        Math.log1p(scenes.length) / 3 +
        (failure.probe.sources.some((source) => isAbout(source, mutant)) ? 0 : 3) +
        (this.#runs(probe, mutant.place) ? 0 : 4)
      )
    }
    return mutants
      .map((mutant) => ({ mutant, doubt: doubtOf(mutant) }))
      .toSorted((a, b) => a.doubt - b.doubt)
      .map(({ mutant }) => mutant)
  }

  #scenesThatRun({ place }: Mutant): Probe[] {
    return this.#scenes.filter((probe) => this.#runs(probe, place))
  }

  #runs(probe: Probe, place: number | undefined): boolean {
    return place !== undefined && reaches(this.#journal.reachOf(probe) as Buffer, place)
  }
}

/** Upstream keeps `dsh-tool-fs` in `packages/fs/tool-fs`. */
function isAbout(source: string, mutant: Mutant): boolean {
  return mutant.package.endsWith(`-${source.split('/')[2]}`)
}
