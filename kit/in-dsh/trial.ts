// `check` calls a plugin's tools, commands and routes with made-up input. Each such call is a trial,
// which has a deadline and which fence.ts keeps from anything outside the run.
import { AsyncLocalStorage } from 'node:async_hooks'
import { placeOfError } from './call-site.ts'
import type { Trial } from './sightings.ts'
import { tell, wrap } from './watching.ts'

const DEADLINE_MS = 3000

/** In every error with which the kit ends a trial, so that none is taken for the plugin's. */
export const STOPPED = 'dsh-kit stopped the trial'

/** What the process is doing. `check` moves it on. */
export const now: { phase: 'boot' | 'session' | 'trials' } = { phase: 'boot' }

const running = new AsyncLocalStorage<Trial>()
const guarded = new WeakSet<object>()

/** The trial that this code is part of, also after the trial has ended. */
export function currentTrial(): Trial | undefined {
  return running.getStore()
}

/** Notes why the current trial cannot go on, and gives the error to end it with. */
export function stop(trial: Trial, reason: string): Error {
  trial.stopped ??= reason
  return Object.assign(new Error(`${STOPPED}: it ${reason}`), { code: 'EPERM' })
}

export function isStop(error: unknown): boolean {
  return error instanceof Error && (error.message.includes(STOPPED) || isStop(error.cause))
}

/** Makes the calls of this method trials, during that phase. Gives false if it cannot. */
export function guard(holder: object, method: string, subject: Pick<Trial, 'what' | 'name' | 'place'>): boolean {
  if (guarded.has(holder)) return true
  const isWrapped = wrap(holder, method, (_first, call) =>
    now.phase === 'trials' && !currentTrial() ? attempt({ ...subject }, call) : call(),
  )
  if (isWrapped) guarded.add(holder)
  return isWrapped
}

async function attempt(trial: Trial, call: () => unknown): Promise<unknown> {
  const late = Promise.withResolvers<never>()
  const timer = setTimeout(() => late.reject(stop(trial, `takes more than ${DEADLINE_MS / 1000} s`)), DEADLINE_MS)
  try {
    return await Promise.race([running.run(trial, async () => call()), late.promise])
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error))
    trial.error = { name, message, place: placeOfError(error) }
    throw error
  } finally {
    clearTimeout(timer)
    tell({ kind: 'trial', ...trial })
  }
}
