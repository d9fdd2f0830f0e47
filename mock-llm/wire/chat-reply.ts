import type { StopReason } from '../script/types.ts'
import { chunksOf } from './chunks.ts'
import type { Answer, ApiError, Frames, Json, ReplyFormat } from './types.ts'

const DONE = 'data: [DONE]\n\n'

export const chatReply: ReplyFormat = {
  frames,
  whole,
  error,
  garbage: { json: `data: {not-json\n\n${DONE}`, event: `data: {"choices":[null]}\n\n${DONE}` },
}

const FINISH_REASONS: Partial<Record<StopReason, string>> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  refusal: 'content_filter',
}

const finishReason = ({ stop }: Answer): string => FINISH_REASONS[stop] ?? stop

function envelope(answer: Answer, object: string): Json {
  return { id: `chatcmpl-${answer.id}`, object, created: Math.floor(Date.now() / 1000), model: answer.model }
}

function usageOf({ usage: { inputTokens, outputTokens, cacheReadTokens } }: Answer): Json {
  const prompt = inputTokens + cacheReadTokens
  const usage = { prompt_tokens: prompt, completion_tokens: outputTokens, total_tokens: prompt + outputTokens }
  return cacheReadTokens > 0 ? { ...usage, prompt_tokens_details: { cached_tokens: cacheReadTokens } } : usage
}

function frames(answer: Answer): Frames {
  // Every frame starts alike, so that part is serialised once.
  const head = `data: ${JSON.stringify(envelope(answer, 'chat.completion.chunk')).slice(0, -1)},"choices":[`
  const tail = answer.usageChunk === 'own' ? '],"usage":null}\n\n' : ']}\n\n'
  const frame = (delta: Json): string =>
    `${head}{"index":0,"delta":${JSON.stringify(delta)},"finish_reason":null}${tail}`
  const content: string[] = []
  for (const piece of chunksOf(answer.reasoning, answer.chunkSize)) content.push(frame({ reasoning_content: piece }))
  for (const piece of chunksOf(answer.text, answer.chunkSize)) content.push(frame({ content: piece }))
  for (const [index, call] of answer.calls.entries()) {
    const named = { index, id: call.id, type: 'function', function: { name: call.tool, arguments: '' } }
    content.push(frame({ tool_calls: [named] }))
    for (const piece of chunksOf(call.arguments, answer.chunkSize)) {
      content.push(frame({ tool_calls: [{ index, function: { arguments: piece } }] }))
    }
  }
  const finish = `${head}{"index":0,"delta":{"content":""},"finish_reason":"${finishReason(answer)}"}`
  const usage = answer.usageChunk === 'none' ? '' : `],"usage":${JSON.stringify(usageOf(answer))}}\n\n`
  const ending = answer.usageChunk === 'own' ? tail + head + usage : usage || tail
  return { opening: frame({ role: 'assistant' }), content, closing: finish + ending + DONE }
}

function whole(answer: Answer): Json {
  const { text, reasoning, calls } = answer
  const message: Json = { role: 'assistant', content: text === '' && calls.length > 0 ? null : text, refusal: null }
  if (reasoning) message.reasoning_content = reasoning
  if (calls.length > 0) {
    message.tool_calls = calls.map((call) => ({
      id: call.id,
      type: 'function',
      function: { name: call.tool, arguments: call.arguments },
    }))
  }
  const choice = { index: 0, message, logprobs: null, finish_reason: finishReason(answer) }
  return { ...envelope(answer, 'chat.completion'), choices: [choice], usage: usageOf(answer) }
}

function error({ status, code, message }: ApiError): Json {
  const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error'
  return { error: { message, type, param: null, code } }
}
