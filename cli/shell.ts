import { constants } from 'node:os'
import { type Command, Option } from 'commander'
import { execa } from 'execa'
import { type Dsh, openDsh } from '../kit/testing/dsh.ts'
import { usersShell } from '../kit/process/system.ts'
import { endingOf } from '../kit/harness/run.ts'
import { InputError } from '../files/errors.ts'
import type { ScriptInput, Wire } from '../mock-llm/index.ts'
import { loadScript } from '../mock-llm/script/load.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime, sayAdditions } from './runtime-option.ts'
import { notesOnLoan, usesIn } from '../kit/harness/home/add-ons.ts'
import { diagnoseBoot } from '../kit/diagnose/index.ts'
import { findingText } from '../kit/report/wording.ts'
import { redact } from '../kit/secrets/redact.ts'
import { registrySettings } from '../kit/check/registry.ts'

const GREETING: ScriptInput = { replies: ['Hello from the scripted model.'], repeatLast: true }

/** What a person at a terminal would miss. The rest of the environment, keys included, stays outside. */
const TERMINAL = ['TERM', 'COLORTERM', 'NO_COLOR', 'EDITOR', 'PAGER', 'SHELL', 'USER', 'LOGNAME']

const NOT_FOUND = 127

const HELP = `
With no script, the model answers every request with a greeting. The shell starts in this
folder, with a temporary HOME and DSH_HOME, and none of your keys. Its exit code is passed on.

Example:
  dsh-kit shell -- dsh --profile headless "say hi"
  dsh-kit shell model.yaml`

export function define(command: Command): void {
  command
    .description('Open your shell, or run one command, with dsh and pnpm on PATH, a live mock and a throw-away home.')
    .usage('[options] [script] [-- command...]')
    .argument('[words...]', 'a model script (YAML or JSON), and after "--" the command to run')
    .addOption(
      new Option('--wire <wire>', "the wire to the model (default: the stock adapter's)").choices(['messages', 'chat']),
    )
  addRuntimeOptions(command)
  command.addHelpText('after', HELP).action(async (words: string[], options: RuntimeOptions & { wire?: Wire }) => {
    const dashesAt = process.argv.indexOf('--')
    const program = dashesAt === -1 ? [] : process.argv.slice(dashesAt + 1)
    const [script, ...extra] = words.slice(0, words.length - program.length)
    if (extra.length > 0)
      throw new InputError(`put the command after "--": dsh-kit shell [script] -- ${words.join(' ')}`)
    const model = script === undefined ? GREETING : loadScript(script)

    return onRuntime(
      options,
      async (runtime) => {
        sayAdditions(runtime)
        const dsh = await openDsh({ model, wire: options.wire })
        try {
          process.exitCode = await runInside(dsh, program)
          await reportAfterwards(dsh)
        } finally {
          await dsh.close()
        }
      },
      { stance: program.length > 0 ? 'stored' : 'newest' },
    )
  })
}

async function runInside(dsh: Dsh, [program, ...args]: string[]): Promise<number> {
  const env = {
    ...Object.fromEntries(TERMINAL.map((name) => [name, process.env[name]])),
    ...(await dsh.shell({ env: registrySettings() })),
  }
  if (program === undefined) console.error('dsh-kit: try `dsh --profile headless "say hi"`. Leave with `exit`.')
  const child = execa(program ?? usersShell(), args, {
    env,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  })
  // A terminal sends Ctrl-C to the child as well, and the child decides what it means.
  const onInterrupt = (): void => void (process.stdin.isTTY || child.kill('SIGINT'))
  process.on('SIGINT', onInterrupt)
  const { exitCode, signal, code } = await child
  process.off('SIGINT', onInterrupt)
  if (signal) return 128 + constants.signals[signal]
  if (exitCode === undefined)
    console.error(`dsh-kit: cannot run "${program}": ${code === 'ENOENT' ? 'no such command' : code}`)
  return exitCode ?? NOT_FOUND
}

async function reportAfterwards({ instance }: Dsh): Promise<void> {
  const endings = instance.plans.map((plan) => endingOf(plan, {}))
  const leftOut = await Promise.all(endings.map((ending) => diagnoseBoot(ending, instance.runtime)))
  const notes = [
    ...leftOut.flat().map(findingText),
    ...(instance.wasReported('stand-in')
      ? ["this DSH lacks --json, --session-id or stdin, so the kit's runner stood in for its own."]
      : []),
    ...notesOnLoan(instance.runtime, usesIn(instance.addOnLog)),
    ...endings.flatMap(({ aids }) =>
      aids.map(
        ({ specifier }) =>
          `"${specifier}" was found only with the kit's help; plain DSH ${instance.runtime.version} would not find it.`,
      ),
    ),
    ...endings.flatMap(({ leaks }) =>
      leaks.map(({ kind }) => `a ${kind} was left open, so the kit ended DSH; plain DSH would have hung.`),
    ),
  ]
  for (const note of new Set(notes)) console.error(redact(`dsh-kit: note: ${note}`))
}
