import type { ModelImage, ModelMessage, OfferedTool, ToolRule } from '../request.ts'
import type { StopReason, Usage } from '../script/types.ts'

export type Json = Record<string, unknown>

export interface ApiError {
  status: number
  code: string
  message: string
}

/** A reply with nothing left to decide. */
export interface Answer {
  id: string
  model: string
  reasoning: string
  text: string
  calls: { id: string; tool: string; arguments: string }[]
  stop: StopReason
  usage: Required<Usage>
  /** Where a chat stream reports usage: in a chunk of its own, with the finish reason, or not at all. */
  usageChunk: 'own' | 'last' | 'none'
  chunkSize: number | undefined
}

/** Server-sent events, grouped by where a fault may cut them off. */
export interface Frames {
  opening: string
  /** One entry for each piece of reasoning, text or arguments. */
  content: string[]
  closing: string
}

/** Notes what a provider would refuse. Reading goes on, for the sake of lenient mode and the journal. */
export type Complain = (problem: string, rule?: ToolRule) => void

/** What it takes to read one request, beside its body. */
export interface Reading {
  complain: Complain
  isFromDsh: boolean
  /** A beta, or a DSH newer than the kit, may bring kinds of block that we do not know. */
  mayHaveNewBlocks: boolean
  uploads: ReadonlyMap<string, { content: ModelImage }>
}

export interface Prompt {
  system: string
  messages: ModelMessage[]
  toolChanges: ToolChange[]
}

/** A tool that the history adds or withdraws. One that is added by name alone is declared in `tools`. */
export interface ToolChange {
  name: string
  isOffered: boolean
  definition?: OfferedTool
}

export interface RequestFormat {
  readPrompt(body: Json, reading: Reading): Prompt
  readTool(tool: Json, place: string, complain: Complain): OfferedTool
  longestToolName: number
}

export interface ReplyFormat {
  frames(answer: Answer): Frames
  whole(answer: Answer): Json
  error(error: ApiError): Json
  /** Streams that hold text that is not JSON, and JSON of the wrong shape. */
  garbage: { json: string; event: string }
}
