// Most mutants survive most scenes, so a scene is run with many at once, and only a failure is traced to one.
import type { Journal } from './journal.ts'
import type { Failure, Probe } from './probes.ts'
import type { Mutant } from './sample.ts'

export interface Hunt {
  journal: Journal
  /** What a mutant that fails a probe is. */
  verdict: 'caught' | 'stops the boot'
  /** Runs a probe on a runtime with these mutants in it. */
  trial(probe: Probe, mutants: Mutant[]): Promise<Failure[]>
  /** The likeliest cause first. The order only saves runs. */
  rank(probe: Probe, failure: Failure, mutants: Mutant[]): Mutant[]
}

/** Notes in the journal which of the mutants the probe passes with, and which of them fail it when alone. */
export async function sift(hunt: Hunt, probe: Probe, mutants: Mutant[]): Promise<void> {
  const { journal, trial, rank } = hunt
  const suspects = mutants.filter((mutant) => !journal.verdictOn(mutant) && !journal.hasPassed(probe, mutant))
  if (suspects.length === 0) return
  const failures = await trial(probe, suspects)
  const [first] = failures
  if (!first) return journal.notePass(probe, suspects)

  const isExplained = (): boolean => suspects.some((mutant) => journal.verdictOn(mutant))
  const guesses = Map.groupBy(failures, (failure) => rank(probe, failure, suspects)[0] as Mutant)
  for (const [guess, [failure = first]] of guesses) await tryAlone(hunt, failure, guess)
  const others = rank(probe, first, suspects).slice(1)
  if (!isExplained() && others.length > 0 && (await trial(first.probe, others)).length > 0)
    await search(hunt, first, others, isExplained)
  if (isExplained()) return sift(hunt, probe, suspects)

  // The failure takes two mutants, or what the scene did before, or it was chance.
  if (suspects.length > 1) {
    const half = Math.ceil(suspects.length / 2)
    for (const part of [suspects.slice(0, half), suspects.slice(half)]) await sift(hunt, probe, part)
    return
  }
  if (first.probe !== probe) await tryAlone(hunt, { ...first, probe }, suspects[0] as Mutant)
  if (!isExplained()) journal.notePass(probe, suspects)
}

/** Only a failure that comes again, and not without the mutant, counts. Else a busy machine would raise the score. */
async function tryAlone({ journal, trial, verdict }: Hunt, { what, probe }: Failure, mutant: Mutant): Promise<void> {
  if (journal.verdictOn(mutant)) return
  const again = await trial(probe, [mutant])
  const same = verdict === 'caught' ? again.find((failure) => failure.what === what) : again[0]
  if (!same) return
  if (verdict === 'caught' && (await trial(probe, [])).some((failure) => failure.what === what)) return
  journal.noteVerdict(mutant, verdict, same.what)
}

/** Tries ever larger groups from the front, and halves the first that fails. */
async function search(hunt: Hunt, failure: Failure, ranked: Mutant[], isExplained: () => boolean): Promise<void> {
  let left = ranked
  for (let most = 1; left.length > 1 && !isExplained(); most *= 3) {
    const front = left.slice(0, Math.min(most, Math.floor(left.length / 2)))
    if (front.length === 1) await tryAlone(hunt, failure, front[0] as Mutant)
    const isInFront = front.length > 1 && (await hunt.trial(failure.probe, front)).length > 0
    left = isInFront ? front : left.slice(front.length)
  }
  if (left[0] && !isExplained()) await tryAlone(hunt, failure, left[0])
}
