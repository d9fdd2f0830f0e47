import { type Data, userMessage } from '../../support/trials/plugin-desk.ts'
import { streamOf } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-deepseek/README.md'

const START = { type: 'message_start', message: { usage: { input_tokens: 10, output_tokens: 1 } } }
const open = (content_block: object, index = 0): object => ({ type: 'content_block_start', index, content_block })
const TEXT = open({ type: 'text', text: 'Hi' })
const MORE = { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: '!' } }
const CLOSE = { type: 'content_block_stop', index: 0 }
const reason = (stop_reason: string, usage?: object): object => ({
  type: 'message_delta',
  delta: { stop_reason },
  usage,
})
const STOP = { type: 'message_stop' }
const END = [reason('end_turn'), STOP]

const chatEnd = (finish_reason: string, usage?: object): (object | string)[] => [
  { choices: [{ delta: { content: 'Hi' }, finish_reason }], usage },
  '[DONE]',
]

const call = (id: string, input = '{}'): object => ({ type: 'tool-call', id, name: 'look', arguments: input })
const reply = (...content: object[]): object => ({
  id: 'reply',
  role: 'assistant',
  source: { kind: 'model', provider: 'another', model: 'another' },
  content,
})
const result = (callId: string): object => ({
  id: 'result',
  role: 'tool',
  source: { kind: 'tool', callId },
  toolCallId: callId,
  content: [{ type: 'text', text: 'Seen.' }],
})

export default [
  trial({
    id: 'model/stream-order',
    claim:
      'A Messages stream with events out of order, a block left open, a nameless call or a negative count is `MALFORMED_RESPONSE`.',
    source,
    needs: ['stock-messages'],
    given: { again: [START] },
    async act(desk, { again }) {
      const { queue } = await desk.gateway()
      queue.push(
        streamOf(START, TEXT, MORE, CLOSE, ...END),
        streamOf(START, ...again, TEXT, CLOSE, ...END),
        streamOf(TEXT, CLOSE, START, ...END),
        streamOf(START, TEXT, CLOSE, TEXT, CLOSE, ...END),
        streamOf(START, reason('end_turn'), TEXT, CLOSE, STOP),
        streamOf(START, TEXT, CLOSE, MORE, ...END),
        streamOf(START, TEXT, ...END),
        streamOf(START, TEXT, CLOSE, STOP),
        streamOf(START, open({ type: 'thinking', thinking: '' }), MORE, CLOSE, ...END),
        streamOf(START, open({ type: 'tool_use', id: 'a', name: '', input: {} }), CLOSE, ...END),
        streamOf(START, TEXT, CLOSE, reason('end_turn', { output_tokens: -1 }), STOP),
      )
      const [sound, ...broken] = await inTurn([...queue], () => desk.generate())
      return {
        sound: [sound?.outcome, sound?.chunks.flatMap(({ text, block }) => text ?? block?.text ?? [])],
        broken: broken.map(({ outcome }) => outcome),
      }
    },
    expected: { sound: ['stop', ['Hi', '!', 'Hi!']], broken: Array(10).fill('MALFORMED_RESPONSE') },
    control: { why: 'The message starts only once.', given: { again: [] }, mustFail: ['broken'] },
  }),

  trial({
    id: 'model/stream-error-types',
    claim: 'An `error` event in a Messages stream gets the code of its type, and `SERVER` if the type is unknown.',
    source,
    needs: ['stock-messages'],
    given: { types: ['authentication', 'permission', 'rate_limit', 'invalid_request', 'api', 'novel'] },
    async act(desk, { types }) {
      const { queue } = await desk.gateway()
      queue.push(
        ...types.map((type) => streamOf(START, { type: 'error', error: { type: `${type}_error`, message: 'No.' } })),
      )
      return { codes: await inTurn(types, async () => (await desk.generate()).outcome) }
    },
    expected: { codes: ['AUTH', 'AUTH', 'RATE_LIMIT', 'INVALID_REQUEST', 'SERVER', 'SERVER'] },
    control: { why: 'Another error comes.', given: { types: ['api'] }, mustFail: ['codes'] },
  }),

  trial({
    id: 'model/last-counts-win',
    claim: {
      '0.2':
        "A stream's later token counts replace its earlier ones, and a reply that ends at a stop sequence is complete.",
      '0.1':
        "A stream's cache hits are taken off its input, its reasoning is counted apart, and a filtered reply is an error.",
    },
    source,
    given: { output: 7 },
    async act(desk, { output }) {
      const { queue } = await desk.gateway()
      const details = { completion_tokens: output, completion_tokens_details: { reasoning_tokens: 3 } }
      if (desk.line.stockWire === 'chat')
        queue.push(
          streamOf(...chatEnd('content_filter', { prompt_tokens: 30, prompt_cache_hit_tokens: 20, ...details })),
        )
      else
        queue.push(
          streamOf(
            START,
            TEXT,
            CLOSE,
            reason('stop_sequence', { output_tokens: output, cache_read_input_tokens: 20 }),
            STOP,
          ),
        )
      const { usage, outcome } = await desk.generate()
      return { usage, outcome }
    },
    expected: (line) => ({
      usage: {
        inputTokens: 10,
        outputTokens: 7,
        cacheReadTokens: 20,
        ...line.pick({ '0.2': { totalTokens: 37 }, '0.1': { reasoningTokens: 3 } }),
      },
      outcome: line.pick({ '0.2': 'stop', '0.1': 'CONTENT_FILTER' }),
    }),
    control: { why: 'The provider counts more.', given: { output: 8 }, mustFail: ['usage'] },
  }),

  trial({
    id: 'model/unpaired-history-refused',
    claim:
      'A history with a call that has no result, a result that has no call, or one id twice is `INVALID_REQUEST`, and is not sent.',
    source,
    needs: ['stock-messages'],
    given: { stray: [result('b')] },
    async act(desk, { stray }) {
      const { seen } = await desk.gateway({}, () => streamOf(START, TEXT, CLOSE, ...END))
      const histories = [
        [reply(call('a'))],
        [reply(call('a')), userMessage('Well?'), reply({ type: 'text', text: 'Hm.' })],
        [reply(call('a')), result('a'), ...stray],
        [reply(call('a'), call('a')), result('a')],
      ]
      const codes = await inTurn(
        histories,
        async (rest) => (await desk.generate({ messages: [userMessage('Hi.'), ...rest] })).outcome,
      )
      return { codes, sent: seen.length }
    },
    expected: { codes: Array(4).fill('INVALID_REQUEST'), sent: 0 },
    control: { why: 'One history is sound.', given: { stray: [] }, mustFail: ['codes', 'sent'] },
  }),

  trial({
    id: 'model/history-mended',
    claim:
      'On the Messages wire, neighbours of one role are merged with results first, empty text is dropped, and broken arguments go as `{}`.',
    source,
    needs: ['stock-messages'],
    given: { input: '{"a":' },
    async act(desk, { input }) {
      const { seen } = await desk.gateway({}, () => streamOf(START, TEXT, CLOSE, ...END))
      const empty = { type: 'text', text: '' }
      const messages = [
        userMessage('One.'),
        reply(empty),
        userMessage('', 'Two.'),
        reply(empty, call('a', input)),
        userMessage('Three.'),
        result('a'),
      ]
      await desk.generate({ messages })
      const sent: Data[] = JSON.parse(String(seen[0]?.body)).messages
      return {
        sent: sent.map(({ role, content }) => [
          role,
          ...content.map((block: Data) => block.text ?? block.input ?? block.type),
        ]),
      }
    },
    expected: {
      sent: [
        ['user', 'One.', 'Two.'],
        ['assistant', {}],
        ['user', 'tool_result', 'Three.'],
      ],
    },
    control: { why: 'The arguments are sound.', given: { input: '{"a":1}' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'model/signature-stays-with-model',
    claim:
      'A reasoning signature goes back only to the model that gave it; another model gets the reasoning without it.',
    source,
    needs: ['stock-messages'],
    given: { other: 'deepseek-v4-pro' },
    async act(desk, { other }) {
      const thought = open({ type: 'thinking', thinking: 'Hm.', signature: 'signed' })
      const { seen } = await desk.gateway({}, () => streamOf(START, thought, CLOSE, ...END))
      const { chunks } = await desk.generate()
      const origin = { kind: 'model', ...desk.route, replayState: chunks.at(-1)?.replayState }
      const messages = [
        userMessage('Hi.'),
        { ...reply({ type: 'reasoning', text: 'Hm.' }), source: origin },
        userMessage('And?'),
      ]
      for (const model of [desk.route.model, other]) await desk.generate({ messages, model })
      return { sent: seen.slice(1).map(({ body }) => JSON.parse(String(body)).messages[1].content) }
    },
    expected: {
      sent: [[{ type: 'thinking', thinking: 'Hm.', signature: 'signed' }], [{ type: 'thinking', thinking: 'Hm.' }]],
    },
    control: { why: 'The model stays the same.', given: { other: 'deepseek-flash' }, mustFail: ['sent'] },
  }),
]
