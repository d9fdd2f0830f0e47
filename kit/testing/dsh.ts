import { z } from 'zod'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { MockServer } from '../../mock-llm/index.ts'
import { registryEnvironment, withoutUnset } from '../secrets/child-environment.ts'
import { type AcpDriver, startAcp } from '../harness/drivers/acp.ts'
import { type HeadlessOptions, runHeadless } from '../harness/drivers/headless.ts'
import { type SdkDriver, startSdk } from '../harness/drivers/sdk.ts'
import { shellEnvironment } from '../harness/drivers/shell.ts'
import { startWarm, type WarmDriver } from '../harness/drivers/warm.ts'
import { startWeb, type WebDriver } from '../harness/drivers/web.ts'
import type { Folder } from '../harness/home/folder.ts'
import { keepInstance } from '../harness/home/keep.ts'
import type { Instance } from '../harness/instance.ts'
import { type InstanceOptions, type Launch, mergeLaunch } from '../harness/home/options.ts'
import type { Driver } from '../harness/lines/line.ts'
import type { Child } from '../process/child.ts'
import { type Command, commandLine } from '../process/command.ts'
import { defaultTimeoutMs } from '../process/deadline.ts'
import { type Ending, endingOf, type Run } from '../harness/run.ts'
import { resolveRuntime } from '../runtimes/resolve.ts'
import { readSessionLogs, type SessionLog } from '../harness/session/log.ts'
import type { HttpRequest, HttpStub } from '../in-dsh/stubs.ts'
import { validateValue } from '../../files/validate.ts'
import type { Expectations } from './expect/types.ts'
import { httpStubSchema } from './http-schema.ts'
import { Reopener } from './reopen.ts'
import { StubFiles } from '../harness/home/stub-files.ts'
import { transcriptOf } from './transcript.ts'
import { openInstance } from '../harness/open.ts'
import { defaults } from '../process/defaults.ts'
import type { PythonSdk } from '../runtimes/python-sdk.ts'
import { assertRun } from './assert.ts'
import { chooseDsh } from '../runtimes/choose.ts'

export interface DshOptions extends InstanceOptions {
  /** Answers to DSH's outbound requests. With this list, even an empty one, any other request is blocked. */
  http?: HttpStub[]
}

/** Opens a temporary DSH home and workspace, with a scripted model. Close it, or declare it with `await using`. */
export async function openDsh({ http, ...options }: DshOptions = {}): Promise<Dsh> {
  const stubs = http && { http: validateValue(z.array(httpStubSchema), http, 'http'), replay: {} }
  const instance = await openInstance(
    await resolveRuntime(options.dsh ?? defaults().runtime ?? unnamed(options)),
    options,
  )
  if (!stubs) return new Dsh(instance, options)
  const files = new StubFiles(instance)
  files.set(stubs)
  return new Dsh(instance, mergeLaunch(options, files.launch([stubs])), files)
}

const hinted = new Set<string>()

/** A program that names no DSH keeps the one that it was written for, and is told once how to choose. */
function unnamed({ plugins = [] }: DshOptions): string {
  const paths = plugins.map((plugin) => (typeof plugin === 'string' ? plugin : plugin.use))
  const { dsh, hint } = chooseDsh({ stance: 'stored', plugins: paths })
  if (hint && !hinted.has(hint))
    console.error(`dsh-kit: ${hint.replace('with --dsh', 'with the option "dsh", with DSH_KIT_DSH')}`)
  if (hint) hinted.add(hint)
  return dsh
}

/** Starts real DSH processes that share one home, one workspace and one model, and judges what they did. */
export class Dsh {
  /** @internal What the harness's own functions take. */
  readonly instance: Instance
  readonly model: MockServer
  /** `$DSH_HOME`. */
  readonly home: Folder
  readonly workspace: Folder
  /** `$HOME`, which holds the other two. */
  readonly userHome: Folder
  /** The version of DSH. */
  readonly version: string
  readonly #options: DshOptions
  #closed: Promise<void> | undefined
  #kept = false
  readonly #stubs: StubFiles | undefined

  /** @internal */
  constructor(instance: Instance, options: DshOptions, stubs?: StubFiles) {
    this.#stubs = stubs
    this.userHome = instance.root
    this.instance = instance
    this.model = instance.model
    this.home = instance.home
    this.workspace = instance.workspace
    this.version = instance.runtime.version
    this.#options = options
  }

  /** Runs one task in a new process, to its end. A failed turn or boot is a Run too; a hang throws. */
  headless(task: string | undefined, options: HeadlessOptions = {}): Promise<Run> {
    return runHeadless(this.instance, task, this.#launch(options))
  }

  warm(launch?: Launch): Promise<WarmDriver> {
    return startWarm(this.instance, this.#launch(launch))
  }

  sdk(launch?: Launch): Promise<SdkDriver> {
    return startSdk(this.instance, this.#launch(launch))
  }

  acp(launch?: Launch): Promise<AcpDriver> {
    return startAcp(this.instance, this.#launch(launch))
  }

  web(launch?: Launch): Promise<WebDriver> {
    return startWeb(this.instance, this.#launch(launch))
  }

  /** The command that a driver would start, for a client of your own. What it starts is killed on close. */
  command(driver: Exclude<Driver, 'warm'>, launch?: Launch, appArgs: string[] = []): Command {
    const merged = this.#launch(launch)
    return this.instance.planBoot(this.instance.compose(merged, driver), appArgs, merged).command
  }

  /** Runs `dsh` with exactly these arguments and no patch of the kit's, as for `plugin add` or `--dump-config`. */
  async cli(args: string[], launch?: Launch): Promise<Ending> {
    const merged = this.#launch(launch)
    if (args[0] === 'plugin') {
      this.instance.addPnpm({ isPlain: !merged.env?.NODE_OPTIONS })
      merged.env = { npm_config_userconfig: join(homedir(), '.npmrc'), ...registryEnvironment(), ...merged.env }
    }
    const plan = this.instance.plan(args, merged)
    return endingOf(plan, await this.instance.spawn(plan).exited())
  }

  /** The environment in which any program finds `dsh` and `pnpm` on PATH, set up as this handle is. */
  shell(launch?: Launch): Promise<Record<string, string>> {
    return shellEnvironment(this.instance, this.#launch(launch))
  }

  /**
   * Starts any program as part of this run: with deadlines, no secret of yours, and killed on close.
   * In its `env`, `undefined` unsets a variable.
   */
  spawn(
    program: Pick<Command, 'command'> & Partial<Omit<Command, 'env'>> & Pick<Launch, 'env'>,
    options: { stdin?: string | true; timeoutMs?: number } = {},
  ): Child {
    const { command, args = [], cwd = '.' } = program
    // Its own owner, so that its end sweeps up its children and no one else's.
    const { KIT_OWNER = '', ...isolated } = this.instance.environment(this.#launch())
    const env = withoutUnset({ ...isolated, ...program.env, KIT_OWNER })
    const timeoutMs = options.timeoutMs ?? this.#options.timeoutMs ?? defaultTimeoutMs()
    const plan = {
      command: { command, args, cwd: resolve(this.workspace.path, cwd), env },
      label: commandLine([command, ...args]),
      timeoutMs,
    }
    return this.instance.spawn(plan, { stdin: options.stdin })
  }

  /** The official Python SDK of this DSH's version, installed on first use; `undefined` if there is none, or no Python. */
  async pythonSdk(): Promise<PythonSdk | undefined> {
    const { pythonSdk } = await import('../runtimes/python-sdk.ts')
    return pythonSdk(this.instance.runtime)
  }

  /** A new folder outside the system's temporary one, where DSH's sandbox lets anything be written. Deleted on close. */
  outsideFolder(): Folder {
    return this.instance.outsideFolder()
  }

  /** Every session stored in this home, oldest first. */
  sessions(): SessionLog[] {
    return readSessionLogs(this.home.path)
  }

  /** The outbound requests so far. They are seen only with the option `http`. */
  get httpRequests(): HttpRequest[] {
    return (this.#stubs?.requestsOf() ?? []).map(({ edition: _edition, step: _step, ...request }) => request)
  }

  /** Throws unless the run meets the expectations, and passes all that a scenario is checked for without asking. */
  assert(run: Run, expectations: Expectations = {}): Promise<void> {
    const reopener = new Reopener(this.instance, this.#options)
    return assertRun(this.instance, run, expectations, { http: this.#stubs && this.httpRequests, reopener })
  }

  /** The run's tasks, replies, calls and results, as text that is the same every time. */
  transcript(run: Run): string {
    return transcriptOf(run.events, this.instance)
  }

  /** @internal Under `--keep`: spares the folders on close, and gives the command that reruns the last process by hand. */
  keep(): string | undefined {
    if (!defaults().keep) return undefined
    this.#kept = true
    return keepInstance(this.instance, this.#options.model)
  }

  /** Kills what still runs, stops the model and deletes the folders. */
  close(): Promise<void> {
    return (this.#closed ??= this.instance.close({ keep: this.#kept }))
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close()
  }

  #launch<Own extends Launch>(own?: Own): Own {
    return mergeLaunch(this.#options, own) as Own
  }
}
