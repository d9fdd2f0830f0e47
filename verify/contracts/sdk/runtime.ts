// What the scenes of this area share.
import type { SdkModule } from '../../../kit/harness/drivers/sdk-client.ts'
import { defaultTimeoutMs, within } from '../../../kit/process/deadline.ts'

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
export function bounded<Value>(what: string, work: Promise<Value>): Promise<Value> {
  return within(defaultTimeoutMs(), what, work)
}

const ERROR_CLASSES = [
  'JsonRpcResponseError',
  'RequestTimeoutError',
  'SdkProtocolError',
  'TransportClosedError',
] as const

/** By `instanceof`, as a caller's `catch` would tell them apart. */
export function classOf(module: SdkModule, error: Error | undefined): string | undefined {
  return ERROR_CLASSES.find((name) => error instanceof module[name]) ?? error?.toString()
}
