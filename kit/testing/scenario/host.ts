import type { WarmDriver } from '../../harness/drivers/warm.ts'
import { type Launch, mergeLaunch } from '../../harness/home/options.ts'
import type { StubFiles } from '../../harness/home/stub-files.ts'
import { PLUGIN_WATCH } from '../../harness/instance.ts'
import type { Ending, Run } from '../../harness/run.ts'
import type { Dsh } from '../dsh.ts'
import type { Scenario } from './load.ts'
import type { TestOptions } from './result.ts'
import type { DshPage } from '../../harness/page/page.ts'
import type { WebApp } from '../../harness/web/app.ts'

/** The DSH processes that a group's steps run in: the stock headless runner for a lone task, else the warm driver. */
export class Host {
  /** How each process ended, so far. */
  readonly endings: Ending[] = []
  readonly dsh: Dsh
  readonly isOneShot: boolean
  /** The scenarios' set-up, with no coverage and no debugger. */
  readonly plainLaunch: Launch
  readonly #launch: Launch
  /** A boot that failed stays here, so that a hundred scenarios do not each repeat it. */
  #warm: Promise<WarmDriver> | undefined
  #page: Promise<DshPage> | undefined
  #discardedStderr = ''

  constructor(
    dsh: Dsh,
    group: [Scenario, ...Scenario[]],
    stubs: StubFiles,
    options: TestOptions & { isShared: boolean },
  ) {
    const [{ launch, turns }] = group
    const hasSlash = group.some((one) =>
      one.turns.some(({ action }) => action.kind === 'task' && /^\s*\//.test(action.text)),
    )
    const aids = mergeLaunch(
      stubs.launch(
        group.map((one) => one.stubs),
        hasSlash,
      ),
      { imports: [PLUGIN_WATCH] },
    )
    this.dsh = dsh
    const launchFolder = launch.profile === 'web' ? dsh.instance.launchFolder : undefined
    this.plainLaunch = mergeLaunch(launch, { ...aids, launchFolder })
    this.#launch = mergeLaunch(this.plainLaunch, options.instrument?.(dsh))
    this.isOneShot =
      !options.isShared && turns.length === 1 && turns[0]?.action.kind === 'task' && launch.profile !== 'web'
  }

  /** All that the processes wrote, once they have ended. */
  get stderr(): string {
    return this.#discardedStderr + this.endings.map(({ stderr }) => stderr).join('')
  }

  async run(task: string, session: { sessionId?: string; cwd: string }): Promise<Run> {
    if (!this.isOneShot) return (await this.warm()).run(task, session)
    const run = await this.dsh.headless(task, this.#launch)
    this.endings.push(run)
    return run
  }

  /** Starts the first process now, and holds it before it reads a patch or loads a plugin. */
  startAhead(modules: string[]): void {
    this.dsh.instance.startAhead(this.#launch, !this.isOneShot, modules)
  }

  warm(): Promise<WarmDriver> {
    return (this.#warm ??= this.dsh.warm(this.#launch))
  }

  async web(): Promise<WebApp> {
    return (await this.warm()).web()
  }

  page(): Promise<DshPage> {
    return (this.#page ??= this.web().then((web) => web.page()))
  }

  /** Gives the reason why the session did not open in the new process, if it did not. */
  async restart(sessionId: string | undefined): Promise<unknown> {
    await this.stop()
    const warm = await this.warm()
    if (sessionId === undefined) return undefined
    return warm.resume(sessionId).catch((error: unknown) => (warm.process.running ? error : Promise.reject(error)))
  }

  async release(sessionId: string): Promise<void> {
    await (await this.#warm)?.release(sessionId)
  }

  /** After a mishap, the next scenario gets a new process. */
  async discard(): Promise<void> {
    const warm = await this.#warm?.catch(() => undefined)
    if (!warm) return
    this.#warm = undefined
    await warm.process.kill()
    this.#discardedStderr += warm.process.stderr
  }

  async stop(): Promise<void> {
    await (await this.#page?.catch(() => undefined))?.close()
    this.#page = undefined
    const warm = await this.#warm?.catch(() => undefined)
    this.#warm = undefined
    if (warm) this.endings.push(await warm.close())
  }
}
