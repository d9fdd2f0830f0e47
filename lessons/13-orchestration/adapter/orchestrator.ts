// The interface that callers program against. It names nothing of DSH's but the session id.

export const CAPABILITIES = ['one-shot', 'continuable', 'message', 'interrupt', 'list', 'fork'] as const
export type Capability = (typeof CAPABILITIES)[number]

/** The agent id of the parent of every child that a caller starts. */
export const LEAD = 'lead'

export interface AgentRecord {
  agentId: string
  sessionId: string
  /** `null` for the lead. */
  parentId: string | null
}

export interface Link {
  /** `to` began with the history of `from`, was loaded again from its own log, or was given the output of `from`. */
  kind: 'fork' | 'resume' | 'handoff'
  from: string
  to: string
}

export interface Outcome {
  /** `completed`, `aborted`, `error`, `max-tokens` or `refusal`; `lost` if the process ended first. */
  stopReason: string
  output: string
  /** The provider's code and message, if the run ended in an error. */
  error?: string
}

export interface StartRequest {
  prompt: string
  /** The default is `one-shot`. Only a continuable child takes messages. */
  mode?: 'one-shot' | 'continuable'
  /** The default is a new id. */
  agentId?: string
  /** Begin with the lead's finished turns. */
  fork?: boolean
  idempotencyKey?: string
}

export interface Listing {
  agents: (AgentRecord & { mode: string; running: boolean })[]
  links: Link[]
}

export interface Orchestrator {
  /** Runs a turn of the lead, which has no tools. Later forks inherit it. */
  brief(request: { text: string }): Promise<Outcome>
  /** Resolves once the child exists, not once it is done. */
  start(request: StartRequest): Promise<AgentRecord>
  /** Waits for `from` to complete, and starts a child with the prompt and that output. */
  handOff(request: StartRequest & { from: string }): Promise<AgentRecord>
  /** Sends a message to a continuable child of the lead. A busy one gets it at its next step. */
  send(request: { agentId: string; text: string }): Promise<AgentRecord>
  /** Stops the current turn of a child or of a deeper descendant, and drops its queued messages. */
  interrupt(request: { agentId: string }): Promise<AgentRecord>
  /** Waits until the child has nothing left to do. */
  wait(request: { agentId: string }): Promise<Outcome>
  list(): Promise<Listing>
}

/** An expected failure. Its code is for programs, and its message for people. */
export class Refusal extends Error {
  readonly code: string
  readonly details: object

  constructor(code: string, message: string, details: object = {}) {
    super(message)
    this.code = code
    this.details = details
  }
}

export type Answer = { ok: true; result: unknown } | { ok: false; error: { code: string; message: string } }
