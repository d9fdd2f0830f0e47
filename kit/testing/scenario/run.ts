import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import type { Result } from '../../report/results.ts'
import { groupsOf, type GroupReport, runGroup } from './group.ts'
import { loadScenarios, type Scenario } from './load.ts'
import { fileResultOf, type TestOptions } from './result.ts'
import { unusedByAll } from './unused.ts'
import { SharedCore } from '../reopen.ts'
import { checkOf } from '../unasked.ts'
import type { GroupsAhead } from './open-group.ts'

/** A cap, since each scenario holds two DSH processes in memory. */
const CONCURRENCY = Math.min(availableParallelism(), 8)

/** Runs the scenarios on the default runtime, and gives their results in the same order. */
export async function runScenarios(
  scenarios: Scenario[],
  options: TestOptions,
  onResult: (result: Result) => void = () => {},
  ahead?: GroupsAhead,
): Promise<Result[]> {
  const limit = pLimit(options.inspect ? 1 : CONCURRENCY)
  const groups = [...Map.groupBy(scenarios, ({ file }) => file).values()].flatMap(groupsOf)
  // A watch has booted each group's own by the time of the save.
  const core = groups.length > 1 && !ahead ? new SharedCore() : undefined
  let failure: { error: unknown } | undefined
  // After an error no more groups start, and those under way get to clean up.
  const reports = await limit.map(groups, async (group): Promise<GroupReport> => {
    const report = failure
      ? undefined
      : await runGroup(group, { ...options, core }, ahead).catch((error: unknown) => void (failure ??= { error }))
    report?.results.forEach(onResult)
    return report ?? { results: [], usage: [] }
  })
  await core?.close()
  if (failure) throw failure.error

  const byFile = Map.groupBy(
    reports.flatMap(({ usage }) => usage),
    ({ scenario }) => scenario.file,
  )
  const idle = [...byFile.values()].flatMap((usage) => {
    const findings = unusedByAll(usage)
    const claim = 'Some scenario uses each part of the shared set-up.'
    const [first] = usage
    return first && findings.length > 0
      ? fileResultOf(first.scenario, 'shared set-up', claim, [checkOf('the set-up was used', findings)], options)
      : []
  })
  idle.forEach(onResult)
  const order = new Map(scenarios.map(({ id }, index) => [id, index]))
  const positionOf = ({ id }: Result): number => order.get(id) ?? order.size
  return [...reports.flatMap(({ results }) => results), ...idle].toSorted((a, b) => positionOf(a) - positionOf(b))
}

/** For a command that has its own way to report. */
export function runScenarioFile(path: string): Promise<Result[]> {
  return runScenarios(loadScenarios(path), { rerunFlags: [] })
}
