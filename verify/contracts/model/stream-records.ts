import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from './boot.ts'

const source = 'packages/llm/llm/README.md'
const usage = (outputTokens: number): object => ({ type: 'usage', usage: { inputTokens: 1, outputTokens } })
const records: Data[] = [
  { type: 'chunk', time: 100, chunk: usage(0) },
  { type: 'reasoning-chunks', time0: 101, index: 0, dt: [2, 3], texts: ['', ' ', 'Hm'] },
  { type: 'text-chunks', time0: 110, index: 1, dt: [5], texts: ['Hel', 'lo'] },
  { type: 'text-chunks', time0: 116, index: 2, dt: [], texts: ['!'] },
  { type: 'tool-call-chunks', time0: 120, index: 3, dt: [], id: 'a', name: 'look', args: ['{'] },
  { type: 'tool-call-chunks', time0: 121, index: 3, dt: [1, 4], id: 'a', args: ['"n"', ':1', '}'] },
  { type: 'chunk', time: 130, chunk: usage(9) },
]

export default [
  trial({
    id: 'model/stream-records-lose-nothing',
    claim:
      "A stored stream expands to each chunk with its time, packs back to the same runs, and assembles to the reply's blocks.",
    source,
    needs: ['stream-records'],
    given: { stream: records },
    act: actInside(async ({ load }, { stream }: { stream: Data[] }) => {
      const llm: Data = await load('llm' as never)
      const chunks: Data[] = llm.expandAssistantStream(stream)
      const packer = new llm.AssistantStreamAccumulator()
      for (const chunk of chunks) packer.push(chunk)
      const assembled = llm.assembleAssistantStream(stream)
      return {
        times: chunks.map(({ time }) => time),
        packed: packer.snapshot(),
        blocks: assembled.blocks(),
        text: llm.joinAssistantStreamText(stream),
        usage: [
          assembled.usage,
          llm.lastAssistantStreamChunk(stream, 'usage'),
          llm.assistantStreamChunks(stream, 'usage'),
        ],
      }
    }),
    expected: {
      times: [100, 101, 103, 106, 110, 115, 116, 120, 121, 122, 126, 130],
      packed: records,
      blocks: [
        { type: 'reasoning', text: ' Hm' },
        { type: 'text', text: 'Hello' },
        { type: 'text', text: '!' },
        { type: 'tool-call', id: 'a', name: 'look', arguments: '{"n":1}' },
      ],
      text: 'Hello!',
      usage: [{ inputTokens: 1, outputTokens: 9 }, usage(9), [usage(0), usage(9)]],
    },
    control: {
      why: 'A run is missing.',
      given: { stream: records.toSpliced(2, 1) },
      mustFail: ['times', 'packed', 'blocks', 'text'],
    },
  }),

  trial({
    id: 'model/stream-first-token',
    claim:
      "A stream's first token is its first piece that is not empty, or a call's name. Blanks and calls are not visible, and reasoning is not text.",
    source,
    needs: ['stream-records'],
    given: { stream: records },
    act: actInside(async ({ load }, { stream }: { stream: Data[] }) => {
      const llm: Data = await load('llm' as never)
      const call = { type: 'tool-call-delta', id: 'a', argumentsDelta: '' }
      const chunks = [
        ...['', ' ', 'a'].map((text) => ({ type: 'text-delta', text })),
        { type: 'reasoning-delta', text: 'a' },
        ...[{}, { name: 'look' }, { argumentsDelta: '{' }].map((more) => Object.assign(more, { ...call, ...more })),
        ...['text', 'reasoning', 'tool-call', 'image'].map((blockType) => ({ type: 'block-start', blockType })),
        ...['text', 'reasoning', 'tool-call', 'image'].map((type) => ({
          type: 'block-end',
          block: { type, text: 'a' },
        })),
        { type: 'block-end', block: { type: 'text', text: ' ' } },
      ]
      const sum = (record: object): string =>
        [
          llm.assistantStreamFirstTokenTime([record]),
          llm.assistantStreamHasVisibleContent([record]) && 'visible',
          llm.assistantStreamHasVisibleText([record]) && 'text',
        ]
          .filter(Boolean)
          .join(' ')
      return {
        first: llm.assistantStreamFirstTokenTime(stream),
        runs: stream.map(sum),
        chunks: chunks.map((chunk) => sum({ type: 'chunk', time: 5, chunk })),
      }
    }),
    expected: {
      first: 103,
      runs: ['', '103 visible', '110 visible text', '116 visible text', '120', '121', ''],
      chunks: [
        ['', '5', '5 visible text', '5 visible'],
        ['', '5', '5'],
        ['', '', '', 'visible'],
        ['visible text', 'visible', '', 'visible', ''],
      ].flat(),
    },
    control: { why: 'There is no reasoning.', given: { stream: records.toSpliced(1, 1) }, mustFail: ['first', 'runs'] },
  }),

  trial({
    id: 'model/damaged-stream-record',
    claim:
      'A stored run with a stray field, no pieces, the wrong number of gaps or a value of the wrong type is refused.',
    source,
    needs: ['stream-records'],
    given: { stream: records, gaps: [1, 2] },
    act: actInside(async ({ load, outcome }, { stream, gaps }: { stream: Data[]; gaps: number[] }) => {
      const llm: Data = await load('llm' as never)
      const accepted = async (record: unknown, changes: object[]): Promise<object[]> => {
        const outcomes = await Promise.all(
          changes.map((change) => outcome(() => llm.expandAssistantStream([{ ...(record as object), ...change }]))),
        )
        return changes.filter((_change, at) => outcomes[at] === 'ok')
      }
      const common = [{}, { stray: 1 }, { type: 'other' }]
      const run = [...common, { time0: 1.5 }, { index: -1 }, { time0: Number.MAX_SAFE_INTEGER }]
      return {
        text: await accepted(stream[2], [
          ...run,
          { dt: gaps },
          { dt: [] },
          { dt: ['1'] },
          { texts: [], dt: [] },
          { texts: ['a', 1] },
        ]),
        call: await accepted(stream[5], [
          ...run,
          { id: '' },
          { id: 1 },
          { name: '' },
          { name: 1 },
          { args: [], dt: [] },
        ]),
        chunk: await accepted(stream[0], [...common, { time: '1' }, { chunk: null }, { chunk: [] }, { chunk: 'a' }]),
      }
    }),
    expected: { text: [{}], call: [{}], chunk: [{}] },
    control: { why: 'The gaps fit.', given: { gaps: [1] }, mustFail: ['text'] },
  }),
]
