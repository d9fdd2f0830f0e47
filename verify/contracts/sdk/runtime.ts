// What the scenes of this area share.
import { type HarnessClient, type SdkDriver, type SdkNotification, until } from 'dsh-kit'

export const SOURCE = 'packages/sdk/client/README.md'

/** A process that has ended but is not reaped still counts. */
export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** The client's own calls have no deadline. */
export async function bounded<Value>(what: string, work: Promise<Value>): Promise<Value> {
  return (await until(what, async () => ({ value: await work }))).value
}

const ERROR_CLASSES = [
  'JsonRpcResponseError',
  'RequestTimeoutError',
  'SdkProtocolError',
  'TransportClosedError',
] as const

/** By `instanceof`, as a caller's `catch` would tell them apart. */
export function classOf(module: SdkDriver['module'], error: Error | undefined): string | undefined {
  return ERROR_CLASSES.find((name) => error instanceof module[name]) ?? error?.toString()
}

export function drain(subscription: ReturnType<HarnessClient['subscribe']>): SdkNotification[] {
  const next = subscription.tryNext()
  return next ? [next, ...drain(subscription)] : []
}
