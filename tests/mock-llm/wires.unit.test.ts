import { callTool, say, startMock } from 'dsh-kit/mock-llm'
import * as fc from 'fast-check'
import OpenAI from 'openai'
import { describe, expect, test } from 'vitest'
import { ask, bodyOf, dataOf, PATHS, post, resultsOf, user, WIRES } from './clients.ts'

const MODES = WIRES.flatMap((wire) => [true, false].map((stream) => ({ wire, stream })))

describe.each(MODES)('$wire, stream $stream, through the official SDK', ({ wire, stream }) => {
  test('a reply holds reasoning, text, several calls and usage', async () => {
    const calls = [{ tool: 'read', input: { path: 'a' } }, { tool: 'list' }]
    const usage = { inputTokens: 11, outputTokens: 7, cacheReadTokens: 5 }
    await using mock = await startMock({ script: [{ reasoning: 'Hm.', text: 'Looking.', calls, usage }] })
    const reply = await ask(mock.url, wire, 'go', { stream })
    expect(reply).toMatchObject({
      reasoning: 'Hm.',
      text: 'Looking.',
      stop: wire === 'chat' ? 'tool_calls' : 'tool_use',
    })
    expect(reply.calls.map(({ tool, input }) => [tool, input])).toEqual([
      ['read', { path: 'a' }],
      ['list', {}],
    ])
    expect(reply.usage).toMatchObject(
      wire === 'chat'
        ? { prompt_tokens: 16, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 5 } }
        : { input_tokens: 11, output_tokens: 7, cache_read_input_tokens: 5 },
    )
  })

  test("a stop reason in either wire's words is translated", async () => {
    await using mock = await startMock({ script: ({ user: stop }) => say('cut', { stop }) })
    const stops = await Promise.all(['length', 'max_tokens'].map((stop) => ask(mock.url, wire, stop, { stream })))
    expect(stops.map(({ stop }) => stop)).toEqual(Array(2).fill(wire === 'chat' ? 'length' : 'max_tokens'))
  })

  test('any text and any JSON input arrive unchanged, with unique call ids', async () => {
    // Half a character and an empty task are among the texts, and a provider refuses both.
    await using mock = await startMock({ lenient: true })
    const awkward = fc.constantFrom('😀', '\n\n', '\r', 'data: [DONE]', '"', '\\', '\u2028', '\ud800', '中')
    const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 3 })) })
    const input = fc.dictionary(text, fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }), { maxKeys: 4 })
    const ids = []
    const property = fc.asyncProperty(
      text,
      text,
      fc.array(input, { maxLength: 3 }),
      fc.integer({ min: 1, max: 20 }),
      async (said, reasoning, inputs, chunkSize) => {
        mock.script([{ text: said, reasoning, calls: inputs.map((each) => ({ tool: 't', input: each })), chunkSize }])
        const reply = await ask(mock.url, wire, [user(said)], { stream })
        expect(reply).toMatchObject({ text: said, reasoning })
        expect(JSON.stringify(reply.calls.map((call) => call.input))).toBe(JSON.stringify(inputs))
        expect(mock.requests.at(-1).user).toBe(said)
        ids.push(...reply.calls.map(({ id }) => id))
      },
    )
    await fc.assert(property, { seed: 3, numRuns: 60 })
    expect(new Set(ids).size).toBe(ids.length)
  })
})

async function framesOf(wire, reply) {
  await using mock = await startMock({ script: [reply] })
  const response = await post(mock.url + PATHS[wire], bodyOf(wire, 'go', { stream: true }))
  return dataOf(await response.text())
    .filter((data) => data !== '[DONE]')
    .map((data) => JSON.parse(data))
}

test.each(WIRES)('%s: chunks count characters and never split one', async (wire) => {
  const frames = await framesOf(wire, say('a😀😀中𠮷', { chunkSize: 2 }))
  const pieces = frames.map((frame) => frame.delta?.text ?? frame.choices?.[0].delta.content).filter(Boolean)
  expect(pieces).toEqual(['a😀', '😀中', '𠮷'])
})

test('chat: a call sends its id and name once, and its index always', async () => {
  const frames = await framesOf('chat', {
    calls: [
      { tool: 'a', input: { x: 1 } },
      { tool: 'b', arguments: '{oops' },
    ],
    chunkSize: 4,
  })
  const named = (index, name) => ({
    index,
    id: expect.any(String),
    type: 'function',
    function: { name, arguments: '' },
  })
  const piece = (index, text) => ({ index, function: { arguments: text } })
  expect(frames.flatMap((frame) => frame.choices[0].delta.tool_calls ?? [])).toEqual([
    named(0, 'a'),
    piece(0, '{"x"'),
    piece(0, ':1}'),
    named(1, 'b'),
    piece(1, '{oop'),
    piece(1, 's'),
  ])
})

test('a delay holds back each piece, but not the start of the stream', async () => {
  await using mock = await startMock({ script: [say('late', { delayMs: 3_600_000 })] })
  const response = await post(mock.url + PATHS.messages, bodyOf('messages', 'go', { stream: true }))
  const { value } = await response.body.getReader().read()
  expect(dataOf(Buffer.from(value).toString()).map((data) => JSON.parse(data).type)).toEqual(['message_start'])
})

test.each([
  ['/v1/messages?beta=true', 'messages', ''],
  ['/v1/v1/messages', 'messages', ''],
  ['/team/a/v1/messages', 'messages', 'team/a'],
  ['/chat/completions', 'chat', ''],
  ['/v1/chat/completions', 'chat', ''],
  ['/b/chat/completions', 'chat', 'b'],
])('%s is a route', async (path, wire, prefix) => {
  await using mock = await startMock({ script: ['hi'] })
  expect((await post(mock.url + path, bodyOf(wire, 'go'))).status).toBe(200)
  expect(mock.requests).toMatchObject([{ wire, prefix }])
})

test('the same exchange has one shape on both wires', async () => {
  await using mock = await startMock({ script: [callTool('read'), 'done'] })
  const call = { role: 'assistant', text: '', calls: [{ id: 'c1', tool: 'read', input: { path: 'a' } }] }
  const options = { system: 'Be brief.', tools: ['read'], temperature: 0 }
  for (const wire of WIRES) await ask(mock.url, wire, [user('go'), call, ...resultsOf(call, 'text')], options)
  const result = { role: 'tool', callId: 'c1', tool: 'read', text: 'text' }
  const shape = {
    model: 'test-model',
    maxTokens: 100,
    system: 'Be brief.',
    user: 'go',
    params: { temperature: 0 },
    messages: [user('go'), call, result],
    results: [result],
    tools: [{ name: 'read', description: '', inputSchema: { type: 'object' } }],
  }
  expect(mock.requests).toMatchObject([shape, shape])
})

test('tools that were seen before are read as exactly as new ones', async () => {
  await using mock = await startMock({ script: () => 'hi' })
  const send = async (body) => (await post(mock.url + PATHS.messages, body)).status
  const good = bodyOf('messages', '中', { tools: ['aa', 'bb'] })
  const bad = bodyOf('messages', 'go', { tools: ['aa', 'aa'] })
  for (let count = 0; count < 20; count++) expect(await send(good)).toBe(200)
  expect(mock.requests.at(-1).tools[0]).toBe(mock.requests.at(-2).tools[0])
  expect(mock.requests.at(-1)).toMatchObject({ user: '中', tools: mock.requests[0].tools })
  for (let count = 0; count < 20; count++) expect(await send(bad)).toBe(400)

  expect(await send({ metadata: { tools: bad.tools }, ...good })).toBe(200)
  expect(mock.requests.at(-1)).toMatchObject({
    params: { metadata: { tools: bad.tools } },
    tools: mock.requests[0].tools,
  })
  expect(await send(JSON.stringify(good).slice(0, -1))).toBe(400)
})

test.each(WIRES)('%s: any mix of known and new tools reads as it was sent', async (wire) => {
  await using mock = await startMock({ script: () => 'hi' })
  const schemas = [
    {},
    { title: '中' },
    { examples: [{ name: 'a' }] },
    { examples: bodyOf(wire, 'go', { tools: ['a'] }).tools },
  ]
  const schemaOf = (index) => ({ type: 'object', ...schemas[Math.max(0, index)] })
  const tool = fc.record({ name: fc.constantFrom(...'abcdef'), schema: fc.integer({ min: -8, max: 3 }).map(schemaOf) })
  const property = fc.asyncProperty(fc.uniqueArray(tool, { selector: ({ name }) => name }), async (tools) => {
    expect((await post(mock.url + PATHS[wire], bodyOf(wire, '😀', { tools }))).status).toBe(200)
    expect(mock.requests.at(-1).tools.map(({ name, inputSchema }) => ({ name, schema: inputSchema }))).toEqual(tools)
  })
  await fc.assert(property, { seed: 2, numRuns: 80 })
  const seen = mock.requests.flatMap(({ tools }) => tools)
  expect(new Set(seen).size).toBeLessThan(seen.length)
})

test('a chat stream reports usage as stream_options asks', async () => {
  await using mock = await startMock({ script: [say('hi', { usage: { inputTokens: 2, outputTokens: 1 } })] })
  const { completions } = new OpenAI({ baseURL: mock.baseURL, apiKey: 'k' }).chat
  const chunks = async (stream_options) =>
    Array.fromAsync(await completions.create(bodyOf('chat', 'go', { stream: true, stream_options })))
  const asked = await chunks({ include_usage: true })
  expect(asked.map(({ choices, usage }) => [choices.length, usage])).toEqual([
    [1, null],
    [1, null],
    [1, null],
    [0, { prompt_tokens: 2, completion_tokens: 1, total_tokens: 3 }],
  ])
  for (const options of [undefined, { include_usage: false }]) {
    expect((await chunks(options)).map((chunk) => 'usage' in chunk)).toEqual([false, false, false])
  }
})
