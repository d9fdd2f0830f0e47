// Streams of the Messages wire that no mock would send, written out event by event.
import type { Data, Generated, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-deepseek/README.md'

const begin = (usage: object = {}): Data => ({ type: 'message_start', message: { usage } })
const open = (block: object, index = 0): Data => ({ type: 'content_block_start', index, content_block: block })
const add = (delta: object, index = 0): Data => ({ type: 'content_block_delta', index, delta })
const close = (index = 0): Data => ({ type: 'content_block_stop', index })
const settle = (reason: string | null, usage?: object): Data => ({
  type: 'message_delta',
  delta: { stop_reason: reason },
  usage,
})
const STOP = { type: 'message_stop' }
const END = [settle('end_turn'), STOP]
const TEXT = { type: 'text', text: 'Hi' }
const CALL = { type: 'tool_use', id: 'c', name: 'look', input: {} }
const SAID = [open(TEXT), close()]
const MORE = { type: 'text_delta', text: '!' }

const DISORDERED: Record<string, Data[]> = {
  'begins twice': [begin(), begin(), ...SAID, ...END],
  'never begins': [...SAID, ...END],
  'index used twice': [begin(), ...SAID, ...SAID, ...END],
  'negative index': [begin(), open(TEXT, -1), close(-1), ...END],
  'block after the reason': [begin(), settle('end_turn'), ...SAID, STOP],
  'piece of no block': [begin(), ...SAID, add(MORE, 1), ...END],
  'piece of a closed block': [begin(), ...SAID, add(MORE), ...END],
  'text in a call': [begin(), open(CALL), add(MORE), close(), ...END],
  'reasoning in text': [begin(), open(TEXT), add({ type: 'thinking_delta', thinking: 'a' }), close(), ...END],
  'signature in text': [begin(), open(TEXT), add({ type: 'signature_delta', signature: 'a' }), close(), ...END],
  'arguments in text': [begin(), open(TEXT), add({ type: 'input_json_delta', partial_json: '1' }), close(), ...END],
  'block left open': [begin(), open(TEXT), ...END],
  'no reason': [begin(), ...SAID, settle(null), STOP],
  'call with no id': [begin(), open({ ...CALL, id: '' }), close(), ...END],
  'call with no name': [begin(), open({ ...CALL, name: '' }), close(), ...END],
  'list as arguments': [begin(), open(CALL), add({ type: 'input_json_delta', partial_json: '[]' }), close(), ...END],
  'negative count': [begin({ input_tokens: -1 }), ...SAID, ...END],
  'fractional count': [begin({ output_tokens: 0.5 }), ...SAID, ...END],
}

async function generated(desk: PluginDesk, streams: Data[][]): Promise<Generated[]> {
  const { queue } = await desk.gateway()
  return inTurn(streams, (events) => {
    const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
    queue.push({ headers: { 'content-type': 'text/event-stream' }, body })
    return desk.generate()
  })
}

export default [
  trial({
    id: 'model/disordered-stream',
    claim:
      'A stream with events out of order, a nameless call or an impossible count is `MALFORMED_RESPONSE`. An unknown block is `UNSUPPORTED_CONTENT`.',
    source,
    needs: ['stock-messages'],
    given: { mended: {} as Record<string, Data[]>, type: 'hologram' },
    async act(desk, { mended, type }) {
      const streams = { ...DISORDERED, ...mended }
      const [unknown, ...rest] = await generated(desk, [
        [begin(), open({ ...TEXT, type }), close(), ...END],
        ...Object.values(streams),
      ])
      return {
        unknown: unknown?.outcome,
        'let-through': Object.keys(streams).filter((_, index) => rest[index]?.outcome !== 'MALFORMED_RESPONSE'),
      }
    },
    expected: { unknown: 'UNSUPPORTED_CONTENT', 'let-through': [] },
    control: {
      why: 'Two streams are mended.',
      given: { mended: { 'begins twice': [begin(), ...SAID, ...END] }, type: 'text' },
      mustFail: ['unknown', 'let-through'],
    },
  }),

  trial({
    id: 'model/stream-openings',
    claim:
      'What a block opens with is kept, under indexes counted from 0. The last of each token count holds, and all four make the total.',
    source,
    needs: ['stock-messages'],
    given: { text: 'Hi', output: 20 },
    async act(desk, { text, output }) {
      const counts = { input_tokens: 1, output_tokens: 1, cache_read_input_tokens: 300 }
      const blocks = [open({ type: 'thinking', thinking: 'Hm' }, 4), close(4), open({ ...TEXT, text }, 7), add(MORE, 7)]
      const calling = [close(7), open({ ...CALL, input: { n: 1 } }, 9), close(9)]
      const last = settle(null, { input_tokens: 1, output_tokens: output, cache_creation_input_tokens: 4000 })
      const [full, stopped] = await generated(desk, [
        [begin(counts), ...blocks, ...calling, settle('tool_use'), last, STOP],
        [begin(), ...SAID, settle('stop_sequence'), STOP],
      ])
      const chunks = full?.chunks ?? []
      return {
        pieces: chunks
          .filter(({ type }) => type.endsWith('-delta'))
          .map((it) => `${it.type} ${it.index} ${it.text ?? it.name}`),
        blocks: chunks.flatMap(({ block }) => block ?? []),
        usage: full?.usage,
        outcomes: [full?.outcome, stopped?.outcome],
      }
    },
    expected: {
      pieces: ['reasoning-delta 0 Hm', 'text-delta 1 Hi', 'text-delta 1 !', 'tool-call-delta 2 look'],
      blocks: [
        { type: 'reasoning', text: 'Hm' },
        { type: 'text', text: 'Hi!' },
        { type: 'tool-call', id: 'c', name: 'look', arguments: '{"n":1}' },
      ],
      usage: { inputTokens: 1, outputTokens: 20, cacheReadTokens: 300, cacheWriteTokens: 4000, totalTokens: 4321 },
      outcomes: ['tool-calls', 'stop'],
    },
    control: { why: 'Less is said.', given: { text: '', output: 2 }, mustFail: ['pieces', 'blocks', 'usage'] },
  }),

  trial({
    id: 'model/signature-in-pieces',
    claim: 'A reasoning signature that arrives in pieces is kept whole.',
    source,
    needs: ['stock-messages'],
    given: { pieces: ['b', 'c'] },
    async act(desk, { pieces }) {
      const thought = open({ type: 'thinking', thinking: 'Hm', signature: 'a' })
      const signing = pieces.map((signature) => add({ type: 'signature_delta', signature }))
      const [reply] = await generated(desk, [[begin(), thought, ...signing, close(), ...END]])
      return { kept: reply?.chunks.at(-1)?.replayState.blocks }
    },
    expected: { kept: [{ type: 'reasoning', signature: 'abc' }] },
    control: { why: 'A piece is missing.', given: { pieces: ['c'] }, mustFail: ['kept'] },
  }),
]
