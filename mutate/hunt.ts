// Most mutants survive most scenes, so a scene is run with all that it reaches at once, and a failure is halved.
import type { Journal } from './journal.ts'
import type { Probe } from './probes.ts'
import type { Mutant } from './sample.ts'

/** Runs a probe on a runtime with these mutants in it, and says what failed. */
export type Trial = (probe: Probe, mutants: Mutant[]) => Promise<string | undefined>

/** Notes in the journal which of the mutants the probe passes with, and which of them fail it when alone. */
export async function sift(
  journal: Journal,
  trial: Trial,
  probe: Probe,
  mutants: Mutant[],
  verdict: 'caught' | 'stops the boot',
): Promise<void> {
  const suspects = mutants.filter((mutant) => !journal.verdictOn(mutant) && !journal.hasPassed(probe, mutant))
  const [first] = suspects
  if (!first) return
  const failure = await trial(probe, suspects)
  if (failure === undefined) return journal.notePass(probe, suspects)
  if (probe.narrowedTo) {
    await sift(journal, trial, probe.narrowedTo(failure), suspects, verdict)
    if (suspects.some((mutant) => journal.verdictOn(mutant))) return sift(journal, trial, probe, suspects, verdict)
  }
  if (suspects.length === 1) {
    // Only a failure that repeats counts, or a busy machine would raise the score.
    const again = await trial(probe, suspects)
    return again === undefined ? journal.notePass(probe, suspects) : journal.noteVerdict(first, verdict, again)
  }
  const half = Math.ceil(suspects.length / 2)
  for (const part of [suspects.slice(0, half), suspects.slice(half)]) await sift(journal, trial, probe, part, verdict)
}
