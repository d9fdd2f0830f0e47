// The official SDKs behind one face, so that a test runs on both wires.
import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'

export const WIRES = ['messages', 'chat']
export const PATHS = { messages: '/v1/messages', chat: '/v1/chat/completions' }

export const user = (text) => ({ role: 'user', text })

function toMessages({ role, text, reasoning, calls, callId }) {
  if (role === 'tool') return { role: 'user', content: [{ type: 'tool_result', tool_use_id: callId, content: text }] }
  if (!calls?.length) return { role, content: text }
  const thought = reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 'mock-signature' }] : []
  return {
    role,
    content: [...thought, ...calls.map(({ id, tool, input }) => ({ type: 'tool_use', id, name: tool, input }))],
  }
}

function toChat({ role, text, reasoning, calls, callId }) {
  if (role === 'tool') return { role, tool_call_id: callId, content: text }
  if (!calls?.length) return { role, content: text }
  const toCall = ({ id, tool, input }) => ({
    id,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  })
  return { role, content: null, reasoning_content: reasoning || undefined, tool_calls: calls.map(toCall) }
}

/** A request body for either wire. A tool is a name, or `{ name, schema }`. */
export function bodyOf(wire, history, { system, tools = [], model = 'test-model', ...rest } = {}) {
  const messages = (typeof history === 'string' ? [user(history)] : history).map(wire === 'chat' ? toChat : toMessages)
  const offered = tools.map((tool) => {
    const { name, schema } = typeof tool === 'string' ? { name: tool, schema: { type: 'object' } } : tool
    return wire === 'chat'
      ? { type: 'function', function: { name, parameters: schema } }
      : { name, input_schema: schema }
  })
  if (wire === 'chat' && system) messages.unshift({ role: 'system', content: system })
  return { model, max_tokens: 100, messages, tools: offered, ...(wire === 'messages' && { system }), ...rest }
}

/** Asks through the wire's SDK. The result is also the assistant message for a later history. */
export async function ask(url, wire, history, options = {}) {
  const { stream = true, apiKey = 'test-key', session, maxRetries = 0, signal, ...fields } = options
  const settings = { apiKey, maxRetries, defaultHeaders: session && { 'x-deepseek-harness-session-id': session } }
  const body = bodyOf(wire, history, fields)
  if (wire === 'messages') {
    const { messages } = new Anthropic({ ...settings, baseURL: url })
    const reply = await (stream ? messages.stream(body, { signal }).finalMessage() : messages.create(body))
    const blocks = (type) => reply.content.filter((block) => block.type === type)
    return {
      role: 'assistant',
      text: blocks('text')[0]?.text ?? '',
      reasoning: blocks('thinking')[0]?.thinking ?? '',
      calls: blocks('tool_use').map(({ id, name, input }) => ({ id, tool: name, input })),
      stop: reply.stop_reason,
      usage: reply.usage,
    }
  }
  const { completions } = new OpenAI({ ...settings, baseURL: `${url}/v1` }).chat
  // The SDK does not know DeepSeek's reasoning field, and keeps only its last piece.
  let reasoning = ''
  const collect = (chunk) => (reasoning += chunk.choices[0]?.delta.reasoning_content ?? '')
  const reply = await (stream
    ? completions
        .stream({ ...body, stream_options: { include_usage: true } }, { signal })
        .on('chunk', collect)
        .finalChatCompletion()
    : completions.create(body))
  const [{ message, finish_reason: stop }] = reply.choices
  const toCall = (call) => ({ id: call.id, tool: call.function.name, input: JSON.parse(call.function.arguments) })
  return {
    role: 'assistant',
    text: message.content ?? '',
    reasoning: stream ? reasoning : (message.reasoning_content ?? ''),
    calls: (message.tool_calls ?? []).map(toCall),
    stop,
    usage: reply.usage,
  }
}

export const resultsOf = (reply, text = 'ok') => reply.calls.map(({ id }) => ({ role: 'tool', callId: id, text }))

/** An agent that keeps its history. `next()` answers the open calls; `next(text)` adds a prompt. */
export function agent(url, wire, options = {}) {
  const history = []
  return {
    history,
    async next(prompt, extra) {
      const last = history.at(-1)
      if (last?.calls) history.push(...resultsOf(last))
      if (prompt) history.push(...[prompt].flat().map(user))
      history.push(await ask(url, wire, history, { ...options, ...extra }))
      return history.at(-1).calls[0]?.tool ?? history.at(-1).text
    },
  }
}

export function post(url, body, headers = {}, signal = undefined) {
  return fetch(url, { method: 'POST', headers, signal, body: typeof body === 'string' ? body : JSON.stringify(body) })
}

export const dataOf = (events) => [...events.matchAll(/^data: ([^\n]*)/gm)].map(([, data]) => data)
