export type Wire = 'messages' | 'chat'

/** A turn uses up a step of the script. The side requests have their own default replies. */
export type RequestKind = 'turn' | 'title' | 'compaction'

export type ToolRule = 'tool-schema' | 'tool-name' | 'tool-pairing'

export interface OfferedTool {
  name: string
  description: string
  inputSchema: unknown
}

/** What is known of an image. Its bytes are not kept, and one that is given by URL is not fetched. */
export interface ModelImage {
  mediaType?: string
  bytes?: number
  sha256?: string
  /** Without its query. */
  url?: string
  /** For an uploaded file. */
  fileId?: string
  name?: string
}

/** One message of the history, the same on both wires. Each tool result is a message of its own. */
export interface ModelMessage {
  role: 'user' | 'assistant' | 'tool'
  text: string
  images?: ModelImage[]
  reasoning?: string
  calls?: { id: string; tool: string; input: unknown }[]
  /** For role `tool`: the call that this answers. */
  callId?: string
  tool?: string
  isError?: boolean
}

/** A request as the model received it, in one wire-neutral shape. */
export interface ModelRequest {
  /** Counts from 1, in arrival order. */
  number: number
  wire: Wire
  kind: RequestKind
  path: string
  /** What stands before the route in the path, without slashes at its ends: `a` for `/a/v1/messages`. */
  prefix: string
  /** Lower-case names. Credentials are redacted. */
  headers: Record<string, string>
  model: string
  maxTokens?: number
  stream: boolean
  /** The body's other fields as they were sent, such as `temperature` and `thinking`. */
  params: Record<string, unknown>
  /** DSH's session header, where the adapter sends one. */
  session?: string
  system: string
  /** The newest task: the user's own text, not the messages that DSH appends to it. */
  user: string
  messages: ModelMessage[]
  tools: OfferedTool[]
  /** The results that arrived since the last assistant message. */
  results: ModelMessage[]
  /** The session, or a label such as `c1` for a conversation that is known by its history. */
  conversation?: string
  /** The step that answered, such as `replies[0]`. */
  step?: string
  /** The named behaviour that answered; for `random`, the one that was drawn. */
  behaviour?: string
  /** The HTTP status. Absent while a reply function runs, and when the connection was reset first. */
  status?: number
  /** Why the mock refused the request. */
  problem?: string
  /** @internal The kind of strict rule that it broke, where that kind has a cure of its own. */
  brokenRule?: ToolRule
}
