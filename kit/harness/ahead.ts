// A process that is started before its task is known, and takes the place of one that would start the same way.
import { renameSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { isDeepStrictEqual } from 'node:util'
import { kitModule } from '../../files/kit-files.ts'
import type { Hold, Release } from '../in-dsh/hold.ts'
import { Child, type ChildOptions } from '../process/child.ts'
import type { Command } from '../process/command.ts'
import { OWNER_VARIABLE } from '../process/marks.ts'
import type { Folder } from './home/folder.ts'

/** Add it to a launch's `imports`, and the process notes under the topic `modules` what `Ahead` can import. */
export const NOTE_MODULES: string = kitModule('kit/in-dsh/note-modules')

export class Ahead {
  readonly child: Child
  readonly #likeness: unknown
  readonly #options: ChildOptions
  readonly #folder: Folder

  constructor(command: Command, options: ChildOptions, modules: string[], folder: Folder) {
    const hold: Hold = { modules, gate: folder.at('kit/gate.json') }
    const flag = `--import=${pathToFileURL(kitModule('kit/in-dsh/hold')).href} `
    const env = {
      ...command.env,
      NODE_OPTIONS: flag + command.env.NODE_OPTIONS,
      DSH_KIT_HOLD: folder.write('kit/hold.json', JSON.stringify(hold)),
    }
    this.#likeness = likenessOf(command, options)
    this.#options = { ...options }
    this.#folder = folder
    this.child = new Child({ ...command, env }, this.#options)
  }

  /** Lets it go as this command, if nothing but the arguments and the kit's settings differ. */
  take(command: Command, options: ChildOptions): Child | undefined {
    if (!this.child.running || !isDeepStrictEqual(likenessOf(command, options), this.#likeness)) return undefined
    const release: Release = {
      args: command.args.slice(scriptAt(command) + 1),
      settingsFile: command.env.DSH_KIT_SETTINGS ?? '',
    }
    this.#options.label = options.label
    renameSync(this.#folder.write('kit/gate.part', JSON.stringify(release)), this.#folder.at('kit/gate.json'))
    return this.child
  }
}

/** Node's own flags come before it. */
function scriptAt({ args }: Command): number {
  return args.findIndex((word) => !word.startsWith('-'))
}

function likenessOf(plan: Command, { stdin, ipc, timeoutMs }: ChildOptions): unknown {
  const { command, args, cwd, env } = plan
  const { DSH_KIT_SETTINGS: _settings, [OWNER_VARIABLE]: _owner, ...others } = env
  return [command, args.slice(0, scriptAt(plan) + 1), cwd, others, stdin, Boolean(ipc), timeoutMs]
}
