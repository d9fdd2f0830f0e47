import type { BehaviourDefaults, Damage, Plan } from '../faults/behaviours.ts'
import type { ModelRequest, Wire } from '../request.ts'
import type { ReplyData } from '../script/types.ts'
import { chatReply } from './chat-reply.ts'
import { asObject } from './json.ts'
import { messagesReply } from './messages-reply.ts'
import type { Answer, ApiError, Frames, ReplyFormat } from './types.ts'

const FORMATS: Record<Wire, ReplyFormat> = { messages: messagesReply, chat: chatReply }
const JSON_TYPE = 'application/json'
const EVENTS_TYPE = 'text/event-stream; charset=utf-8'

/** A response as timed pieces, for a real socket or for msw to send. */
export interface Delivery {
  /** Absent when the connection is reset before any response. */
  status?: number
  headers: Record<string, string>
  parts: { afterMs: number; text: string }[]
  end: 'finish' | 'hang' | 'reset'
}

export function jsonDelivery(status: number, text: string, headers?: Record<string, string>): Delivery {
  return { status, headers: { 'content-type': JSON_TYPE, ...headers }, parts: [{ afterMs: 0, text }], end: 'finish' }
}

export function errorDelivery(wire: Wire, error: ApiError, headers?: Record<string, string>): Delivery {
  return jsonDelivery(error.status, JSON.stringify(FORMATS[wire].error(error)), headers)
}

export interface ReplyContext {
  request: ModelRequest
  /** Unique to this reply. Its calls get their ids from it. */
  id: string
  requestBytes: number
  defaults: BehaviourDefaults
}

export function callId(replyId: string, index: number): string {
  return `call_${replyId}_${index}`
}

export function deliveryOf({ reply, error, damage = {} }: Plan, context: ReplyContext): Delivery {
  const { request, defaults } = context
  if (error) return scriptedError(error, reply, context)
  if (damage.cutAfter === 'nothing') return { headers: {}, parts: [], end: 'reset' }

  const format = FORMATS[request.wire]
  const answer = answerOf(reply, context)
  const frames = request.stream ? format.frames(answer) : halves(JSON.stringify(format.whole(answer)))
  const garbage = damage.garbage && (request.stream ? format.garbage : WHOLE_GARBAGE)[damage.garbage]
  const parts = garbage ? [{ afterMs: 0, text: garbage }] : partsOf(frames, damage, reply.delayMs ?? 0)
  if (damage.end === 'reset') parts.push({ afterMs: defaults.disconnectDelayMs, text: '' })
  const contentType = request.stream === !damage.wrongContentType ? EVENTS_TYPE : JSON_TYPE
  const headers = { 'content-type': contentType, 'cache-control': 'no-cache' }
  return { status: 200, headers, parts, end: damage.end ?? 'finish' }
}

function scriptedError(error: ApiError, reply: ReplyData, { request, defaults }: ReplyContext): Delivery {
  const headers: Record<string, string> = {}
  if (reply.retryAfterMs !== undefined) {
    headers['retry-after'] = String(Math.ceil(reply.retryAfterMs / 1000))
    headers['retry-after-ms'] = String(reply.retryAfterMs)
  }
  if (defaults.requestId) headers[request.wire === 'messages' ? 'request-id' : 'x-request-id'] = defaults.requestId
  const delivery = errorDelivery(request.wire, error, headers)
  return { ...delivery, parts: delivery.parts.map(({ text }) => ({ afterMs: reply.delayMs ?? 0, text })) }
}

const WHOLE_GARBAGE = { json: '{not-json', event: '{"choices":[null],"content":[null]}' }

/** A whole reply has no events, so a fault cuts its JSON after the first brace or in the middle. */
function halves(json: string): Frames {
  const middle = json.indexOf(',', json.length / 2)
  return { opening: '{', content: [json.slice(1, middle)], closing: json.slice(middle) }
}

function partsOf({ opening, content, closing }: Frames, { cutAfter }: Damage, delayMs: number): Delivery['parts'] {
  if (cutAfter === 'headers') return []
  if (cutAfter === 'opening') return [{ afterMs: 0, text: opening }]
  const rest = cutAfter ? '' : closing
  if (delayMs === 0) return [{ afterMs: 0, text: opening + content.join('') + rest }]
  const delayed = content.map((text) => ({ afterMs: delayMs, text }))
  return [{ afterMs: 0, text: opening }, ...delayed, { afterMs: 0, text: rest }]
}

const BYTES_IN_A_TOKEN = 4

export function tokensIn(bytes: number): number {
  return Math.ceil(bytes / BYTES_IN_A_TOKEN)
}

function usageChunkOf({ fault }: ReplyData, { params }: ModelRequest): Answer['usageChunk'] {
  if (params.stream_options) return asObject(params.stream_options).include_usage === true ? 'own' : 'none'
  // Upstream's behaviours report usage unasked, and tests that were written for them may read it.
  return fault ? 'last' : 'none'
}

function answerOf(reply: ReplyData, { request, id, requestBytes }: ReplyContext): Answer {
  const { text = '', reasoning = '', tool, usage } = reply
  const scripted = [...(tool === undefined ? [] : [{ ...reply, tool }]), ...(reply.calls ?? [])]
  const calls = scripted.map((call, index) => ({
    id: callId(id, index),
    tool: call.tool,
    arguments: call.input === undefined ? (call.arguments ?? '{}') : JSON.stringify(call.input),
  }))
  const size = calls.reduce((sum, call) => sum + call.arguments.length, text.length + reasoning.length)
  return {
    id,
    model: request.model,
    reasoning,
    text,
    calls,
    stop: reply.stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    usage: {
      inputTokens: usage?.inputTokens ?? tokensIn(requestBytes),
      outputTokens: usage?.outputTokens ?? tokensIn(size),
      cacheReadTokens: usage?.cacheReadTokens ?? 0,
    },
    usageChunk: usageChunkOf(reply, request),
    chunkSize: reply.chunkSize,
  }
}
