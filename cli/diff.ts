import { existsSync } from 'node:fs'
import { type Command, Option } from 'commander'
import { EnvironmentError, InputError } from '../files/errors.ts'
import { counted, oneLine } from '../files/text.ts'
import { subjectOf } from '../kit/check/subject.ts'
import { type Behaviour, type Diff, exitCodeOf, pluginsDiff, runtimeDiff } from '../kit/diff/diff.ts'
import { behaviourKey, resultsOf, surfaceOf } from '../kit/diff/observed.ts'
import { diffPlugin, type PluginDiff } from '../kit/diff/plugin/plugin.ts'
import { Comparison } from '../kit/diff/surface/compare.ts'
import { renderHtml } from '../kit/diff/views/html.ts'
import { renderMarkdown } from '../kit/diff/views/markdown.ts'
import { outlineOf } from '../kit/diff/views/outline-diff.ts'
import { renderTerminal } from '../kit/diff/views/terminal.ts'
import { withDefaults } from '../kit/process/defaults.ts'
import type { Result } from '../kit/report/results.ts'
import { startLiveLine } from '../kit/report/terminal/live-line.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { redact, redactDeep } from '../kit/secrets/redact.ts'
import type { Entry } from '../verify/catalogue.ts'
import { selectContracts } from '../verify/select.ts'
import { preflight, runContracts } from '../verify/verify.ts'
import { addReportOptions, checkReportOptions, type ReportOptions, say, writeReports } from './reporting.ts'
import { addTimeoutOption, onRuntime } from './runtime-option.ts'

interface Options extends ReportOptions {
  plugin?: string[]
  contracts?: string[]
  run: boolean
  all?: boolean
  timeout?: number
}

type Runtimes = [from: Runtime, to: Runtime]

/** Off a terminal, a long run prints a line at each such share of it. */
const PROGRESS_STEPS = 10

const HELP = `
Exit 0: nothing changed (for the plugins). 1: something did. A plugin runs with your rights, unless --no-run is given.

Example:
  dsh-kit diff 0.1.0-rc.8 0.2.1-rc.2 --plugin .
  dsh-kit diff 0.1.0-rc.8 0.2.1-rc.2 --no-run --html upgrade.html
  dsh-kit diff 0.2.1-rc.2 ../my-dsh --contracts subagents`

export function define(command: Command): void {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]
  command
    .description('Report what differs between two DSH runtimes, or what of that touches your plugins.')
    .argument('<from>', 'a path, version or dist-tag, as for --dsh')
    .argument('<to>', 'another')
    .option('--plugin <plugin>', 'only what touches this file, folder, tarball or npm spec (repeatable)', collect)
    .addOption(
      new Option('--contracts <filter>', 'compare the behaviour of this area, id or glob alone (repeatable)')
        .argParser(collect)
        .conflicts(['plugin', 'run']),
    )
    .option('--no-run', 'run no contract and no plugin: compare the surfaces, and read the source')
    .option('--all', 'also list undeclared members, wordings and all that is new')
  addTimeoutOption(command)
  addReportOptions(command, ['json', 'markdown', 'html'])
  command.addHelpText('after', HELP).action(async (from: string, to: string, options: Options) => {
    const timeoutMs = options.timeout && options.timeout * 1000
    process.exitCode = await withDefaults({ timeoutMs }, () => diff(from, to, options))
  })
}

async function diff(from: string, to: string, options: Options): Promise<number> {
  if (from.trim() === '' || to.trim() === '')
    throw new InputError('FROM or TO is empty. Name a path, a version or a dist-tag.')
  const subjects = [...new Set(options.plugin)].map((name) => ({ name, subject: subjectOf(name) }))
  const entries = subjects.length === 0 && options.run ? await selectContracts(options.contracts ?? []) : []
  const inputs = [
    from,
    to,
    ...subjects.map(({ subject }) => subject.source),
    ...entries.flatMap(({ file }) => file ?? []),
  ]
  checkReportOptions(
    options,
    inputs.filter((input) => existsSync(input)),
  )

  const runtimes: Runtimes = [
    await onRuntime({ dsh: from }, (runtime) => runtime),
    await onRuntime({ dsh: to }, (runtime) => runtime),
  ]
  const look = (runtime: Runtime): ReturnType<typeof surfaceOf> =>
    surfaceOf(runtime, () => tell(`looking at DSH ${runtime.version}, once.`))
  const comparison = new Comparison(await look(runtimes[0]), await look(runtimes[1]))
  if (subjects.length === 0) {
    const behaviour = options.run
      ? await behaviourOf(runtimes, entries)
      : 'No contract was run (--no-run), so behaviour is not compared.'
    const notes = options.contracts ? [`Behaviour is compared only for ${options.contracts.join(', ')}.`] : []
    const found = runtimeDiff(comparison, behaviour, notes)
    return finish({ ...found, complete: found.complete && (!options.run || found.behaviour !== undefined) }, options)
  }

  const plugins: PluginDiff[] = []
  for (const [at, { name, subject }] of subjects.entries()) {
    tell(`plugin ${at + 1} of ${subjects.length}: ${name}`)
    plugins.push(await diffPlugin({ name, subject, runtimes, comparison, run: options.run }))
  }
  return finish(pluginsDiff(comparison, plugins), options)
}

function finish(found: Diff, options: Options): number {
  const diff = redactDeep(found)
  const outline = outlineOf(diff, options)
  say((paint) => renderTerminal(outline, paint))
  writeReports(options, {
    json: () => `${JSON.stringify(diff, null, 2)}\n`,
    markdown: () => renderMarkdown(outline),
    html: () => renderHtml(outline),
  })
  return exitCodeOf(diff)
}

/** A runtime on which no contract can run still has a surface to compare, so that is only said. */
async function behaviourOf(runtimes: Runtimes, entries: Entry[]): Promise<Behaviour | string> {
  const [first = '', second = ''] = runtimes.map(behaviourKey)
  try {
    const before = await resultsOn(runtimes[0], first, entries)
    return { before, after: first === second ? before : await resultsOn(runtimes[1], second, entries) }
  } catch (error) {
    if (!(error instanceof EnvironmentError)) throw error
    return `Behaviour is not compared: ${error.message}`
  }
}

function resultsOn(runtime: Runtime, key: string, entries: Entry[]): Promise<Result[]> {
  const run = async (ids: string[]): Promise<Result[]> => {
    const wanted = entries.filter(({ contract }) => ids.includes(contract.id))
    tell(`running ${counted(wanted.length, 'contract')} on DSH ${runtime.version}.`)
    const presence = await preflight(runtime, wanted, [])
    let done = 0
    const status = (): string => `${done}/${wanted.length} done`
    const live = startLiveLine(process.stderr, status)
    const step = Math.max(PROGRESS_STEPS, Math.ceil(wanted.length / PROGRESS_STEPS))
    const onResult = (): void => void (++done % step === 0 && !process.stderr.isTTY && tell(status()))
    return runContracts(wanted, { presence, controls: false, repeat: 1, rerunFlags: [] }, onResult).finally(live.stop)
  }
  // A file of the user's own contracts is no part of the key.
  const ids = entries.map(({ contract }) => contract.id)
  return withDefaults({ runtime: runtime.location }, () =>
    entries.some(({ file }) => file) ? run(ids) : resultsOf(key, ids, run),
  )
}

function tell(line: string): void {
  console.error(`dsh-kit: ${oneLine(redact(line))}`)
}
