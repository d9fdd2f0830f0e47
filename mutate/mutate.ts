import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import { EnvironmentError } from '../files/errors.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { Copy } from './copy.ts'
import { sift, type Trial } from './hunt.ts'
import type { Journal } from './journal.ts'
import type { Probe } from './probes.ts'
import { mutantsIn, observe, ownFiles, reaches, reachOf } from './reach.ts'
import type { Mutant } from './sample.ts'

export interface Plan {
  runtime: Runtime
  journal: Journal
  boots: Probe[]
  scenes: Probe[]
  tell(line: string): void
}

/** More than cores, since a mutant that hangs DSH only waits. */
const WORKERS = Math.min(availableParallelism() * 2, 12)
/** How many places on each side of a mutant count as its neighbourhood. */
const NEARBY = 60
/** Where many of them will fail, a larger group only adds halvings, and leaves the other workers idle. */
const GROUP_SIZE = 8

/** Every change that can be made to the files that the stock profiles load. */
export async function allMutants({ runtime, journal, boots }: Plan): Promise<Mutant[]> {
  if (!journal.files) {
    const seen = await pLimit(WORKERS).map(boots, (probe) => observe(runtime, probe))
    const failure = seen.find((boot) => boot.failure)?.failure
    if (failure) throw new EnvironmentError(`with no mutant in DSH ${runtime.version}, ${failure}.`)
    journal.noteFiles(
      ownFiles(
        runtime,
        seen.flatMap(({ ran }) => ran),
      ),
    )
  }
  return mutantsIn(runtime, journal.files ?? [])
}

/** Gives each mutant of the sample a verdict in the journal. */
export async function judge(plan: Plan, all: Mutant[], sample: Mutant[]): Promise<void> {
  const { runtime, journal, boots, scenes, tell } = plan
  const open = (): Mutant[] => sample.filter((mutant) => !journal.verdictOn(mutant))
  if (open().length === 0) return
  await mapReach(plan, all)
  const isReached = (probe: Probe, mutant: Mutant): boolean => reaches(journal.reachOf(probe) as Buffer, mutant)
  const reachedBy = (probe: Probe): Mutant[] => sample.filter((mutant) => isReached(probe, mutant))

  const limit = pLimit(WORKERS)
  const idle = await Promise.all(Array.from({ length: WORKERS }, () => Copy.of(runtime)))
  const copies = [...idle]
  const trial: Trial = async (probe, mutants) => {
    const copy = idle.pop() as Copy
    return copy.run(probe, mutants).finally(() => idle.push(copy))
  }
  try {
    for (const probe of boots) {
      tell(`${open().length} mutants open; booting ${probe.name}`)
      await limit.map(inGroups(reachedBy(probe)), (group) => sift(journal, trial, probe, group, 'stops the boot'))
    }

    // Halving a failure takes many runs, so each scene first meets the few mutants that it is likeliest to catch.
    const byNearest = Map.groupBy(open(), (mutant) => {
      const neighbours = all.slice(Math.max(0, mutant.index - NEARBY), mutant.index + NEARBY)
      return scenes
        .filter((probe) => isReached(probe, mutant))
        .map((probe) => ({ probe, score: neighbours.filter((other) => isReached(probe, other)).length }))
        .toSorted((a, b) => b.score - a.score)[0]?.probe
    })
    for (const mutant of byNearest.get(undefined) ?? []) journal.noteVerdict(mutant, 'not reached')
    const rounds = [
      ...scenes.flatMap((probe) => inGroups(byNearest.get(probe) ?? []).map((group) => ({ probe, group }))),
      ...scenes.map((probe) => ({ probe, group: reachedBy(probe) })),
    ]
    await limit.map(rounds, ({ probe, group }, at) => {
      if (at % 25 === 0) tell(`${open().length} mutants open; round ${at + 1} of ${rounds.length}`)
      return sift(journal, trial, probe, group, 'caught')
    })
    for (const mutant of open()) journal.noteVerdict(mutant, 'survived')
  } finally {
    for (const copy of copies) copy.remove()
  }
}

function inGroups(mutants: Mutant[]): Mutant[][] {
  return [...Map.groupBy(mutants, (_mutant, at) => Math.floor(at / GROUP_SIZE)).values()]
}

async function mapReach({ runtime, journal, boots, scenes, tell }: Plan, all: Mutant[]): Promise<void> {
  const unmapped = [...boots, ...scenes].filter((probe) => !journal.reachOf(probe))
  if (unmapped.length > 0) tell(`finding the code that each of ${unmapped.length} boots and scenes runs`)
  await pLimit(WORKERS).map(unmapped, async (probe) => {
    const { failure, ran } = await observe(runtime, probe)
    if (failure) tell(`${failure} fails with no mutant, so its scene is left out`)
    journal.noteReach(probe, reachOf(runtime, all, failure ? [] : ran))
  })
}
