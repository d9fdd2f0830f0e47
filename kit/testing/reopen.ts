import { cpSync, readdirSync, rmSync } from 'node:fs'
import pLimit from 'p-limit'
import { startWarm, type WarmDriver } from '../harness/drivers/warm.ts'
import type { Instance } from '../harness/instance.ts'
import type { Launch } from '../harness/home/options.ts'
import { openInstance } from '../harness/open.ts'

/** A file at the top of a home, such as a patch, can change a boot. These do not. */
const INERT = new Set(['.anonymous-user-id'])

/** One `bare` process that opens copies of the sessions of many homes, so that each need not boot its own. */
export class SharedCore {
  readonly #inTurn = pLimit(1)
  #instance: Promise<Instance> | undefined
  #warm: Promise<WarmDriver> | undefined

  start({ runtime }: Instance): { instance: Promise<Instance>; warm: Promise<WarmDriver> } {
    this.#instance ??= openInstance(runtime)
    this.#warm ??= this.#instance.then((instance) => startWarm(instance, { profile: 'bare' }))
    this.#warm.catch(() => {})
    return { instance: this.#instance, warm: this.#warm }
  }

  /** False says nothing of the session: its own home has the last word. */
  async opens(owner: Instance, sessionId: string): Promise<boolean> {
    const top = readdirSync(owner.home.path, { withFileTypes: true })
    if (top.some((entry) => !entry.isDirectory() && !INERT.has(entry.name))) return false
    const { instance, warm } = this.start(owner)
    return this.#inTurn(async () => {
      await warm
      const copy = (await instance).home.at('sessions')
      rmSync(copy, { recursive: true, force: true })
      cpSync(owner.home.at('sessions'), copy, { recursive: true })
      return (await attempt(warm, sessionId)) === undefined
    }).catch(() => false)
  }

  async close(): Promise<void> {
    await this.#instance?.then((instance) => instance.close()).catch(() => {})
  }
}

/**
 * Opens stored sessions in a new process, with no turn. A log that DSH's core reads needs no more than that, so the
 * first try is on the quick `bare` profile. Only a session that fails there is tried with the user's whole set-up.
 */
export class Reopener {
  readonly #instance: Instance
  readonly #launch: Launch
  readonly #shared: SharedCore | undefined
  #core: Promise<WarmDriver> | undefined
  #whole: Promise<WarmDriver> | undefined

  constructor(instance: Instance, launch: Launch, shared?: SharedCore) {
    this.#shared = shared
    this.#instance = instance
    this.#launch = launch
  }

  /** Boots beside the turn, unless the two would write the same profile. */
  prepare(): void {
    if (this.#shared) this.#shared.start(this.#instance)
    else if (this.#launch.profile !== 'bare') this.#startCore().catch(() => {})
  }

  /** Gives the reason why the session does not open, if it does not. */
  async failureOf(sessionId: string): Promise<unknown> {
    if (await this.#shared?.opens(this.#instance, sessionId)) return undefined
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
