import type { Command } from 'commander'
import { InputError } from '../files/errors.ts'
import { printable } from '../files/text.ts'
import { parseYaml } from '../files/yaml-file.ts'
import type { Found } from '../kit/check/found.ts'
import { scenarioFileFor, writeFirstScenario } from '../kit/check/first-scenario.ts'
import { checkEach } from '../kit/check/several.ts'
import { type Subject, subjectOf } from '../kit/check/subject.ts'
import { readPatch } from '../kit/harness/home/patch-rows.ts'
import { commandLine } from '../kit/process/command.ts'
import { readPackage } from '../kit/runtimes/packages.ts'
import { summarize } from '../kit/runtimes/summary.ts'
import { rememberSecrets } from '../kit/secrets/redact.ts'
import { addMatrixOptions, flagged, type MatrixOptions, onEachRuntime } from './matrix.ts'
import { profileOption } from './profile-option.ts'
import {
  addReportOptions,
  checkReportOptions,
  finishReports,
  type ReportOptions,
  say,
  startProgress,
} from './reporting.ts'
import { chosen } from './runtime-option.ts'
import { findBrowser } from '../kit/process/find-browser.ts'

interface Options extends MatrixOptions, ReportOptions {
  profile?: string
  patch?: string[]
  config?: string
  with?: string[]
  browser: boolean
  init?: boolean
  ignoreRange?: boolean
}

interface Plugin {
  argument: string
  name: string
  subject: Subject
}

const HELP = `
The plugin runs with your rights. None of its package's scripts is run, so build it first.

Example:
  dsh-kit check .
  dsh-kit check ./word-count.ts --config '{ defaultUnit: chars }' --init
  dsh-kit check my-plugin-1.0.0.tgz --profile web
  dsh-kit check ./one ./two --dsh 0.1.0-rc.8 --dsh 0.2.1-rc.2 --ignore-range --html matrix.html`

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function define(command: Command): void {
  command
    .description(
      'Do with a plugin what its users will: install it, boot, try what it adds, open its page, reload and remove it.',
    )
    .argument('<plugin...>', 'a .js or .ts file, a package folder, a tarball or an npm spec; each is checked alone')
    .addOption(profileOption('those that the plugin needs'))
    .option('--patch <file>', 'a patch to apply after the plugin (repeatable)', repeated)
    .option('--config <yaml>', "the plugin's config, as YAML or JSON text")
    .option('--with <plugin>', 'a companion to install beside it (repeatable)', repeated)
    .option('--no-browser', 'do not open the page; it is then reported as not tried')
    .option('--init', 'also write a first scenario for each tool, command, setting, route and page that is found')
    .option('--ignore-range', "run a plugin whose version range excludes this DSH, through DSH's own exemption")
  addMatrixOptions(command)
  addReportOptions(command, ['json', 'junit', 'html', 'markdown'])
  command.addHelpText('after', HELP).action(async (given: string[], options: Options) => {
    process.exitCode = await check(pluginsOf(given), options)
  })
}

async function check(plugins: Plugin[], options: Options): Promise<number> {
  const { profile, patch: patches = [], ignoreRange: ignoresRange = false } = options
  const subjects = plugins.map(({ subject }) => subject)
  const only = subjects.length === 1 ? subjects[0] : undefined
  if (!only && (options.init || options.config !== undefined))
    throw new InputError(
      `${options.init ? '--init' : '--config'} is for one plugin, and ${subjects.length} are named. Check that one alone.`,
    )
  const companions = (options.with ?? []).map(subjectOf)
  const settings = { profile, patches, companions, usesBrowser: options.browser, config: parseConfig(options.config) }
  // A wrong DSH_KIT_BROWSER is bad input, and is better known at once.
  if (options.browser) findBrowser()
  for (const patch of patches) readPatch(patch)
  const written = only && options.init ? [scenarioFileFor(only)] : []
  checkReportOptions(options, [
    ...[...subjects, ...companions].map(({ source }) => source),
    ...patches,
    ...written,
    ...(flagged(options) ?? []),
  ])

  // A tarball's or a package's range is not known until it is installed.
  const local = subjects.filter(({ kind }) => kind === 'file' || kind === 'folder').map(({ source }) => source)
  const wanted =
    flagged(options) ?? chosen({ stance: 'newest', plugins: ignoresRange ? [] : local, from: only && local[0] })
  let first: { found: Found; version: string } | undefined
  const runs = await onEachRuntime('check', wanted, options, async (runtime, dsh) => {
    const { version } = runtime
    const progress = startProgress(plugins.length)
    const run = await checkEach(runtime, {
      plugins: plugins.map((plugin) => ({ ...plugin, rerun: rerunOf(plugin, dsh, options) })),
      options: settings,
      ignoresRange,
      onResult: progress.print,
      onPlugin(results, found) {
        progress.count(results)
        first ??= found && { found, version }
      },
    }).finally(progress.stop)
    return { runtime: summarize(runtime), ...run }
  })

  const exitCode = finishReports(runs, options)
  if (only && options.init) {
    const next = first
      ? writeFirstScenario(only, settings, first.found, first.version)
      : 'Wrote no scenario: mend the fault above first.'
    say(() => `\n${printable(next)}`)
  }
  return exitCode
}

/** Each plugin once, named as it was typed; but `.` says nothing to whoever reads the table. */
function pluginsOf(given: string[]): Plugin[] {
  const plugins = given.map((argument) => {
    const subject = subjectOf(argument)
    const packageName = /^[./\\]+$/.test(argument) && readPackage(subject.source)?.manifest.name
    return {
      argument,
      subject,
      name: packageName && !given.includes(packageName) ? packageName : argument.replace(/(?<=.)\/+$/, ''),
    }
  })
  return [...Map.groupBy(plugins, ({ subject }) => subject.source).values()].flatMap((same) => same.slice(0, 1))
}

function rerunOf({ argument }: Plugin, dsh: string, options: Options): string {
  const { profile, patch = [], config, ignoreRange } = options
  const flags = [
    ...(profile ? ['--profile', profile] : []),
    ...patch.flatMap((file) => ['--patch', file]),
    ...(config === undefined ? [] : ['--config', config]),
    ...(options.with ?? []).flatMap((companion) => ['--with', companion]),
    ...(options.browser ? [] : ['--no-browser']),
    ...(ignoreRange ? ['--ignore-range'] : []),
  ]
  return commandLine(['dsh-kit', 'check', argument, '--dsh', dsh, ...flags])
}

function parseConfig(text: string | undefined): unknown {
  if (text === undefined) return undefined
  const { data } = parseYaml(text, '--config')
  rememberSecrets(data)
  if (data?.constructor === Object) return data
  throw new InputError(`--config: give a YAML mapping, such as '{ key: value }'. For a file, use --patch.`)
}
