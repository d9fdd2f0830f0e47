import { rangeWarning } from '../../diagnose/range.ts'
import { lineOf } from '../../harness/survey/line.ts'
import type { Result } from '../../report/results.ts'
import { admits, rangeOf } from '../../runtimes/range.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { pluginsOf, type Scenario } from './load.ts'

/** A DSH with no version gate loads a plugin whose range excludes it, and says nothing. */
export async function withRangeWarnings(results: Result[], scenarios: Scenario[], runtime: Runtime): Promise<Result[]> {
  const ranges = [...new Set(scenarios.flatMap(pluginsOf))].map((plugin) => [plugin, rangeOf(plugin)] as const)
  const unmet = new Map(ranges.filter(([, range]) => !admits(range, runtime.version)))
  if (unmet.size === 0 || (await lineOf(runtime)).core.hasVersionGate) return results
  const plugins = new Map(scenarios.map((scenario) => [scenario.id, pluginsOf(scenario)]))
  return results.map((result) => {
    const excluding = (plugins.get(result.id) ?? [])
      .map((plugin) => unmet.get(plugin))
      .filter((range) => range !== undefined)
    const warnings = excluding.map((range) => rangeWarning(range, runtime.version, false))
    return warnings.length > 0 ? { ...result, warnings: [...(result.warnings ?? []), ...warnings] } : result
  })
}
