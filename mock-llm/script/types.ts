import type { BehaviourName } from '../faults/names.ts'
import type { ModelRequest } from '../request.ts'

/** Either wire's word for it; the mock translates. */
export const STOP_REASONS = [
  'end_turn',
  'tool_use',
  'max_tokens',
  'stop_sequence',
  'refusal',
  'stop',
  'tool_calls',
  'length',
  'content_filter',
] as const

export type StopReason = (typeof STOP_REASONS)[number]

export interface Usage {
  /** Not counting `cacheReadTokens`. */
  inputTokens?: number
  outputTokens?: number
  cacheReadTokens?: number
}

export interface ScriptedCall {
  tool: string
  /** Any JSON value. The default is `{}`. */
  input?: unknown
  /** Sent as it stands in place of `input`, so it may be broken JSON. */
  arguments?: string
}

/** A reply as plain data, the same in code and in YAML. */
export interface ReplyData extends Partial<ScriptedCall> {
  text?: string
  reasoning?: string
  calls?: ScriptedCall[]
  stop?: StopReason
  usage?: Usage
  /** Characters in each streamed piece. */
  chunkSize?: number
  /** The pause before each piece. */
  delayMs?: number
  /** Sends the content and never finishes. */
  hang?: boolean
  fault?: BehaviourName
  /** Any HTTP error. */
  status?: number
  message?: string
  retryAfterMs?: number
}

export type ReplyFunction = (request: ModelRequest) => Reply | Promise<Reply>

/** A bare string is `{ text }`. */
export type Reply = string | ReplyData | ReplyFunction

/** Text, a `RegExp`, or a regular expression written as the text `/…/flags`. */
export type Pattern = string | RegExp

/** Every condition that is given must hold. */
export interface When {
  /** Found in the user's task. */
  user?: Pattern
  /** Found in the system prompt. */
  system?: Pattern
  /** Found in the last tool result since the model last spoke. */
  lastResult?: Pattern
  /** Each is the whole name of an offered tool. An empty list means that none is offered. */
  tools?: Pattern | Pattern[]
  /** Whether the request holds an image; or found in the media type, file name, URL or SHA-256 of one. */
  image?: boolean | Pattern
  model?: Pattern
  session?: Pattern
  prefix?: Pattern
}

export interface Rule {
  name?: string
  when: When
  replies: Reply[]
  repeatLast?: boolean
}

export interface Script {
  /** Tried first, in order. */
  rules?: Rule[]
  replies?: Reply[]
  repeatLast?: boolean
  /** In place of the default replies to side requests. They are never used up. */
  side?: { title?: Reply; compaction?: Reply }
}

export type ScriptInput = Script | Reply[] | ReplyFunction
