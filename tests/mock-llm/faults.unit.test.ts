import { MOCK_LLM_BEHAVIORS, startMockLlmServer } from '@deepseek-ai/dsh-llm-mock-server'
import { fault, startMock } from 'dsh-kit/mock-llm'
import { describe, expect, test } from 'vitest'
import { BEHAVIOURS } from '../../mock-llm/faults/names.ts'
import { ask, bodyOf, dataOf, PATHS, post, WIRES } from './clients.ts'

/** All that a client can tell about a response, in words that fit both wires. `cut` ends a stall. */
async function observe(url, wire, { stream = true, cut } = {}) {
  const response = await post(url + PATHS[wire], bodyOf(wire, 'go', { stream })).catch(() => undefined)
  if (!response) return { end: 'reset before the response' }
  const seen = { status: response.status, type: response.headers.get('content-type'), end: 'clean' }
  if (!response.ok) {
    const { message, code } = (await response.json()).error
    return { ...seen, message, code, retryAfter: response.headers.get('retry-after') }
  }
  await cut?.()
  let body = ''
  try {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) body += text
  } catch {
    seen.end = 'reset'
  }
  return stream ? { ...seen, ...contentOf(dataOf(body)) } : { ...seen, body }
}

function contentOf(frames) {
  const content = {
    started: frames.length > 0,
    text: [],
    reasoning: [],
    tool: '',
    arguments: '',
    broken: [],
    done: false,
  }
  for (const data of frames) {
    if (data === '[DONE]' || data.includes('"message_stop"')) content.done = true
    else if (!data.endsWith('}')) content.broken.push('json')
    else if (/\[null\]|"message":null/.test(data)) content.broken.push('shape')
    else addFrame(content, JSON.parse(data))
  }
  return content
}

function addFrame(content, frame) {
  const delta = frame.choices?.[0].delta ?? frame.delta ?? {}
  const call = delta.tool_calls?.[0].function
  if (delta.content || delta.text) content.text.push(delta.content || delta.text)
  if (delta.reasoning_content || delta.thinking) content.reasoning.push(delta.reasoning_content || delta.thinking)
  content.tool += call?.name ?? frame.content_block?.name ?? ''
  content.arguments += call?.arguments ?? delta.partial_json ?? ''
  const chatWords = { end_turn: 'stop', tool_use: 'tool_calls', max_tokens: 'length' }
  content.stop ??= frame.choices?.[0].finish_reason ?? chatWords[delta.stop_reason]
  content.outputTokens ??= frame.usage?.completion_tokens ?? frame.usage?.output_tokens
}

test("the names are upstream's 24", () => {
  expect(BEHAVIOURS).toHaveLength(24)
  expect(BEHAVIOURS).toEqual(MOCK_LLM_BEHAVIORS)
})

describe.each(BEHAVIOURS)('%s', (name) => {
  const defaults = { chunkDelayMs: 1, disconnectDelayMs: 100, retryAfterMs: 1500 }
  const cutting = (server) => (name === 'stall' ? () => server.close() : undefined)

  test('looks on both wires as it does in the published package', async () => {
    const upstream = await startMockLlmServer({ ...defaults, sequence: [name], randomSeed: 7 })
    const ours = async (wire) => {
      await using mock = await startMock({ script: [fault(name)], defaults, seed: 7 })
      return await observe(mock.url, wire, { cut: cutting(mock) })
    }
    const theirs = observe(upstream.baseURL, 'chat', { cut: cutting(upstream) }).finally(() => upstream.close())
    const [expected, chat, messages] = await Promise.all([theirs, ours('chat'), ours('messages')])
    expect(chat).toEqual(expected)
    // A Messages error has a type and no code.
    expect(messages).toEqual({ ...expected, code: undefined })
  })
})

test('a seed draws what it draws upstream, with default and with given weights', async () => {
  for (const randomWeights of [undefined, { rate_limit: 1, success: 2.5, empty: 0 }]) {
    const pauses = { chunkDelayMs: 0, disconnectDelayMs: 0 }
    const upstream = await startMockLlmServer({
      ...pauses,
      sequence: ['random'],
      repeatLast: true,
      randomSeed: 4e9,
      randomWeights,
    })
    const sequence = { replies: [fault('random')], repeatLast: true }
    await using mock = await startMock({ sequence, seed: 4e9, randomWeights, defaults: pauses })
    for (let count = 0; count < 40; count++) {
      for (const url of [upstream.baseURL, mock.url]) await post(url + PATHS.chat, bodyOf('chat', 'go')).catch(() => {})
    }
    await upstream.close()
    expect(mock.requests.map(({ behaviour }) => behaviour)).toEqual(upstream.requests.map(({ behavior }) => behavior))
    expect(mock.requests).toHaveLength(40)
  }
})

describe.each(WIRES)('on %s', (wire) => {
  test.each(['stream_eof', 'partial_eof', 'partial_disconnect', 'malformed_json', 'empty_body'])(
    '%s also spoils a reply that is not streamed',
    async (name) => {
      await using mock = await startMock({ script: [fault(name)] })
      const { status, body } = await observe(mock.url, wire, { stream: false })
      expect(status).toBe(200)
      expect(() => JSON.parse(body)).toThrow(SyntaxError)
    },
  )

  test("the SDK's own retries reach the reply behind the faults", async () => {
    const script = [fault('rate_limit', { retryAfterMs: 1 }), { status: 529, retryAfterMs: 1 }, 'through']
    await using mock = await startMock({ script })
    expect((await ask(mock.url, wire, 'go', { maxRetries: 2 })).text).toBe('through')
  })

  test.each([{ text: 'so far', hang: true }, fault('stall', { text: 'so far' })])(
    '%j sends its text and no end, and a retry moves on',
    async (reply) => {
      await using mock = await startMock({ script: [reply, 'next'] })
      const send = () => post(mock.url + PATHS[wire], bodyOf(wire, 'go', { stream: true }))
      let events = ''
      for await (const text of (await send()).body.pipeThrough(new TextDecoderStream())) {
        events += text
        if (events.includes('so far')) break
      }
      expect(contentOf(dataOf(events))).toMatchObject({ text: ['so far'], done: false })
      expect(contentOf(dataOf(await (await send()).text()))).toMatchObject({ text: ['next'], done: true })
    },
  )
})
