import { type Command, InvalidArgumentError, Option } from 'commander'
import { resolveRuntime } from '../kit/runtimes/resolve.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { warningsAbout } from '../kit/runtimes/summary.ts'
import { withDefaults } from '../kit/process/defaults.ts'
import { chooseDsh, type Question } from '../kit/runtimes/choose.ts'

export interface RuntimeOptions {
  dsh?: string
  timeout?: number
  keep?: boolean
}

/** The options of every command that starts DSH. `keep` is for those that can fail a run, `several` for a matrix. */
export function addRuntimeOptions(command: Command, { keep = false, several = false } = {}): void {
  const dsh = new Option(
    '--dsh <runtime>',
    'a path, version or dist-tag (default: the one that a file or the project names, else a locked one)',
  )
  if (several) dsh.description += '; repeat it for a table by release'
  dsh.argParser((value, earlier?: string | string[]) => {
    if (several) return [...(earlier ?? []), value]
    if (earlier === undefined) return value
    throw new InvalidArgumentError('This command runs one DSH. Give --dsh once.')
  })
  command.addOption(dsh.env('DSH_KIT_DSH'))
  addTimeoutOption(command)
  if (keep) command.option('--keep', "keep a failed run's home, and print the command that reruns it by hand")
}

export function addTimeoutOption(command: Command): void {
  command.addOption(
    new Option('--timeout <seconds>', 'the deadline of each wait on DSH (default: 60)')
      .env('DSH_KIT_TIMEOUT')
      .argParser(positiveNumber),
  )
}

/** Finds or installs the runtime, says which it is, and makes it and the options the defaults of all that `work` does. */
export async function onRuntime<Value>(
  options: RuntimeOptions,
  work: (runtime: Runtime) => Value,
  question: Question = { stance: 'stored' },
): Promise<Awaited<Value>> {
  const runtime = await resolveRuntime(options.dsh || chosen(question)[0])
  console.error(`dsh-kit: using DSH ${runtime.version} at ${runtime.folder}`)
  for (const warning of warningsAbout(runtime)) console.error(`dsh-kit: warning: ${warning}`)
  const given = { runtime: runtime.location, timeoutMs: options.timeout && options.timeout * 1000, keep: options.keep }
  return await withDefaults(given, () => work(runtime))
}

/** The releases to use where no flag names one. Where the kit had to choose, it says how to. */
export function chosen(question: Question): string[] {
  const { all, hint } = chooseDsh(question)
  if (hint) console.error(`dsh-kit: ${hint}`)
  return all
}

/** For a command whose output has no summary to say it in. */
export function sayAdditions({ additions }: Runtime): void {
  if (additions.length > 0) console.error(`dsh-kit: note: ${additions.join(' ')}`)
}

function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number(text) <= 86_400) return Number(text)
  throw new InvalidArgumentError('Give a number of seconds above 0, up to 86400.')
}
