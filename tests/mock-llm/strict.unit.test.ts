import Anthropic from '@anthropic-ai/sdk'
import { callTool, startMock } from 'dsh-kit/mock-llm'
import * as fc from 'fast-check'
import OpenAI from 'openai'
import { describe, expect, test } from 'vitest'
import { ask, bodyOf, PATHS, post, resultsOf, user, WIRES } from './clients.ts'

const calling = (...ids) => ({ role: 'assistant', calls: ids.map((id) => ({ id, tool: 'read', input: {} })) })
const result = (callId) => ({ role: 'tool', callId, text: 'ok' })
const offering = (...tools) => ['go', { tools }]

const REFUSED = [
  ['a call with no result', /"a" \(read\) has no tool result/, [[user('go'), calling('a'), user('and?')]]],
  ['a call at the end', /"a" \(read\) has no tool result/, [[user('go'), calling('a')]]],
  ['one of two results', /"b" \(read\) has no tool result/, [[user('go'), calling('a', 'b'), result('a')]]],
  ['text before the result', /has no tool result/, [[user('go'), calling('a'), user('here'), result('a')]]],
  ['a result with no call', /"x" answers no open tool call/, [[user('go'), result('x')]]],
  ['a second result', /"a" answers no open/, [[user('go'), calling('a'), result('a'), result('a')]]],
  ['a schema for text', /input schema of tool "t"/, offering({ name: 't', schema: { type: 'string' } })],
  ['a list for a schema', /input schema of tool "t"/, offering({ name: 't', schema: [] })],
  ['a name with a dot', /"my.tool" must match/, offering('my.tool')],
  ['an empty name', /"" must match/, offering('')],
  ['a long name', /must match/, offering('x'.repeat(129))],
  ['a repeated name', /"t" is repeated/, offering('t', 't')],
  ['no messages', /at least one message/, [[]]],
  ['an unknown role', /role must be/, [[{ role: 'robot', text: 'hi' }]]],
  ['half an emoji in a message', /messages\[0\]\.content: .*lone surrogate/, ['😀😀'.slice(0, 3)]],
  [
    'half an emoji in a tool',
    /tools\[0\].*title: .*lone/,
    offering({ name: 't', schema: { type: 'object', title: '\udc00' } }),
  ],
  ['an empty model', /"model" is required/, ['go', { model: '' }]],
  ['a negative max_tokens', /"max_tokens" must be a whole number/, ['go', { max_tokens: -1 }]],
  ['a temperature of 3', /"temperature" must be a number from 0 to 2/, ['go', { temperature: 3 }]],
  ['a top_p as text', /"top_p" must be a number/, ['go', { top_p: '1' }]],
  ['thinking as a flag', /"thinking" must be an object/, ['go', { thinking: true }]],
  ['a call with no id', /needs an "id"/, [[user('go'), calling(''), result('')]]],
]

describe.each(WIRES)('on %s', (wire) => {
  test.each(REFUSED)('%s is refused and uses no step, unless the mock is lenient', async (_name, message, request) => {
    await using strict = await startMock({ script: ['fine'] })
    await using lenient = await startMock({ script: ['fine'], lenient: true })
    const response = await post(strict.url + PATHS[wire], bodyOf(wire, ...request))
    const error = { type: 'invalid_request_error', message: expect.stringMatching(message) }
    expect(response.status).toBe(400)
    expect(await response.json()).toMatchObject(wire === 'chat' ? { error } : { type: 'error', error })
    expect(strict.problems).toEqual([error.message])
    expect(strict.unusedSteps()).toHaveLength(1)
    expect((await ask(lenient.url, wire, ...request)).text).toBe('fine')
  })

  test('reasoning that came with a call must come back, while the same model thinks', async () => {
    await using mock = await startMock({
      script: ({ user }) => callTool('a', {}, user === 'go' ? { reasoning: 'Hm.' } : {}),
    })
    const [thought, plain] = [await ask(mock.url, wire, 'go'), await ask(mock.url, wire, 'other')]
    const goOn = (call, options) => ask(mock.url, wire, [user('go'), call, ...resultsOf(call)], options)
    const dropped = { ...thought, reasoning: '' }
    await expect(goOn(dropped)).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(/must be passed back/),
    })
    await goOn(thought)
    await goOn(plain)
    await goOn(dropped, { thinking: { type: 'disabled' } })
    await goOn(dropped, { model: 'another' })
    expect(mock.problems).toHaveLength(1)
  })

  test('text is judged by its characters, however they are written', async () => {
    await using mock = await startMock({ script: () => 'fine' })
    const [before, after] = JSON.stringify(bodyOf(wire, '#')).split('#')
    const status = async (written) => {
      const body = Buffer.concat([before, written, after].map((part) => Buffer.from(part)))
      return (await fetch(mock.url + PATHS[wire], { method: 'POST', body })).status
    }
    const written = ['😀', '\\ud83d\\uDE00', '\\\\ud83d', '\\uD83D', '\\ude00\\ud83d', [0xed, 0xa0, 0xbd]]
    expect(await Promise.all(written.map(status))).toEqual([200, 200, 200, 400, 400, 400])
  })

  test('results may come in any order, with text after them', async () => {
    await using mock = await startMock({ script: ['fine'] })
    const history = [user('go'), calling('a', 'b'), result('b'), result('a'), user('also')]
    expect((await ask(mock.url, wire, history, { tools: ['a-B_1'] })).text).toBe('fine')
  })

  test('any JSON at all gets an answer or a refusal, never a failure of the mock', async () => {
    await using mock = await startMock({ script: () => 'fine' })
    const junk = fc.jsonValue({ maxDepth: 2 })
    const part = (fields) => fc.oneof(junk, fc.array(fc.oneof(junk, fc.record(fields, { requiredKeys: [] }))))
    const block = {
      type: fc.constantFrom('text', 'tool_use', 'tool_result', 'image', 'image_url', 'file', 'tool_addition'),
      source: junk,
      tool: junk,
      text: junk,
      content: junk,
      id: junk,
    }
    const role = fc.constantFrom('user', 'assistant', 'tool', 'system')
    const messages = part({ role, content: part(block), tool_calls: part({ function: junk }) })
    const tools = part({ name: fc.oneof(junk, fc.constant({ toString: 1 })), function: junk, input_schema: junk })
    const body = fc.oneof(junk, fc.record({ messages, tools, system: junk, model: junk, tool_choice: junk }))
    const property = fc.asyncProperty(body, async (sent) => {
      const response = await post(mock.url + PATHS[wire], JSON.stringify(sent))
      expect(await response.text()).toMatch(response.ok ? 'fine' : 'a provider would refuse')
    })
    await fc.assert(property, { seed: 5, numRuns: 150 })
  })
})

const holding = (content, role = 'user') => ({ messages: [{ role, content }] })
const after = (...messages) => ({ messages: [{ role: 'user', content: 'go' }, ...messages] })
const text = (value) => ({ type: 'text', text: value })
const CALL = { type: 'tool_use', id: 'a', name: 'read', input: {} }
const answered = (content) =>
  after(
    { role: 'assistant', content: [CALL] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content }] },
  )
const image = (source) => holding([{ type: 'image', source }])
const DEVELOPER = {
  messages: [
    { role: 'developer', content: 'Be brief.' },
    { role: 'user', content: 'go' },
  ],
}

const BY_WIRE = {
  messages: [
    [{ model: undefined }, /"model" is required/],
    [{ max_tokens: undefined }, /"max_tokens" is required/],
    [holding([text('go'), text('')]), /content\[1\]: a text block must not be empty/],
    [{ system: [text('')] }, /system\[0\]: a text block must not be empty/],
    [answered([text('')]), /content\[0\]\.content\[0\]: a text block must not be empty/],
    [holding(''), /content must not be empty/],
    [holding([]), /content must not be empty/],
    [holding(null), /must be text or a list/],
    [holding('go', 'system'), /must not be "system"/],
    [holding('go', 'tool'), /role must be/],
    [DEVELOPER, /role must be/],
    [holding([CALL]), /user content cannot hold a block of type "tool_use"/],
    [holding([{ type: 'image_url' }]), /cannot hold a block of type "image_url"/],
    [after({ role: 'assistant', content: [{ ...CALL, input: '{}' }] }), /an object as its "input"/],
    [image({ type: 'base64', media_type: 'image/svg+xml', data: 'AAAA' }), /media type must be/],
    [image({ type: 'base64', media_type: 'image/png', data: 'data:image/png;base64,AAAA' }), /plain base64/],
    [image({ type: 'file', file_id: 'file_1' }), /"file_1" does not exist/],
    [{ tool_choice: { type: 'tool', name: 'gone' } }, /names the tool "gone"/],
    [{ tool_choice: { type: 'any' }, tools: [] }, /offers no tool/],
    [{ tool_choice: 'auto' }, /"tool_choice" must be an object/],
    [{ tools: [{ type: 'function', function: { name: 't' } }] }, /this is a chat tool/],
    [{ stop_sequences: 'END' }, /must be a list/],
    [{ tool_choice: { type: 'tool', name: 'read' } }],
    [{ max_tokens: 0, system: '' }],
    [after({ role: 'assistant', content: '' })],
    // DSH sends all of these.
    [answered([])],
    [answered('')],
    [holding([text('\n')])],
    [after({ role: 'system', content: [], output_config: { effort: 'high' } })],
    [{ thinking: { type: 'enabled' }, dsh_session_log: ['\ud83d'] }],
  ],
  chat: [
    [{ model: undefined }, /"model" is required/],
    [{ max_tokens: 0 }, /1 or more/],
    [DEVELOPER, /only OpenAI's models/],
    [holding(null), /must be text or a list/],
    [after({ role: 'assistant', content: null }), /unless it has calls/],
    [after({ role: 'assistant', content: 'hi', tool_calls: [] }), /at least one call/],
    [
      after({ role: 'assistant', tool_calls: [{ id: 'a', type: 'function', function: { name: 't', arguments: {} } }] }),
      /"arguments" as text/,
    ],
    [holding([{ type: 'tool_result' }]), /content\[0\]\.type must be/],
    [holding([{ type: 'image_url', image_url: { url: './a.png' } }]), /URL must be/],
    [{ tool_choice: { type: 'function', function: { name: 'gone' } } }, /names the tool "gone"/],
    [{ tool_choice: 'required', tools: undefined }, /offers no tool/],
    [{ tool_choice: 'any' }, /"tool_choice" must be/],
    [{ tools: [{ function: { name: 't' } }] }, /type must be "function"/],
    [{ stream: 'true' }, /true or false/],
    [{ stream_options: { include_usage: true } }, /only allowed with "stream": true/],
    [{ response_format: { type: 'json_object' } }, /the word "json"/],
    [{ ...holding('As JSON'), response_format: { type: 'json_object' } }],
    [{ ...DEVELOPER, model: 'gpt-5' }],
    [{ tool_choice: { type: 'function', function: { name: 'read' } } }],
    [{ max_tokens: null, temperature: null, tool_choice: null, stream: null, stream_options: null }],
    [after({ role: 'assistant', content: '', tool_calls: null }, { role: 'user', content: '' })],
  ],
}

test.each(WIRES)("%s: the vendor's client gets the refusals of this wire, and no others", async (wire) => {
  await using mock = await startMock({ script: () => 'fine' })
  const Client = wire === 'chat' ? OpenAI : Anthropic
  const client = new Client({ baseURL: mock.url, apiKey: 'k' })
  for (const [fields, message] of BY_WIRE[wire]) {
    const body = { ...bodyOf(wire, 'go', { tools: ['read'] }), ...fields }
    const error = await client.post(PATHS[wire], { body }).then(
      () => undefined,
      (thrown) => thrown,
    )
    const refusal = { status: 400, type: 'invalid_request_error', problem: expect.stringMatching(message ?? '') }
    const seen = error && { status: error.status, type: error.type, problem: mock.problems.at(-1) }
    expect(seen, JSON.stringify(fields)).toEqual(message && refusal)
  }
})

test("each wire's own allowances hold", async () => {
  await using mock = await startMock({ script: () => 'fine' })
  const status = async (wire, fields) =>
    (await post(mock.url + PATHS[wire], { ...bodyOf(wire, 'go'), ...fields })).status
  const named = (wire, length) => ({ tools: bodyOf(wire, 'go', { tools: ['x'.repeat(length)] }).tools })
  expect(await status('chat', { tools: [{ type: 'function', function: { name: 'no_parameters' } }] })).toBe(200)
  expect(await status('messages', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] })).toBe(200)
  expect(await status('messages', { tools: [{ name: 'no_schema' }] })).toBe(400)
  expect([await status('chat', named('chat', 64)), await status('chat', named('chat', 65))]).toEqual([200, 400])
  expect(await status('messages', named('messages', 128))).toBe(200)
  const between = [user('go'), calling('a'), { role: 'system', text: 'note' }, result('a')]
  expect(await status('chat', bodyOf('chat', between))).toBe(400)
})
