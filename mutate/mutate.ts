import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import { EnvironmentError } from '../files/errors.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { Copy } from './copy.ts'
import { type Hunt, sift } from './hunt.ts'
import type { Journal } from './journal.ts'
import { Odds } from './odds.ts'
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
const WORKERS = Math.min(availableParallelism() * 4, 16)
const RUNS_TO_A_LINE = 50
/** Where many of them will fail, a larger group only adds halvings, and leaves the other workers idle. */
const GROUP_SIZE = 16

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
  // Where a planted change takes effect is not known, so it meets every scene.
  const meets = (probe: Probe, { kind, place = 0 }: Mutant): boolean =>
    journal.isUsable(probe) && (kind === 'planted' || reaches(journal.reachOf(probe) as Buffer, place))
  const metBy = (probe: Probe): Mutant[] => sample.filter((mutant) => meets(probe, mutant))
  const odds = new Odds(journal, scenes)

  const limit = pLimit(WORKERS)
  const idle = await Promise.all(Array.from({ length: WORKERS }, () => Copy.of(runtime)))
  const copies = [...idle]
  let runs = 0
  const huntFor = (verdict: Hunt['verdict']): Hunt => ({
    journal,
    verdict,
    rank: (...args) => odds.rank(...args),
    async trial(probe, mutants) {
      if (++runs % RUNS_TO_A_LINE === 0) tell(`${open().length} mutants open after ${runs} runs; at ${probe.name}`)
      const copy = idle.pop() as Copy
      return copy.run(probe, mutants).finally(() => idle.push(copy))
    },
  })
  try {
    for (const probe of boots) {
      tell(`${open().length} mutants open; booting ${probe.name}`)
      await limit.map(inGroups(metBy(probe)), (group) => sift(huntFor('stops the boot'), probe, group))
    }

    // Tracing a failure takes many runs, so each scene first meets the few mutants that it is likeliest to catch.
    const likeliest = Map.groupBy(open(), (mutant) =>
      odds.likeliestScene(
        mutant,
        scenes.filter((probe) => meets(probe, mutant)),
      ),
    )
    for (const mutant of likeliest.get(undefined) ?? []) journal.noteVerdict(mutant, 'not reached')
    const rounds = [
      ...scenes.flatMap((probe) => inGroups(likeliest.get(probe) ?? []).map((group) => ({ probe, group }))),
      ...scenes.map((probe) => ({ probe, group: metBy(probe) })),
    ]
    await limit.map(rounds, ({ probe, group }) => sift(huntFor('caught'), probe, group))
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
