import type { Command } from 'commander'
import { summarize } from '../kit/runtimes/summary.ts'
import { InputError } from '../files/errors.ts'
import { redact } from '../kit/secrets/redact.ts'
import { findScenarioFiles, readScenarios } from '../kit/testing/scenario/find.ts'
import { filesReadBy, pluginsOf, type Scenario } from '../kit/testing/scenario/load.ts'
import { withRangeWarnings } from '../kit/testing/scenario/ranges.ts'
import { runScenarios } from '../kit/testing/scenario/run.ts'
import { addReportOptions, checkReportOptions, finishReports, type ReportOptions, startProgress } from './reporting.ts'
import { addMatrixOptions, flagged, type MatrixOptions, onEachRuntime } from './matrix.ts'
import { chooseDsh } from '../kit/runtimes/choose.ts'

interface TestCommandOptions extends MatrixOptions, ReportOptions {
  name?: string
  update?: boolean
  watch?: boolean
}

const HELP = `
Example:
  dsh-kit test
  dsh-kit test word-count.dsh.yaml --watch
  dsh-kit test tests --junit reports/scenarios.xml`

export function define(command: Command): void {
  command
    .description('Run *.dsh.yaml scenarios: real DSH turns with your plugins, against a scripted model.')
    .argument('[path...]', 'scenario files, or folders to search (default: this folder)')
    .option('--name <text>', 'run only the scenarios whose name holds this text')
    .option('--watch', 'run again whenever a plugin, patch or scenario changes')
    .option('--update', 'write the snapshots of the scenarios that otherwise pass')
  addMatrixOptions(command)
  addReportOptions(command, ['json', 'junit', 'html', 'markdown'])
  command.addHelpText('after', HELP).action(async (given: string[], options: TestCommandOptions) => {
    const paths = given.length > 0 ? given : ['.']
    const files = findScenarioFiles(paths)
    checkReportOptions(options, files)
    if (options.watch) await watch(paths, options)
    else process.exitCode = await test(readScenarios(files, options.name), options)
  })
}

async function test(scenarios: Scenario[], options: TestCommandOptions): Promise<number> {
  checkReportOptions(options, [...new Set(scenarios.flatMap(filesReadBy))])
  const byRelease = scenariosByRelease(scenarios, flagged(options))
  if (options.update) refuseRivalSnapshots(byRelease)
  const runs = await onEachRuntime('test', [...byRelease.keys()], options, async (runtime, dsh) => {
    const own = byRelease.get(dsh) ?? []
    const progress = startProgress(own.length)
    const rerunFlags = flagged(options) || byRelease.size > 1 ? ['--dsh', dsh] : []
    const results = await runScenarios(own, { update: options.update, rerunFlags }, progress.onResult).finally(
      progress.stop,
    )
    return { runtime: summarize(runtime), results: await withRangeWarnings(results, own, runtime) }
  })
  return finishReports(runs, options)
}

/** A flag overrides what any file names. */
function scenariosByRelease(scenarios: Scenario[], flags: string[] | undefined): Map<string, Scenario[]> {
  if (flags) return new Map(flags.map((dsh) => [dsh, scenarios]))
  const byRelease = new Map<string, Scenario[]>()
  const hints = new Set<string>()
  for (const alike of Map.groupBy(scenarios, (one) => JSON.stringify([one.file, one.dsh, pluginsOf(one)])).values()) {
    const [first] = alike as [Scenario]
    const { all, hint } = chooseDsh({ named: first.dsh, stance: 'stored', plugins: pluginsOf(first), from: first.file })
    if (hint) hints.add(hint.replace('with --dsh,', 'with "dsh:" in the scenario, with --dsh,'))
    for (const dsh of all) byRelease.set(dsh, [...(byRelease.get(dsh) ?? []), ...alike])
  }
  for (const hint of hints) console.error(`dsh-kit: ${hint}`)
  const order = new Map(scenarios.map((scenario, at) => [scenario, at]))
  for (const own of byRelease.values()) own.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0))
  return byRelease
}

/** The last release would overwrite what the others wrote, and each would pass. */
function refuseRivalSnapshots(byRelease: Map<string, Scenario[]>): void {
  const writers = Map.groupBy([...byRelease.values()].flat(), ({ snapshot }) => snapshot)
  const [scenario] = [...writers].find(([snapshot, { length }]) => snapshot && length > 1)?.[1] ?? []
  if (scenario && byRelease.size > 1)
    throw new InputError(
      `${scenario.place()}: --update would write this snapshot from several releases. Name one with --dsh.`,
    )
}

async function watch(paths: string[], options: TestCommandOptions): Promise<never> {
  const { inputsOf, rerunOnChange } = await import('../kit/testing/scenario/watch.ts')
  const reports = [options.json, options.junit, options.html, options.markdown].flatMap((target) => target ?? [])
  return rerunOnChange(paths, reports, async (alsoWatch) => {
    try {
      const scenarios = readScenarios(findScenarioFiles(paths), options.name)
      alsoWatch(scenarios.flatMap(inputsOf))
      await test(scenarios, options)
    } catch (error) {
      // A file that is half edited must not end the watch.
      if (!(error instanceof InputError)) throw error
      console.error(redact(`dsh-kit: ${error.message}`))
    }
    console.error('\ndsh-kit: waiting for changes. Ctrl-C ends it.')
  })
}
