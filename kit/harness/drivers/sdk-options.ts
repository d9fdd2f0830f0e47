import type { Command } from '../../process/command.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { ModelSelection } from '../lines/adapters.ts'
import { mentions } from '../survey/mentions.ts'

export interface SdkStart {
  command: Command
  profile: string
  patches: string[]
  requestTimeoutMs?: number
  selection: ModelSelection
}

/** What `new DeepSeekHarness()` and `new HarnessClient()` take. */
export type SdkOptions = Record<'harness' | 'client', Record<string, unknown>>

/** The options that make the client start this command. They follow the client's own version, which need not be DSH's. */
export function sdkOptions(runtime: Runtime, start: SdkStart): SdkOptions {
  const { command, profile, patches, selection, requestTimeoutMs } = start
  const { cwd, env } = command
  if (!mentions(runtime, 'dshBin', 'dsh-sdk-client')) {
    const client = { ...command, requestTimeoutMs }
    return { harness: { launch: client, cwd, ...selection }, client }
  }
  const place = { dshBin: runtime.bin, dshHome: env.DSH_HOME, processCwd: cwd }
  const client = { profile, patches, ...place, env, requestTimeoutMs, initializeTimeoutMs: 60_000 }
  return { harness: { ...client, cwd, ...selection }, client }
}
