import type { Command } from 'commander'
import { summarize } from '../kit/runtimes/summary.ts'
import { InputError } from '../files/errors.ts'
import { redact } from '../kit/secrets/redact.ts'
import { findScenarioFiles, readScenarios } from '../kit/testing/scenario/find.ts'
import type { Scenario } from '../kit/testing/scenario/load.ts'
import { runScenarios } from '../kit/testing/scenario/run.ts'
import { addReportOptions, checkReportOptions, finishReports, type ReportOptions, startProgress } from './reporting.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime } from './runtime-option.ts'

interface TestCommandOptions extends RuntimeOptions, ReportOptions {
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
  addRuntimeOptions(command, { keep: true })
  addReportOptions(command, ['json', 'junit', 'html'])
  command.addHelpText('after', HELP).action(async (given: string[], options: TestCommandOptions) => {
    const paths = given.length > 0 ? given : ['.']
    const files = findScenarioFiles(paths)
    checkReportOptions(options, files)
    if (options.watch) await watch(paths, options)
    else process.exitCode = await test(readScenarios(files, options.name), options)
  })
}

async function test(scenarios: Scenario[], options: TestCommandOptions): Promise<number> {
  const { name, update, dsh } = options
  return onRuntime(options, async (runtime) => {
    const progress = startProgress(scenarios.length)
    const rerunFlags = dsh ? ['--dsh', dsh] : []
    const results = await runScenarios(scenarios, { name, update, rerunFlags }, progress.onResult).finally(
      progress.stop,
    )
    return finishReports({ format: 1, command: 'test', runtime: summarize(runtime), results }, options)
  })
}

async function watch(paths: string[], options: TestCommandOptions): Promise<never> {
  const { inputsOf, rerunOnChange } = await import('../kit/testing/scenario/watch.ts')
  const reports = [options.json, options.junit, options.html].flatMap((target) => target ?? [])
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
