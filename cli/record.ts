import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Command } from 'commander'
import { assertBoots } from '../kit/harness/health.ts'
import { readSessionLog } from '../kit/harness/session/log.ts'
import { InputError } from '../files/errors.ts'
import { writeText } from '../files/files.ts'
import { parseYaml } from '../files/yaml-file.ts'
import { record, type Recording } from '../kit/record/record.ts'
import { checkWritable } from '../kit/report/targets.ts'
import { redact } from '../kit/secrets/redact.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime, sayAdditions } from './runtime-option.ts'
import { findingText } from '../kit/report/wording.ts'
import { BrokenPlugin } from '../kit/record/try-out.ts'

interface RecordOptions extends RuntimeOptions {
  plugin?: string[]
  config?: string
  out?: string
  force?: boolean
}

const HELP = `
The tools of a --plugin really run on replay. All others return what the log holds.

Example:
  dsh-kit record session.jsonl.zstd --plugin ./word-count.ts --out bug.dsh.yaml`

export function define(command: Command): void {
  command
    .description('Turn a session log into a scenario for `dsh-kit test`.')
    .argument('<session-log>', 'a session.jsonl or session.jsonl.zstd from below $DSH_HOME/sessions')
    .option('--plugin <path>', 'a plugin file or folder to mount (repeatable)', (path, earlier: string[] = []) => [
      ...earlier,
      path,
    ])
    .option('--config <yaml>', "the last plugin's config")
    .option('--out <file>', 'write the scenario here, not to stdout')
    .option('--force', 'replace the --out file if it exists')
  addRuntimeOptions(command)
  command.addHelpText('after', HELP).action(async (path: string, options: RecordOptions) => {
    process.exitCode = await recordLog(path, options)
  })
}

async function recordLog(path: string, options: RecordOptions): Promise<number> {
  const { plugin: paths = [], out } = options
  if (out && existsSync(out) && !options.force)
    throw new InputError(`${out} exists. Name another file, or pass --force to replace it.`)
  if (out) checkWritable(out, '--out')
  if (options.config !== undefined && paths.length === 0)
    throw new InputError('--config needs a --plugin to configure.')
  const config = options.config === undefined ? undefined : parseYaml(options.config, '--config').data
  const plugins = paths.map((use, at) => ({ use, config: at === paths.length - 1 ? config : undefined }))
  const log = readSessionLog(path)

  return onRuntime(
    options,
    async (runtime) => {
      sayAdditions(runtime)
      try {
        const recording = await record(log, plugins, runtime.version, out ? dirname(resolve(out)) : process.cwd())
        if (out) writeText(out, recording.text)
        else process.stdout.write(recording.text)
        console.error(redact(summaryOf(recording, out)))
        return recording.trial.every(({ status }) => status === 'pass') ? 0 : 1
      } catch (error) {
        if (!(error instanceof BrokenPlugin)) throw error
        await assertBoots(runtime)
        const causes = error.findings.map(findingText).join('\n')
        console.error(redact(`dsh-kit: DSH does not run with this plugin, so nothing was written.\n${causes}`))
        return 1
      }
    },
    { stance: 'newest', plugins: paths },
  )
}

function summaryOf({ executed, replayed, gaps, trial }: Recording, out: string | undefined): string {
  const failures = trial.flatMap(({ evidence }) => evidence.filter(({ ok }) => !ok))
  return [
    ...(out ? [`Wrote ${out}`] : []),
    `  executed on replay: ${executed.join(', ') || 'no tool'}`,
    `  answered from the log: ${replayed.join(', ') || 'no tool'}`,
    ...gaps.map((gap) => `  not reproduced: ${gap}`),
    failures.length === 0 ? 'The scenario was run once, and passed.' : 'The scenario was run once, and failed:',
    ...failures.map(({ name, expected, observed }) => `  ${name}: expected ${expected}, observed ${observed}`),
  ].join('\n')
}
