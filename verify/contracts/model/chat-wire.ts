// The stock adapter where it speaks chat completions: what it sends, and how it reads a stream.
import { streamOf } from '../../support/trials/loopback.ts'
import { type Data, type PluginDesk, userMessage } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { GIF, imageBlock, imageTrial, png, save, seeing, STORE } from '../attachments/pictures.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const needs = ['stock-chat' as const]

const text = (words: string): object => ({ type: 'text', text: words })
const call = (id: string, input = '{}'): object => ({ type: 'tool-call', id, name: 'look', arguments: input })
const result = (toolCallId: string, ...content: object[]): object => ({ type: 'tool-result', toolCallId, content })
const reply = (...content: object[]): object => ({
  id: 'reply',
  role: 'assistant',
  source: { kind: 'model', provider: 'another', model: 'another' },
  content,
})
const delta = (fields: object, finish_reason?: string): object => ({ choices: [{ delta: fields, finish_reason }] })
const piece = (index: number, fields: object, id?: string): object =>
  delta({ tool_calls: [{ index, id, function: fields }] })
const SHORT = streamOf(delta({ content: 'Hi' }, 'stop'), '[DONE]')

/** The body of the request that these options make, or the failure if none is sent. */
async function bodyOf(desk: PluginDesk, options: object, config?: object): Promise<Data> {
  const { seen } = await desk.gateway(config, () => SHORT)
  const { outcome } = await desk.generate(options)
  return seen[0] ? JSON.parse(String(seen[0].body)) : { refused: outcome }
}

export default [
  trial({
    id: 'model/chat-history',
    claim:
      'On the chat wire a reply goes back with its reasoning and its calls as they were, and each result as a message of its own, never empty.',
    source,
    needs,
    given: { input: '{"a": 1' },
    async act(desk, { input }) {
      const thought = { type: 'reasoning', text: 'Hm.' }
      const messages = [
        { ...userMessage('Be brief.'), role: 'system' },
        userMessage('One', 'Two'),
        reply(thought, call('a', input), call('b')),
        userMessage(result('a', text('Se'), text('en.')), result('b')),
        reply(thought, text('So'), text('.')),
        userMessage(''),
        reply(text('Well?')),
      ]
      const { messages: sent, stream_options, tools } = await bodyOf(desk, { messages, tools: [] })
      return { sent, rest: [stream_options, tools] }
    },
    expected: {
      sent: [
        { role: 'system', content: 'Be brief.' },
        { role: 'user', content: 'OneTwo' },
        {
          role: 'assistant',
          content: '',
          reasoning_content: 'Hm.',
          tool_calls: [
            { id: 'a', type: 'function', function: { name: 'look', arguments: '{"a": 1' } },
            { id: 'b', type: 'function', function: { name: 'look', arguments: '{}' } },
          ],
        },
        { role: 'tool', tool_call_id: 'a', content: 'Seen.' },
        { role: 'tool', tool_call_id: 'b', content: '(no output)' },
        { role: 'assistant', content: 'So.', reasoning_content: 'Hm.' },
        { role: 'user', content: '' },
        { role: 'assistant', content: 'Well?' },
      ],
      rest: [{ include_usage: true }, undefined],
    },
    control: { why: 'The call is another.', given: { input: '{}' }, mustFail: ['sent'] },
  }),

  imageTrial({
    id: 'model/chat-images',
    claim:
      "On the chat wire the images of tool results follow all of those results, in one message of the user's, and count against the budget. A reply cannot hold one.",
    source,
    needs,
    given: { maxRequestImageBytes: 100 },
    async act(desk, { maxRequestImageBytes }) {
      await desk.mount(STORE)
      const picture = await imageBlock(desk, png(1, 1))
      const gif = { type: 'image', attachment: await save(desk, GIF, { mediaType: 'image/gif' }) }
      const messages = [
        userMessage('Look.', picture),
        reply(call('a'), call('b'), call('c')),
        userMessage(result('a', picture)),
        userMessage(result('b', text('Seen.'), gif)),
        userMessage(result('c')),
        reply(call('d')),
        userMessage(result('d', picture)),
      ]
      const sentWith = async (config: object): Promise<string[]> =>
        (await bodyOf(desk, { system: 'Be brief.', messages }, { ...seeing(desk), ...config })).messages.map(
          ({ role, content }: Data) => {
            const parts = [content].flat().map((part) => part.image_url?.url.split(';')[0] ?? part.text ?? part)
            return `${role}: ${parts.join('|').replace(/\[image omitted.*|Attached image[^|]*/, (note) => note.slice(0, 8))}`
          },
        )
      return {
        all: await sentWith({}),
        tight: (await sentWith({ maxRequestImageBytes })).filter((line) => line.match(/image|data:/)),
        'in-reply': await bodyOf(desk, { messages: [userMessage('Hi.'), reply(picture)] }, seeing(desk)),
      }
    },
    expected: {
      all: [
        'system: Be brief.',
        'user: Look.|data:image/png',
        'assistant: ',
        'tool: (see attached image)',
        'tool: Seen.',
        'tool: (no output)',
        'user: Attached|data:image/png|data:image/gif',
        'assistant: ',
        'tool: (see attached image)',
        'user: Attached|data:image/png',
      ],
      tight: [
        'user: Look.[image o',
        'tool: [image o',
        'tool: Seen.[image o',
        'tool: (see attached image)',
        'user: Attached|data:image/png',
      ],
      'in-reply': { refused: 'UNSUPPORTED_CONTENT' },
    },
    control: { why: 'All images fit.', given: { maxRequestImageBytes: 1000 }, mustFail: ['tight'] },
  }),

  trial({
    id: 'model/chat-stream',
    claim:
      'Of a chat stream, interleaved calls are kept apart, empty pieces open no block, the last counts win, and what follows `[DONE]` is ignored.',
    source,
    needs,
    given: { second: 1 },
    async act(desk, { second }) {
      const { queue } = await desk.gateway()
      const counts = { prompt_tokens: 30, completion_tokens: 7, prompt_cache_hit_tokens: 5 }
      queue.push(
        streamOf(
          delta({ content: '', reasoning_content: '' }),
          piece(0, { name: 'look', arguments: '{"a"' }, 'a'),
          piece(second, { name: 'listen' }, 'b'),
          piece(0, { arguments: ':1}' }),
          { ...piece(second, { arguments: '{}' }), usage: { prompt_tokens: 1, completion_tokens: 1 } },
          delta({}, 'tool_calls'),
          { choices: [], usage: { ...counts, prompt_tokens_details: { cached_tokens: 20 } } },
          { usage: null },
          '[DONE]',
          delta({ content: 'Late.' }),
        ),
        streamOf(delta({ content: 'Hi' }), '[DONE]'),
        streamOf(delta({}, 'length'), '[DONE]'),
        streamOf(delta({ reasoning_content: 'Hm.' }, 'insufficient_system_resource'), '[DONE]'),
        streamOf(delta({ content: 'Hi' }, 'stop')),
      )
      const replies = await inTurn([...queue], () => desk.generate())
      const { chunks = [], usage } = replies[0] ?? {}
      return {
        blocks: chunks.flatMap(({ block }) => block ?? []),
        pieces: chunks.flatMap(({ index, id, name, argumentsDelta }) =>
          id ? `${index} ${id} ${name} ${argumentsDelta}` : [],
        ),
        usage,
        outcomes: replies.map(({ outcome }) => outcome),
      }
    },
    expected: {
      blocks: [call('a', '{"a":1}'), { ...call('b'), name: 'listen' }],
      pieces: ['0 a look {"a"', '1 b listen ', '0 a look :1}', '1 b listen {}'],
      usage: { inputTokens: 10, outputTokens: 7, cacheReadTokens: 20 },
      outcomes: ['tool-calls', 'stop', 'max-tokens', 'INSUFFICIENT_SYSTEM_RESOURCE', 'STREAM_CLOSED'],
    },
    control: { why: 'All pieces are of one call.', given: { second: 0 }, mustFail: ['blocks', 'pieces'] },
  }),

  trial({
    id: 'model/title-does-not-think',
    claim: "On the chat wire a request for a session's title has thinking off, whatever the adapter's effort.",
    source,
    needs,
    given: { purpose: 'session-title' },
    async act(desk, { purpose }) {
      await desk.adapter({ reasoningEffort: 'max' })
      const { params } = (await desk.generate({ purpose })).request ?? {}
      return { sent: [params?.thinking, params?.reasoning_effort] }
    },
    expected: { sent: [{ type: 'disabled' }, undefined] },
    control: { why: 'The request is for a summary.', given: { purpose: 'compaction' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'model/chat-error-fields',
    claim:
      "On the chat wire an error's `code` and `type` count as its message does, except under 401, 403 and 413. A `Retry-After` of 0 asks for nothing.",
    source,
    needs,
    given: { spent: 'insufficient_quota' },
    async act(desk, { spent }) {
      const { queue } = await desk.gateway()
      const errors: [number, object][] = [
        [429, { code: spent }],
        [402, { type: spent }],
        [400, { code: 'context_length_exceeded' }],
        [500, { code: 'context_length_exceeded' }],
        [403, { code: spent }],
        [413, { code: spent }],
      ]
      queue.push(...errors.map(([status, error]) => ({ status, headers: { 'retry-after': '0' }, body: { error } })))
      const failures = await inTurn(errors, async () => (await desk.generate()).failure)
      return {
        codes: failures.map((failure) => failure?.code),
        pauses: failures.flatMap((failure) => failure?.providerRetryAfterMs ?? []),
      }
    },
    expected: {
      codes: ['QUOTA', 'QUOTA', 'CONTEXT_WINDOW_EXCEEDED', 'SERVER', 'AUTH', 'INVALID_REQUEST'],
      pauses: [],
    },
    control: { why: 'The code is another.', given: { spent: 'busy' }, mustFail: ['codes'] },
  }),
]
