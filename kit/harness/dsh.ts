import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { type MockServer, startMock } from '../../mock-llm/index.ts'
import { registryEnvironment } from '../secrets/child-environment.ts'
import { type AcpDriver, startAcp } from './drivers/acp.ts'
import { type HeadlessOptions, runHeadless } from './drivers/headless.ts'
import { type SdkDriver, startSdk } from './drivers/sdk.ts'
import { shellEnvironment } from './drivers/shell.ts'
import { startWarm, type WarmDriver } from './drivers/warm.ts'
import { startWeb, type WebDriver } from './drivers/web.ts'
import type { Folder } from './home/folder.ts'
import { keepLab } from './home/keep.ts'
import { Lab } from './home/lab.ts'
import { type DshOptions, type Launch, mergeLaunch } from './home/options.ts'
import type { Driver } from './lines/line.ts'
import type { Child } from '../process/child.ts'
import { type Command, commandLine } from '../process/command.ts'
import { defaultTimeoutMs } from '../process/deadline.ts'
import { type Ending, endingOf, type Run } from './run.ts'
import { resolveRuntime } from '../runtimes/resolve.ts'
import { keepLoopbackFromProxy } from '../process/proxy.ts'
import { readSessionLogs, type SessionLog } from './session/log.ts'

/** Opens a temporary DSH home and workspace, with a scripted model. Close it, or declare it with `await using`. */
export async function openDsh(options: DshOptions = {}): Promise<Dsh> {
  const runtime = await resolveRuntime(options.dsh)
  keepLoopbackFromProxy()
  const model = await startMock({ script: options.model })
  let lab: Lab | undefined
  try {
    lab = new Lab(runtime, model)
    for (const [name, content] of Object.entries(options.files ?? {})) lab.workspace.write(name, content)
    return new Dsh(lab, options)
  } catch (error) {
    lab?.temp.remove()
    await model.close()
    throw error
  }
}

/** Starts real DSH processes that share one home, one workspace and one model. */
export class Dsh {
  /** @internal The kit's own way to the runtime, the plans and the last run. */
  readonly lab: Lab
  readonly model: MockServer
  /** `$DSH_HOME`. */
  readonly home: Folder
  readonly workspace: Folder
  /** The version of DSH. */
  readonly version: string
  readonly #options: DshOptions
  #closed: Promise<void> | undefined
  #kept = false

  /** @internal */
  constructor(lab: Lab, options: DshOptions) {
    this.lab = lab
    this.model = lab.model
    this.home = lab.home
    this.workspace = lab.workspace
    this.version = lab.runtime.version
    this.#options = options
  }

  /** Runs one task in a new process, to its end. A failed turn or boot is a Run too; a hang throws. */
  headless(task: string | undefined, options: HeadlessOptions = {}): Promise<Run> {
    return runHeadless(this.lab, task, this.#launch(options))
  }

  warm(launch?: Launch): Promise<WarmDriver> {
    return startWarm(this.lab, this.#launch(launch))
  }

  sdk(launch?: Launch): Promise<SdkDriver> {
    return startSdk(this.lab, this.#launch(launch))
  }

  acp(launch?: Launch): Promise<AcpDriver> {
    return startAcp(this.lab, this.#launch(launch))
  }

  web(launch?: Launch): Promise<WebDriver> {
    return startWeb(this.lab, this.#launch(launch))
  }

  /** The command that a driver would start, for a client of your own. What it starts is killed on close. */
  command(driver: Exclude<Driver, 'warm'>, launch?: Launch, appArgs: string[] = []): Command {
    const merged = this.#launch(launch)
    return this.lab.planBoot(this.lab.compose(merged, driver), appArgs, merged).command
  }

  /** Runs `dsh` with exactly these arguments and no patch of the kit's, as for `plugin add` or `--dump-config`. */
  async cli(args: string[], launch?: Launch): Promise<Ending> {
    const merged = this.#launch(launch)
    if (args[0] === 'plugin') {
      this.lab.addPnpm()
      merged.env = { npm_config_userconfig: join(homedir(), '.npmrc'), ...registryEnvironment(), ...merged.env }
    }
    const plan = this.lab.plan(args, merged)
    return endingOf(plan, await this.lab.spawn(plan).exited())
  }

  /** The environment in which any program finds `dsh` and `pnpm` on PATH, set up as this handle is. */
  shell(launch?: Launch): Promise<Record<string, string>> {
    return shellEnvironment(this.lab, this.#launch(launch))
  }

  /** Starts any program as part of this run: with deadlines, no secret of yours, and killed on close. */
  spawn(
    program: Pick<Command, 'command'> & Partial<Command>,
    options: { stdin?: string | true; timeoutMs?: number } = {},
  ): Child {
    const { command, args = [], cwd = '.' } = program
    // Its own owner, so that its end sweeps up its children and no one else's.
    const { KIT_OWNER = '', ...isolated } = this.lab.environment(this.#launch())
    const env = { ...isolated, ...program.env, KIT_OWNER }
    const timeoutMs = options.timeoutMs ?? this.#options.timeoutMs ?? defaultTimeoutMs()
    const plan = {
      command: { command, args, cwd: resolve(this.workspace.path, cwd), env },
      label: commandLine([command, ...args]),
      timeoutMs,
    }
    return this.lab.spawn(plan, { stdin: options.stdin })
  }

  /** Every session stored in this home, oldest first. */
  sessions(): SessionLog[] {
    return readSessionLogs(this.home.path)
  }

  /** @internal Under `--keep`: spares the folders on close, and gives the command that reruns the last process by hand. */
  keep(): string | undefined {
    if (!process.env.DSH_KIT_KEEP) return undefined
    this.#kept = true
    return keepLab(this.lab, this.#options.model)
  }

  /** Kills what still runs, stops the model and deletes the folders. */
  close(): Promise<void> {
    this.#closed ??= this.lab.stopAll().then(() => {
      if (this.#kept) this.lab.temp.keep()
      else this.lab.temp.remove()
      return this.model.close()
    })
    return this.#closed
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close()
  }

  #launch<Own extends Launch>(own?: Own): Own {
    return mergeLaunch(this.#options, own) as Own
  }
}
