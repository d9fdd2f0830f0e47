import type { Wire } from '../../../mock-llm/index.ts'
import type { Patch, Row } from '../home/patch.ts'
import type { Command } from '../../process/command.ts'
import type { AutomationFacts } from './0.1/automation.ts'
import type { CoreFacts } from './0.1/core.ts'

export type Driver = 'headless' | 'sdk' | 'acp' | 'web' | 'warm'

export interface ModelSelection {
  provider: string
  model: string
}

/** How a line reaches the scripted model over one wire. */
export interface Adapter {
  /** The id of its row. */
  row: string
  package: string
  selection: ModelSelection
  /** The row's whole config, given the settings for the provider. */
  config(settings: Record<string, unknown>): Record<string, unknown>
}

/** All that differs between release lines of DSH. Nothing outside this folder compares versions. */
export interface Line {
  name: string
  /** False: written from upstream's source, and never run against this line. */
  tested: boolean
  /** The bundles that define stock rows, the base first. */
  bundles: [base: string, ...others: string[]]
  stockWire: Wire
  adapters: Record<Wire, Adapter>
  /** The rows of the `bare` profile, less the adapter's. */
  coreRows: string[]
  /** The rows that make a profile a one-shot command. */
  headlessRows: string[]
  /** Turns off what a scripted run has no use for, on any profile but `bare`. */
  quiet: Patch
  /** False: `sdk` and `sdk-minimal` have to be made. */
  shipsSdkProfiles: boolean
  defaultProfiles: Record<Driver, string>
  /** The row that serves a protocol on stdio. It is not needed on the shipped profile of the same name. */
  serverRow(protocol: 'sdk' | 'acp', selection: ModelSelection): Row
  /** The options that make the SDK's client start this command. */
  sdkOptions(launch: SdkStart): { harness: Record<string, unknown>; client: Record<string, unknown> }
  web: WebCalls
  /** Expected values and row names, for contracts and lessons. */
  automation: AutomationFacts
  core: CoreFacts
}

type WebCall = [method: string, payload: object]

/** The web app's RPC, as far as the kit uses it. */
export interface WebCalls {
  create(request: { sessionId: string; cwd: string }): WebCall
  prompt(request: { sessionId: string; mode: 'queue'; content: object[] }): WebCall
  list: WebCall
  /** Where a line has no such call, the stored log is read. */
  history?(request: { sessionId: string }): WebCall
}

export interface SdkStart {
  command: Command
  bin: string
  profile: string
  patches: string[]
  requestTimeoutMs?: number
  selection: ModelSelection
}
