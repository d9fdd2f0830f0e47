import { setImmediate } from 'node:timers/promises'

declare module '@deepseek-ai/cordis' {
  interface Events {
    'lab/event'(): unknown
  }
}

export const STATES = ['pending', 'loading', 'active', 'failed', 'disposed', 'unloading']

/** Lets everything run that waits for no timer and no I/O. */
export const settle = (): Promise<void> => setImmediate()

/** `ok`, or the error's code, or else its message. */
export async function outcomeOf(work: () => unknown): Promise<string> {
  try {
    await work()
    return 'ok'
  } catch (error) {
    return (error as { code?: string }).code ?? (error as Error).message
  }
}

export function fail(message: string): never {
  throw new Error(message)
}
