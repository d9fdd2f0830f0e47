import { setImmediate } from 'node:timers/promises'

declare module '@deepseek-ai/cordis' {
  interface Events {
    'kit/event'(): unknown
  }
}

export const STATES = ['pending', 'loading', 'active', 'failed', 'disposed', 'unloading']

/** Lets everything run that waits for no timer and no I/O. */
export const settle = (): Promise<void> => setImmediate()

export function fail(message: string): never {
  throw new Error(message)
}
