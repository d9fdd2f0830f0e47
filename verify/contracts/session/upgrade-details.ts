import { inTurn } from '../../support/trials/trials.ts'
import { logTrial as trial } from './boot.ts'
import { AT, reply, ROUTE, said, text } from './old-payloads.ts'
import { closing, type Entry, FORMATS_SOURCE as source, OPENING, restore, restored, rowsOf } from './restore.ts'

const needs = ['log-migration' as const]
const FINISH = { type: 'finish', reason: { kind: 'stop' } }
const piece = (letter: string): Entry => [
  'assistant/chunk',
  { ...AT, chunk: { type: 'text-delta', index: 0, text: letter } },
]

/** A reply whose second and third pieces are packed into one row, with another event among them. */
function streamed(sourceEventSeqs: number[] | undefined, packing: object = {}): object[] {
  const entries: Entry[] = [
    ...OPENING,
    ...[...'abc'].map(piece),
    ['plan/mode', { active: true }],
    piece('d'),
    ['assistant/chunk', { ...AT, chunk: FINISH }],
    ['assistant/message', { ...AT, message: reply('reply', text('abcd')) }, { sourceEventSeqs }],
    ...closing(),
  ]
  const data = { ...AT, index: 0, dt: [1], texts: ['b', 'c'], ...packing }
  return rowsOf(0, entries).toSpliced(6, 2, { type: 'text-chunks', seq0: 5, time0: 1005, data })
}

const turn = (number: number): Entry[] => [
  ['turn/start', { turn: number }],
  ['step/start', { turn: number, step: 1 }],
  ...closing(undefined, number),
]

export default [
  trial({
    id: 'session/upgrade-keeps-streams',
    claim:
      'The upgrade moves the pieces of a reply into it, with their times. It refuses a reply that does not cite exactly its pieces, or a damaged row of them.',
    source,
    needs,
    given: { dt: [1] },
    async act(desk, { dt }) {
      const cited = [4, 5, 6, 8, 9]
      const events = await restored(desk, streamed(cited, { dt }))
      const flawed = [
        ...[undefined, [4, 5, 6, 8], [4, 5, 6, 7, 9], [5, 4, 6, 8, 9]].map((seqs) => streamed(seqs)),
        ...[{ dt: [] }, { dt: [0.5] }, { texts: ['b', 1] }, { index: -1 }, { teapot: 1 }].map((flaw) =>
          streamed(cited, flaw),
        ),
      ]
      return {
        stream: events.find(({ type }) => type === 'assistant/message')?.data.stream,
        last: events.slice(-4).map(({ type, time }) => `${type} ${time}`),
        accepted: (await restore(desk, flawed)).flatMap((outcome, index) => (typeof outcome === 'string' ? [] : index)),
      }
    },
    expected: {
      stream: [
        { type: 'text-chunks', time0: 1004, index: 0, dt: [1, 1, 2], texts: [...'abcd'] },
        { type: 'chunk', time: 1009, chunk: FINISH },
      ],
      last: ['plan/mode 1007', 'assistant/message 1010', 'step/end 1011', 'turn/end 1012'],
      accepted: [],
    },
    control: { why: 'A piece came later.', given: { dt: [2] }, mustFail: ['stream'] },
  }),

  trial({
    id: 'session/upgrade-follows-prompt',
    claim:
      "Each change of an old log's system prompt becomes a message that replaces the one before. Without a change there is none.",
    source,
    needs,
    given: { prompts: ['One.', 'One.', 'Two.', ''] },
    async act(desk, { prompts }) {
      const headers = prompts.map((system): Entry => [
        'request/header',
        { header: { config: ROUTE, ...(system && { system }) }, reason: 'change' },
      ])
      const events = await restored(desk, rowsOf(0, [...OPENING, ...headers, ...closing()]))
      const all = events.filter(({ type }) => type === 'system/message')
      return {
        prompts: all.map(({ data }) => data.message.content[0]?.text ?? ''),
        replaced: all.map(({ surfaceOp }) =>
          all.findIndex(({ seq }) => seq === Reflect.get(Object(surfaceOp), 'startSeq')),
        ),
      }
    },
    expected: { prompts: ['', 'One.', 'Two.', ''], replaced: [-1, 0, 1, 2] },
    control: { why: 'The prompt never changes.', given: { prompts: ['One.'] }, mustFail: ['prompts', 'replaced'] },
  }),

  trial({
    id: 'session/upgrade-marks-forks',
    claim:
      'An old fork that has no mark of where its inheritance ends gets one there, also at its very start or end. A cut beyond the log or within a reply is refused.',
    source,
    needs,
    given: { cuts: [0, 4, 8] },
    async act(desk, { cuts }) {
      const forkAt = (seedLength: number): object[] =>
        rowsOf(0, [...turn(1), ...turn(2)], { seedLength, parentSession: 'root' })
      const [header, ...rows] = streamed([4, 5, 6, 8, 9])
      const refused = await restore(desk, [
        forkAt(9),
        ...[5, 6, 10].map((seedLength) => [{ ...header, seedLength }, ...rows]),
      ])
      return {
        stories: await inTurn(cuts, async (cut) =>
          (await restored(desk, forkAt(cut)))
            .flatMap(({ type, data }) => (type === 'turn/end' ? data.turn : data.inherited ? 'cut' : []))
            .join(' '),
        ),
        refused: refused.map((outcome) => typeof outcome === 'string'),
      }
    },
    expected: { stories: ['cut 1 2', '1 cut 2', '1 2 cut'], refused: Array(4).fill(true) },
    control: { why: 'Each is cut in the middle.', given: { cuts: [4, 4, 4] }, mustFail: ['stories'] },
  }),

  trial({
    id: 'session/upgrade-closes-only-restarts',
    claim:
      'The upgrade closes an open turn only if no step is open, and the next turn follows at once on a message that was queued for it.',
    source,
    needs,
    given: { target: 'next-step' },
    act: async (desk, { target }) => ({
      read: await inTurn([0, 3], async (version) => {
        const queued = (change: object = {}): Entry => [
          'agent/inbox/spliced',
          { target: 'next-turn', start: 0, inserted: [said('Again.')], ...change },
        ]
        const between: Entry[][] = [
          [queued()],
          [],
          [queued({ target })],
          [queued({ inserted: [] })],
          [queued(), ['plan/mode', { active: true }]],
          [['step/start', AT], queued()],
        ]
        const logs = between.map((entries) => rowsOf(version, [['turn/start', { turn: 1 }], ...entries, ...turn(2)]))
        return (await restore(desk, logs)).flatMap((outcome, index) => (typeof outcome === 'string' ? [] : index))
      }),
    }),
    expected: { read: [[0], [0]] },
    control: { why: 'The message is for the next turn.', given: { target: 'next-turn' }, mustFail: ['read'] },
  }),
]
