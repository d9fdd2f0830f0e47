import type { BehaviourDefaults } from './faults/behaviours.ts'
import type { RandomWeights } from './faults/random.ts'
import type { ModelRequest, RequestKind } from './request.ts'
import type { UnusedStep } from './script/loaded-script.ts'
import type { Reply, ScriptInput } from './script/types.ts'

export interface ModelOptions {
  script?: ScriptInput
  /** In place of `script`: one queue in arrival order, whatever the conversation. */
  sequence?: { replies: Reply[]; repeatLast?: boolean }
  /** When set, a request must present it as `x-api-key` or as a bearer token. */
  apiKey?: string
  /** Accept requests that a provider would refuse. */
  lenient?: boolean
  /** Tells turns from side requests. The default is `classifyDsh`. */
  classify?: (request: ModelRequest) => RequestKind
  defaults?: Partial<BehaviourDefaults>
  /** For the `random` behaviour. The default is a random one. */
  seed?: number
  randomWeights?: RandomWeights
  /** How many requests the journal keeps in memory. The default is 1,000. */
  journalLimit?: number
  /** A JSONL file to append every request to. */
  journalFile?: string
  /** Hides further secrets in all text that the mock stores, serves or logs. */
  redact?: (text: string) => string
  /** Gets one line for each request, also for one that could not be read. */
  log?: (line: string) => void
}

/** What the server and the msw handlers both offer. */
export interface MockModel {
  /** Replaces the script and forgets the counts. The journal and the problems stay. */
  script(script: ScriptInput): void
  /** The journal, oldest first. A request is entered when it arrives. */
  readonly requests: readonly ModelRequest[]
  /** How many requests the journal has let go to stay within its bounds. */
  readonly dropped: number
  /** What clients were told when the script had no step, a reply function failed or a strict rule was broken. */
  readonly problems: readonly string[]
  readonly seed: number
  /** Calls `listener` as each request arrives. Returns the way to stop. */
  onRequest(listener: (request: ModelRequest) => void): () => void
  /** The steps that no conversation has reached. */
  unusedSteps(): string[]
  /** @internal The same, each with its path in the script. */
  unused(): UnusedStep[]
  /** Throws if there is a problem or an unused step. */
  assertDone(): void
}
