import { availableParallelism } from 'node:os'
import { kitModule } from '../../../files/kit-files.ts'
import type { Result } from '../../report/results.ts'
import { runSuite } from '../../runner/run-suite.ts'
import type { Scenario } from './load.ts'
import type { TestOptions } from './result.ts'

/** A cap, since each scenario holds two DSH processes in memory. */
const CONCURRENCY = Math.min(availableParallelism(), 8)

/** Runs the scenarios on the process's default runtime, and gives their results in the same order. */
export async function runScenarios(
  scenarios: Scenario[],
  options: TestOptions,
  onResult: (result: Result) => void,
): Promise<Result[]> {
  const groups = await runSuite<Result[]>({
    module: kitModule('kit/testing/scenario/suite'),
    argument: { files: [...new Set(scenarios.map(({ file }) => file))], options },
    concurrency: CONCURRENCY,
    onResult: (results) => results.forEach((result) => onResult(result)),
  })
  const order = new Map(scenarios.map(({ id }, index) => [id, index]))
  const positionOf = ({ id }: Result): number => order.get(id) ?? order.size
  return groups.flat().toSorted((a, b) => positionOf(a) - positionOf(b))
}
