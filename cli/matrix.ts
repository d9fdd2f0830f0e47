// Runs a command on each of several runtimes.
import type { Command } from 'commander'
import { InputError, messageOf } from '../files/errors.ts'
import { printable } from '../files/text.ts'
import type { ResultsFile } from '../kit/report/merge.ts'
import type { Results } from '../kit/report/results.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { redact } from '../kit/secrets/redact.ts'
import { addRuntimeOptions, onRuntime, type RuntimeOptions } from './runtime-option.ts'

export interface MatrixOptions extends Omit<RuntimeOptions, 'dsh'> {
  dsh?: string[]
}

export function addMatrixOptions(command: Command): void {
  addRuntimeOptions(command, { keep: true, several: true })
}

/** What `--dsh` or DSH_KIT_DSH names, which overrides what any file does. */
export function flagged({ dsh = [] }: MatrixOptions): string[] | undefined {
  const values = dsh.filter(Boolean)
  return values.length > 0 ? values : undefined
}

/**
 * Does `work` on each runtime in turn, and gives the runs for `finishReports`.
 * One of several that cannot be had or used becomes a run with an `error`, so the other columns stay.
 */
export async function onEachRuntime(
  command: Results['command'],
  wanted: string[],
  options: MatrixOptions,
  work: (runtime: Runtime, dsh: string) => Promise<Omit<Results, 'format' | 'command'>>,
): Promise<ResultsFile[]> {
  const values = [...new Set(wanted)]
  const files: ResultsFile[] = []
  for (const [at, dsh] of values.entries()) {
    if (values.length > 1) console.error(`${at > 0 ? '\n' : ''}dsh-kit: release ${at + 1} of ${values.length}: ${dsh}`)
    let found: Runtime | undefined
    try {
      const run = await onRuntime({ ...options, dsh }, (runtime) => work((found = runtime), dsh))
      files.push({ name: dsh, run: { format: 1, command, ...run } })
    } catch (error) {
      // Bad input other than the runtime's name would be as bad on the next one.
      if (values.length === 1 || (found && at === 0 && error instanceof InputError)) throw error
      console.error(printable(redact(`dsh-kit: ${messageOf(error)}`)))
      const runtime = { version: found?.version ?? dsh }
      files.push({ name: dsh, run: { format: 1, command, runtime, error: messageOf(error), results: [] } })
    }
  }
  return files
}
