// Runs inside a vitest worker: one case for each contract.
import type { Capability, Presence } from '../kit/harness/capabilities.ts'
import { commandLine } from '../kit/process/command.ts'
import { resolveRuntime } from '../kit/runtimes/resolve.ts'
import { type Result, VIAS } from '../kit/report/results.ts'
import type { Case } from '../kit/runner/suite.ts'
import { type Attempt, attempt, passed, type SceneRuns } from './attempt.ts'
import { type Entry, loadContracts, type Sources } from './catalogue.ts'
import { type Contract, sceneOf } from './contract.ts'
import { lineOf } from '../kit/harness/survey/line.ts'

export interface VerifyJob {
  ids: string[]
  sources: Sources
  presence: Partial<Record<Capability, Presence>>
  controls: boolean
  repeat: number
  /** The flags that a rerun needs to meet the same runtime. */
  rerunFlags: string[]
}

export default async function verifySuite(job: VerifyJob): Promise<Case<Result>[]> {
  const runtime = await resolveRuntime()
  const line = await lineOf(runtime)
  const entries = (await loadContracts(job.sources, line.name)).filter(({ contract }) => job.ids.includes(contract.id))
  const missingFor = ({ needs = [] }: Contract): Capability[] => needs.filter((need) => !job.presence[need])
  const byScene = Map.groupBy(
    entries.map(({ contract }) => contract).filter((contract) => missingFor(contract).length === 0),
    sceneOf,
  )
  const rounds = Array.from({ length: job.repeat }, (): SceneRuns => new Map())

  async function resultOf({ contract, file }: Entry): Promise<Result> {
    const { id, claim, source, hazard, needs = [] } = contract
    const reached = needs.map((need) => job.presence[need])
    const via = VIAS.findLast((candidate) => reached.includes(candidate)) ?? 'native'
    const known = { id, claim, source, via, hazard: hazard !== undefined, advice: hazard, flaky: false }
    const missing = missingFor(contract)
    if (missing.length > 0)
      return { ...known, status: 'unsupported', ms: 0, evidence: [], missing, reason: `needs ${missing.join(', ')}` }

    const startedAt = performance.now()
    const attempts: Attempt[] = []
    for (const sceneRuns of rounds)
      attempts.push(await attempt(line, contract, { sceneRuns, peers: byScene.get(sceneOf(contract)) ?? [] }))
    const failures = attempts.filter((one) => !passed(one))
    const shown = (failures[0] ?? attempts[0]) as Attempt
    const flaky = failures.length > 0 && failures.length < attempts.length
    return {
      ...known,
      status: failures.length > 0 ? 'fail' : 'pass',
      via: shown.standIn ? 'kit' : shown.addOn && via === 'native' ? 'add-on' : via,
      borrowed: shown.borrowed,
      ms: Math.round(performance.now() - startedAt),
      evidence: shown.checks,
      flaky,
      error: shown.error ?? (shown.checks.length === 0 ? 'The contract made no check.' : undefined),
      adapter: shown.adapter,
      timeline: shown.timeline,
      rerun: commandLine(['dsh-kit', 'verify', ...(file ? [file] : []), id, ...job.rerunFlags]),
      notes: [
        ...(flaky ? [`Failed ${failures.length} of ${attempts.length} runs.`] : []),
        ...(shown.kept ? [shown.kept] : []),
      ],
      ...(job.controls && verdictOnControl(contract, await attempt(line, contract, 'control'))),
    }
  }

  // The first judge of each scene goes early, so that the others do not hold a slot while they wait for it.
  const leads = (entry: Entry): boolean => byScene.get(sceneOf(entry.contract))?.[0] === entry.contract
  const ordered = [...entries.filter(leads), ...entries.filter((entry) => !leads(entry))]
  return ordered.map((entry) => ({ name: entry.contract.id, run: () => resultOf(entry) }))
}

function verdictOnControl({ control }: Contract, { checks, error }: Attempt): Pick<Result, 'control' | 'controlNote'> {
  const unmoved = control.mustFail.filter((name) => !checks.some((check) => check.name === name && !check.ok))
  if (error === undefined && unmoved.length === 0) return { control: 'caught', controlNote: control.why }
  const instead =
    error === undefined ? `These checks did not fail: ${unmoved.join(', ')}.` : `The run broke instead: ${error}`
  return { control: 'missed', controlNote: `${control.why} ${instead}` }
}
