import { type Command, Option } from 'commander'
import { summarize } from '../kit/runtimes/summary.ts'
import { InputError } from '../files/errors.ts'
import { redact } from '../kit/secrets/redact.ts'
import { findScenarioFiles, readScenarios } from '../kit/testing/scenario/find.ts'
import { filesReadBy, type Scenario } from '../kit/testing/scenario/load.ts'
import { withRangeWarnings } from '../kit/testing/scenario/ranges.ts'
import { runScenarios } from '../kit/testing/scenario/run.ts'
import {
  addReportOptions,
  checkReportOptions,
  finishReports,
  type ReportOptions,
  say,
  startProgress,
} from './reporting.ts'
import { addMatrixOptions, flagged, type MatrixOptions, onEachRuntime } from './matrix.ts'
import { NO_DEADLINE_MS, startCoverage, withDebugger } from '../kit/testing/scenario/instruments.ts'
import type { Dsh } from '../kit/testing/dsh.ts'
import { type Launch, mergeLaunch } from '../kit/harness/home/options.ts'
import { GroupsAhead } from '../kit/testing/scenario/open-group.ts'
import { refuseRivalSnapshots, scenariosByRelease } from '../kit/testing/scenario/releases.ts'

interface TestCommandOptions extends MatrixOptions, ReportOptions {
  name?: string
  update?: boolean
  watch?: boolean
  coverage?: boolean
  lcov?: string
  inspect?: boolean
}

const LCOV_FILE = 'coverage/lcov.info'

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
    .option('--coverage', `show which lines of the plugins ran, and write them to ${LCOV_FILE}`)
    .addOption(new Option('--lcov <file>', 'as --coverage, to this file').implies({ coverage: true }))
    .option('--inspect', 'wait for a debugger and stop in the plugin, with the deadlines off')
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

async function test(scenarios: Scenario[], options: TestCommandOptions, ahead?: GroupsAhead): Promise<number> {
  const inputs = [...new Set(scenarios.flatMap(filesReadBy))]
  checkReportOptions(options, inputs)
  if (options.coverage) checkReportOptions({ json: options.lcov ?? LCOV_FILE }, inputs)
  const { update, inspect, lcov = LCOV_FILE } = options
  const coverage = options.coverage ? startCoverage() : undefined
  const tellOfDebugger = (url: string): void => console.error(`dsh-kit: DSH waits for a debugger at ${url}`)
  const instrument = (dsh: Dsh): Launch =>
    mergeLaunch(coverage?.launch ?? {}, inspect ? withDebugger(dsh, tellOfDebugger) : {})
  const limits = inspect ? { ...options, timeout: NO_DEADLINE_MS / 1000 } : options
  const byRelease = scenariosByRelease(scenarios, flagged(options), (hint) => console.error(`dsh-kit: ${hint}`))
  if (options.update) refuseRivalSnapshots(byRelease)
  const runs = await onEachRuntime('test', [...byRelease.keys()], limits, async (runtime, dsh) => {
    const own = byRelease.get(dsh) ?? []
    const progress = startProgress(own.length)
    const rerunFlags = flagged(options) || byRelease.size > 1 ? ['--dsh', dsh] : []
    const results = await runScenarios(
      own,
      { update, inspect, instrument, rerunFlags },
      progress.onResult,
      ahead,
    ).finally(progress.stop)
    return { runtime: summarize(runtime), results: await withRangeWarnings(results, own, runtime) }
  })
  const table = await coverage?.report(lcov)
  if (table) say(() => `\n${table}Wrote ${lcov}`)
  return finishReports(runs, options)
}

async function watch(paths: string[], options: TestCommandOptions): Promise<never> {
  const { inputsOf, rerunOnChange } = await import('../kit/testing/scenario/watch.ts')
  const reports = [options.json, options.junit, options.html, options.markdown, options.lcov].flatMap(
    (target) => target ?? [],
  )
  // A process that starts ahead has run code before a debugger or a count could see it.
  const ahead = options.inspect || options.coverage ? undefined : new GroupsAhead()
  return rerunOnChange(paths, reports, async (alsoWatch) => {
    try {
      const scenarios = readScenarios(findScenarioFiles(paths), options.name)
      alsoWatch(scenarios.flatMap(inputsOf))
      await test(scenarios, options, ahead)
    } catch (error) {
      // A file that is half edited must not end the watch.
      if (!(error instanceof InputError)) throw error
      console.error(redact(`dsh-kit: ${error.message}`))
    }
    console.error('\ndsh-kit: waiting for changes. Ctrl-C ends it.')
    await ahead?.getReady()
  })
}
