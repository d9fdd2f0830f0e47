import { availableParallelism } from 'node:os'
import { CAPABILITIES, type Capability, presenceOf } from '../kit/harness/capabilities.ts'
import { assertBoots } from '../kit/harness/health.ts'
import { kitModule } from '../files/kit-files.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { EnvironmentError } from '../files/errors.ts'
import { nearest } from '../files/nearest.ts'
import type { Result } from '../kit/report/results.ts'
import { runSuite } from '../kit/runner/run-suite.ts'
import { type Entry, loadContracts, sourcesOf } from './catalogue.ts'
import type { VerifyJob } from './suite.ts'
import { lineNameOf } from '../kit/harness/lines/index.ts'

/** More contracts than cores, since each spends part of its time waiting; a cap, since each holds a DSH in memory. */
const CONCURRENCY = Math.min(availableParallelism() * 2, 12)

/** Throws unless the runtime boots and has every required capability. Gives what the contracts' needs come to. */
export async function preflight(
  runtime: Runtime,
  entries: Entry[],
  required: string[],
): Promise<VerifyJob['presence']> {
  const ids = new Set(entries.map(({ contract }) => contract.id))
  const onThisLine = await loadContracts(sourcesOf(entries), lineNameOf(runtime.version))
  const needs = onThisLine.flatMap(({ contract }) => (ids.has(contract.id) && contract.needs) || [])
  const needed = new Set<string>([...required, ...needs])
  const probes = CAPABILITIES.filter((name) => needed.has(name)).map(
    async (name) => [name, await presenceOf(runtime, name)] as const,
  )
  // A runtime that does not boot would look as if it lacked things, so that error goes first.
  const [boots, observed] = await Promise.allSettled([assertBoots(runtime), Promise.all(probes)])
  if (boots.status === 'rejected') throw boots.reason
  if (observed.status === 'rejected')
    throw new EnvironmentError(`cannot tell what this DSH has: ${observed.reason.message}`)

  const presence: VerifyJob['presence'] = Object.fromEntries(observed.value)
  const missing = required.filter((name) => !presence[name as Capability])
  if (missing.length === 0) return presence
  throw new EnvironmentError(
    `capability_mismatch: DSH ${runtime.version} lacks ${missing.map(withGuess).join(', ')}. The capabilities are: ${CAPABILITIES.join(', ')}.`,
  )
}

function withGuess(name: string): string {
  if ((CAPABILITIES as string[]).includes(name)) return name
  const guess = nearest(name, CAPABILITIES)
  return `${name} (no such capability${guess ? `; did you mean "${guess}"?` : ''})`
}

/** Runs the contracts on the process's default runtime, and gives their results in the same order. */
export async function runContracts(
  entries: Entry[],
  options: Omit<VerifyJob, 'ids' | 'sources'>,
  onResult: (result: Result) => void,
): Promise<Result[]> {
  const ids = entries.map(({ contract }) => contract.id)
  const job: VerifyJob = { ...options, ids, sources: sourcesOf(entries) }
  const results = await runSuite<Result>({
    module: kitModule('verify/suite'),
    argument: job,
    concurrency: CONCURRENCY,
    onResult,
  })
  return results.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
}
