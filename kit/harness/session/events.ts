import { parseOr } from '../../../mock-llm/wire/json.ts'

/** One event of a session, as DSH logs it. */
export interface SessionEvent {
  type: string
  seq: number
  time: number
  /** Plain JSON, whose shape depends on `type` and on the version of DSH. */
  // oxlint-disable-next-line typescript/no-explicit-any
  data: any
  surfaceOp?: unknown
}

export interface Block {
  type: string
  text?: string
  /** Of a tool call. */
  name?: string
  arguments?: string
}

interface ToolResult {
  toolCallId: string
  content: Block[]
  isError?: boolean
}

/** The data of the events that the kit reads. */
interface EventData {
  'user/message': { content: Block[]; source?: { kind: string; plugin?: string } }
  'assistant/message': { message: { content: Block[] } }
  'tool/call': { callId: string; name: string; arguments: string }
  /** Log format 0 nests the result in a block; format 4 has it flat. */
  'tool/result': { message: ToolResult | { content: [ToolResult] }; error?: { code?: string } }
  'turn/end': { reason: TurnEnd }
  'command/run': { name: string; args?: string }
  'command/done': { kind: string; text?: string }
  'approval/asked': { id: string; toolName: string }
  'approval/decided': { id: string; outcome: string }
  'permission/preset': { preset: string }
}

export type EventOf<Type extends keyof EventData> = Omit<SessionEvent, 'data'> & { type: Type; data: EventData[Type] }

export function is<Type extends keyof EventData>(event: SessionEvent, type: Type): event is EventOf<Type> {
  return event.type === type
}

export function dataOf<Type extends keyof EventData>(events: readonly SessionEvent[], type: Type): EventData[Type][] {
  return ofType(events, type).map(({ data }) => data)
}

/** A tool call, paired with its result. */
export interface ToolCall {
  id: string
  tool: string
  /** The parsed arguments, or their text if that is not JSON. */
  input: unknown
  /** The text that the model was given; `undefined` if the call never finished. */
  result: string | undefined
  error: boolean
  /** DSH's code for the error, such as `INVALID_ARGS`. */
  code?: string
}

/** Why a turn ended: `completed`, `error`, `interrupted` and so on. */
export interface TurnEnd {
  kind: string
  error?: { code: string; message: string; status?: number }
}

export function ofType<Type extends keyof EventData>(events: readonly SessionEvent[], type: Type): EventOf<Type>[]
export function ofType(events: readonly SessionEvent[], type: string): SessionEvent[]
export function ofType(events: readonly SessionEvent[], type: string): SessionEvent[] {
  return events.filter((event) => event.type === type)
}

/** The text of those content blocks that have the given type. */
export function textOf(blocks: { type: string; text?: string }[] | undefined, type = 'text'): string {
  return (Array.isArray(blocks) ? blocks : []).map((block) => (block.type === type ? block.text : '')).join('')
}

export function resultOf({
  data,
}: Pick<EventOf<'tool/result'>, 'data'>): Pick<ToolCall, 'id' | 'result' | 'error' | 'code'> {
  const { toolCallId, content, isError } = 'toolCallId' in data.message ? data.message : data.message.content[0]
  return {
    id: toolCallId,
    result: textOf(content),
    error: isError === true,
    ...(data.error?.code && { code: data.error.code }),
  }
}

export function toolCalls(events: readonly SessionEvent[]): ToolCall[] {
  const calls: ToolCall[] = []
  const open = new Map<string, ToolCall>()
  for (const event of events) {
    if (is(event, 'tool/call')) {
      const { callId: id, name: tool, arguments: json } = event.data
      const call = { id, tool, input: parseOr(json || '{}', json), result: undefined, error: false }
      calls.push(call)
      open.set(id, call)
    } else if (is(event, 'tool/result')) {
      // Only the first counts: compaction logs a shortened result again later.
      const result = resultOf(event)
      Object.assign(open.get(result.id) ?? {}, result)
      open.delete(result.id)
    }
  }
  return calls
}

/** The last assistant text that is not empty, as the headless runner chooses it. */
export function finalText(events: readonly SessionEvent[]): string {
  return (
    dataOf(events, 'assistant/message')
      .map(({ message }) => textOf(message.content))
      .findLast(Boolean) ?? ''
  )
}

export function hasBegunTurn(events: readonly SessionEvent[]): boolean {
  return events.some(({ type }) => type === 'turn/start')
}
