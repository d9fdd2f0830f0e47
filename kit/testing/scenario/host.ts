import type { WarmDriver } from '../../harness/drivers/warm.ts'
import type { Dsh } from '../dsh.ts'
import type { Launch } from '../../harness/home/options.ts'
import type { Ending, Run } from '../../harness/run.ts'

/** The DSH processes that turns run in: the stock headless runner for a lone turn, else the warm driver. */
export class Host {
  /** How each process ended, so far. */
  readonly endings: Ending[] = []
  readonly dsh: Dsh
  readonly launch: Launch
  readonly #isOneShot: boolean
  /** A boot that failed stays here, so that a hundred scenarios do not each repeat it. */
  #warm: Promise<WarmDriver> | undefined
  #discardedStderr = ''

  constructor(dsh: Dsh, launch: Launch, isOneShot: boolean) {
    this.dsh = dsh
    this.launch = launch
    this.#isOneShot = isOneShot
  }

  /** All that the processes wrote, once they have ended. */
  get stderr(): string {
    return this.#discardedStderr + this.endings.map(({ stderr }) => stderr).join('')
  }

  async run(task: string, session: { sessionId?: string; cwd: string }): Promise<Run> {
    if (!this.#isOneShot) return (await this.#start()).run(task, session)
    const run = await this.dsh.headless(task, this.launch)
    this.endings.push(run)
    return run
  }

  /** Gives the reason why the session did not open in the new process, if it did not. */
  async restart(sessionId: string): Promise<unknown> {
    await this.stop()
    const warm = await this.#start()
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
    const warm = await this.#warm?.catch(() => undefined)
    this.#warm = undefined
    if (warm) this.endings.push(await warm.close())
  }

  #start(): Promise<WarmDriver> {
    return (this.#warm ??= this.dsh.warm(this.launch))
  }
}
