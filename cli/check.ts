import type { Command } from 'commander'
import { checkPlugin } from '../kit/check/check.ts'
import { scenarioFileFor, writeFirstScenario } from '../kit/check/first-scenario.ts'
import { subjectOf } from '../kit/check/subject.ts'
import { readPatch } from '../kit/harness/home/patch-rows.ts'
import { warningsAbout } from '../kit/runtimes/summary.ts'
import { InputError } from '../files/errors.ts'
import { parseYaml } from '../files/yaml-file.ts'
import { renderResultLine } from '../kit/report/terminal/result-line.ts'
import { printable } from '../files/text.ts'
import { profileOption } from './profile-option.ts'
import { addReportOptions, checkReportOptions, finishReports, type ReportOptions, say } from './reporting.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime } from './runtime-option.ts'

interface Options extends RuntimeOptions, ReportOptions {
  profile?: string
  patch?: string[]
  config?: string
  init?: boolean
}

const HELP = `
The plugin runs with your rights. None of its package's scripts is run, so build it first.

Example:
  dsh-kit check .
  dsh-kit check ./word-count.ts --config '{ defaultUnit: chars }' --init
  dsh-kit check my-plugin-1.0.0.tgz --profile web`

export function define(command: Command): void {
  command
    .description('Do with a plugin what its users will: pack it, install it, boot, run a turn, exit and reopen.')
    .argument('<plugin>', 'a .js or .ts file, a package folder, a tarball or an npm spec')
    .addOption(profileOption())
    .option('--patch <file>', 'a patch to apply after the plugin (repeatable)', (file, earlier: string[] = []) => [
      ...earlier,
      file,
    ])
    .option('--config <yaml>', "the plugin's config, as YAML or JSON text")
    .option('--init', "also write a first scenario from the tools' schemas")
  addRuntimeOptions(command, { keep: true })
  addReportOptions(command, ['json', 'junit'])
  command.addHelpText('after', HELP).action(async (plugin: string, options: Options) => {
    process.exitCode = await check(plugin, options)
  })
}

async function check(plugin: string, options: Options): Promise<number> {
  const { profile = 'headless', patch: patches = [] } = options
  const subject = subjectOf(plugin)
  const settings = { profile, patches, config: parseConfig(options.config) }
  for (const patch of patches) readPatch(patch)
  checkReportOptions(options, [subject.source, ...patches, ...(options.init ? [scenarioFileFor(subject)] : [])])

  return onRuntime(
    options,
    async (runtime) => {
      const { results, added } = await checkPlugin(runtime, subject, settings, (result) =>
        say((paint) => renderResultLine(result, paint)),
      )
      const used = { version: runtime.version, node: process.versions.node, notes: warningsAbout(runtime) }
      const exitCode = finishReports({ format: 1, command: 'check', runtime: used, results }, options)
      if (options.init) {
        const next = added
          ? writeFirstScenario(subject, settings, added, runtime.version)
          : 'Wrote no scenario: mend the fault above first.'
        say(() => `\n${printable(next)}`)
      }
      return exitCode
    },
    { stance: 'newest', plugins: [subject.source] },
  )
}

function parseConfig(text: string | undefined): unknown {
  if (text === undefined) return undefined
  const { data } = parseYaml(text, '--config')
  if (data?.constructor === Object) return data
  throw new InputError(`--config: give a YAML mapping, such as '{ key: value }'. For a file, use --patch.`)
}
