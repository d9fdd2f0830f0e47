import { Command } from 'commander'
import { KIT_VERSION } from '../files/kit-files.ts'

/** A command's module is loaded only when it runs. Its `define` adds the arguments, an example and the action. */
interface CommandModule {
  define(command: Command): void
}

const COMMANDS: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  verify: ["report which of DSH's contracts hold", () => import('./verify.ts')],
  report: ['merge, compare and draw saved results', () => import('./report.ts')],
  test: ['run *.dsh.yaml scenarios against your plugins', () => import('./test.ts')],
  check: ['install and boot a plugin as its users will', () => import('./check.ts')],
  diff: ['show what an upgrade of DSH changes, or breaks for a plugin', () => import('./diff.ts')],
  record: ['turn a session log into a scenario', () => import('./record.ts')],
  doctor: ['explain what DSH ignores in your patches', () => import('./doctor.ts')],
  mock: ['serve a scripted model', () => import('./mock.ts')],
  shell: ['open a shell in which dsh works with no key', () => import('./shell.ts')],
  learn: ['take the course', () => import('./learn.ts')],
  cache: ['show, fill or clear what the kit has installed', () => import('./cache.ts')],
}

/** The command line's parser, which knows the arguments of the one command that `args` name. */
export async function programFor(args: string[]): Promise<Command> {
  const program = new Command('dsh-kit')
    .description('Run the real DeepSeek Harness against a scripted model, with no API key.')
    .version(KIT_VERSION)
    .addHelpText('after', '\nExample:\n  dsh-kit verify headless')
    .enablePositionalOptions()
    .exitOverride()
  const wanted = args[0] === 'help' ? args[1] : args[0]
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary)
    if (name === wanted) (await load()).define(command)
  }
  return program
}
