import { setTimeout as pause } from 'node:timers/promises'
import { defaults } from './defaults.ts'

const POLL_MS = 20

/** A wall-clock deadline passed. */
export class TimeoutError extends Error {
  override readonly name = 'TimeoutError'
}

/** The deadline of a wait that names none: `--timeout`, else a minute. */
export function defaultTimeoutMs(): number {
  return defaults().timeoutMs
}

/** Gives up on `work` after `ms`. The work itself is the caller's to stop. */
export async function within<Value>(ms: number, what: string, work: Promise<Value>): Promise<Value> {
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new TimeoutError(`timed out after ${ms / 1000} s waiting for ${what}`)), ms)
  })
  try {
    return await Promise.race([work, late])
  } finally {
    clearTimeout(timer)
  }
}

export type Truthy<Value> = Exclude<Value, false | 0 | '' | null | undefined>

/** Polls until `look` gives something truthy, and gives that. Throws a `TimeoutError` that names `what`. */
export async function until<Value>(
  what: string,
  look: () => Value | Promise<Value>,
  timeoutMs: number = defaultTimeoutMs(),
): Promise<Truthy<Value>> {
  const polling = new AbortController()
  async function poll(): Promise<Truthy<Value>> {
    for (;;) {
      const value = await look()
      if (value) return value as Truthy<Value>
      await pause(POLL_MS, undefined, polling)
    }
  }
  try {
    return await within(timeoutMs, what, poll())
  } finally {
    polling.abort()
  }
}
