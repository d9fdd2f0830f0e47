import { startWarm, type WarmDriver } from '../harness/drivers/warm.ts'
import type { Instance } from '../harness/instance.ts'
import type { Launch } from '../harness/home/options.ts'

/**
 * Opens stored sessions in a new process, with no turn. A log that DSH's core reads needs no more than that, so the
 * first try is on the quick `bare` profile. Only a session that fails there is tried with the user's whole set-up.
 */
export class Reopener {
  readonly #instance: Instance
  readonly #launch: Launch
  #core: Promise<WarmDriver> | undefined
  #whole: Promise<WarmDriver> | undefined

  constructor(instance: Instance, launch: Launch) {
    this.#instance = instance
    this.#launch = launch
  }

  /** Boots beside the turn, unless the two would write the same profile. */
  prepare(): void {
    if (this.#launch.profile !== 'bare') this.#startCore().catch(() => {})
  }

  /** Gives the reason why the session does not open, if it does not. */
  async failureOf(sessionId: string): Promise<unknown> {
    if ((await attempt(this.#startCore(), sessionId)) === undefined) return undefined
    return attempt((this.#whole ??= startWarm(this.#instance, this.#launch)), sessionId)
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#core, this.#whole].map(async (warm) => (await warm)?.process.kill()))
  }

  #startCore(): Promise<WarmDriver> {
    return (this.#core ??= startWarm(this.#instance, { profile: 'bare' }))
  }
}

async function attempt(starting: Promise<WarmDriver>, sessionId: string): Promise<unknown> {
  try {
    const warm = await starting
    await warm.resume(sessionId)
    await warm.release(sessionId)
    return undefined
  } catch (error) {
    return error
  }
}
