// Logs in the formats 1 to 3, which the releases between 0.1.0 and 0.2.1 wrote.
import { renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { inTurn } from '../../support/trials/trials.ts'
import { archiveTrial as trial, goOn, historyOf } from './boot.ts'
import { OldLog } from './old-log.ts'
import { AT, CALL, reply, result, ROUTE, said, text } from './old-payloads.ts'
import { closing, type Entry, FORMATS_SOURCE as source, OPENING, restore, restored, rowsOf } from './restore.ts'

const needs = ['log-migration' as const]
const SECOND = { turn: 2, step: 1 }
const PROMPT = {
  id: 'prompt',
  role: 'system',
  content: text('Be brief.'),
  source: { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' },
}
const RATING = { messageId: 'reply', rating: 'positive', version: 'one', createdAt: 0, updatedAt: 0, note: '' }
const FILE = { attachmentId: 'file', name: '', bytes: 0 }

/** A first turn that never ended, and a second that cites and replaces its own events. */
function restarted(version: number, summary = 'Short.'): Entry[] {
  const stream = version > 1 && { stream: [] }
  const range = version > 2 ? { startSeq: 8, endSeq: 8 } : { start: 8, end: 8 }
  const compaction = { compactionId: 'compaction' }
  const queued: Entry = ['agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [said('Again.')] }]
  return [
    ['turn/start', { turn: 1 }],
    ['step/start', AT],
    version > 2 ? ['system/message', { ...AT, message: PROMPT }] : ['plan/mode', { active: false }],
    ['user/message', said('Look.')],
    ['step/end', AT],
    queued,
    ['turn/start', { turn: 2 }],
    ['step/start', SECOND],
    ['user/message', said('Again.')],
    ['agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] }],
    ['session/title', { title: 'Fog', messageSeqs: [8], source: { kind: 'fallback' } }],
    ['command/run', { commandId: 'command', name: 'title', source: { kind: 'user' } }],
    ['command/done', { commandId: 'command', kind: 'success', sourceEventSeq: 10 }],
    ['request/header', { header: { config: ROUTE }, reason: 'initial' }],
    ['assistant/message', { ...SECOND, message: reply('reply', [{ ...CALL, arguments: '{}' }]), ...stream }],
    ['tool/call', { ...SECOND, callId: 'call', name: 'look', arguments: '{}' }],
    [
      'tool/result',
      { ...SECOND, message: result('call', 'Fog.'), error: { name: 'Error', code: 'FOG' } },
      { sourceEventSeqs: [15] },
    ],
    ...closing(undefined, 2),
    ['compaction/start', { ...compaction, turn: null }],
    [
      'compaction/summary',
      {
        ...compaction,
        ...ROUTE,
        summary: text(summary),
        shadowedRange: { start: 8, end: 8 },
        shadowedSeqs: [8],
        shadowedTokenCount: 1,
      },
    ],
    [
      'user/message',
      said(summary, { kind: 'plugin', plugin: 'compact', ...compaction }),
      { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs: [8, 19, 20] },
    ],
    ['compaction/end', { ...compaction, turn: null }],
  ]
}

const rated = (change: object = {}): Entry => [
  'feedback/message-put',
  { sessionId: 'old', item: { ...RATING, ...change } },
]
const attached = (change: object = {}): Entry => [
  'user/message',
  said('file', undefined, [{ type: 'file', attachment: { ...FILE, ...change } }]),
]
const relayed = (change: object = {}): Entry => [
  'user/message',
  said('relay', { kind: 'agent-message', form: 'relay', senderSessionId: 'mate', ...change }),
]
const NEW_IN_2: Entry[] = [
  rated(),
  rated({ rating: 'negative' }),
  ['feedback/message-delete', { sessionId: 'old', messageId: 'reply' }],
  attached(),
  relayed(),
]
const BAD_IN_2: Entry[] = [
  ...Object.keys({ ...RATING, teapot: 1 }).map((field) => rated({ [field]: -1 })),
  ...Object.keys({ ...FILE, teapot: 1 }).map((field) => attached({ [field]: -1 })),
  ...['kind', 'form', 'senderSessionId', 'teapot'].map((field) => relayed({ [field]: -1 })),
  attached({ attachmentId: '' }),
  relayed({ senderSessionId: '' }),
  relayed({ kind: 'teapot' }),
  ['feedback/message-delete', { sessionId: 'old', messageId: 1 }],
  ['feedback/message-delete', { sessionId: 1, messageId: 'reply' }],
  ['user/message', said('odd', undefined, [{ type: 'teapot' }])],
  ['user/message', said('unplaced'), { surfaceOp: undefined }],
  ['plan/mode', { active: true }, { ignorable: false }],
  ['plan/mode', { active: true }, { time: 0.5 }],
  ['plan/mode', { active: true }, { teapot: 1 }],
  ['plan/mode', { active: true }, { seq: 9 }],
  ['session/end-seed', { inherited: true }],
  ['lookout/note', {}],
  ...[[4], [2, 2], [[2, 1]], [[1, 4]], [[1]], []].map((sourceEventSeqs): Entry => [
    'user/message',
    said('citing'),
    { sourceEventSeqs },
  ]),
]

const HEADER = {
  cwd: '/harbour',
  parentSession: 'root',
  origin: 'subagent',
  agentPreset: 'minimal',
  delegationDepth: 2,
}
const BAD_HEADERS = [
  ...Object.keys({ ...HEADER, id: 1, createdAt: 1, isSeeded: 1, type: 1, teapot: 1 }).map((field) => ({ [field]: -1 })),
  { cwd: 'harbour' },
  { isSeeded: true },
]

export default [
  trial({
    id: 'session/resume-later-formats',
    claim: 'A stored log in format 1 or 3 resumes with its history, even if a restart left a turn open.',
    source,
    needs,
    given: { summary: 'Short.' },
    act: async (desk, { summary }) => ({
      histories: await inTurn([1, 3], async (version) => {
        const place = { id: `format-${version}`, cwd: desk.path }
        const lines = rowsOf(version, restarted(version, summary), place).map((row) => `${JSON.stringify(row)}\n`)
        const path = new OldLog().store(
          desk.dsh,
          place,
          (header) => (header ? lines[0] : lines.slice(1).join('')) ?? '',
        )
        renameSync(path, `${dirname(path)}/session.v${version}.jsonl.zstd`)
        const history = historyOf(await goOn(desk, place.id))
        rmSync(dirname(path), { recursive: true })
        return String(history).replace(/error: |tool: /, '')
      }),
    }),
    expected: { histories: Array(2).fill('user: Look.,user: Short.,assistant: ,Fog.') },
    control: { why: 'The summary is another.', given: { summary: 'Brief.' }, mustFail: ['histories'] },
  }),

  trial({
    id: 'session/upgrade-renumbers',
    claim:
      'The upgrade ends a turn that a restart left open as `interrupted`, and every reference still names the same event.',
    source,
    needs,
    given: { versions: [0, 1, 3] },
    act: async (desk, { versions }) => ({
      logs: await inTurn(versions, async (version) => {
        const events = await restored(desk, rowsOf(version, restarted(version)))
        return events.flatMap((event) => {
          const { type, data } = event
          const { sourceEventSeqs, surfaceOp } = event as {
            sourceEventSeqs?: number[]
            surfaceOp?: { startSeq?: number }
          }
          const cited = [
            data.messageSeqs,
            data.sourceEventSeq,
            data.shadowedSeqs,
            surfaceOp?.startSeq,
            sourceEventSeqs,
          ].flatMap((seqs) => seqs ?? [])
          const names = cited.map((seq) => events[seq]?.data.id ?? events[seq]?.type)
          if (type === 'turn/end') return `${data.turn} ${data.reason.kind}`
          return names.length > 0 ? `${type}: ${names.join(' ')}` : []
        })
      }),
    }),
    expected: {
      logs: Array.from({ length: 3 }, () => [
        '1 interrupted',
        'session/title: Again.',
        'command/done: session/title',
        'tool/result: tool/call',
        '2 completed',
        'compaction/summary: Again.',
        'user/message: Again. Again. compaction/start compaction/summary',
      ]),
    },
    control: { why: 'One log is left out.', given: { versions: [0, 1] }, mustFail: ['logs'] },
  }),

  trial({
    id: 'session/upgrade-format-2',
    claim:
      'The ratings, files and relayed messages of a log in format 2 are kept. A flaw in one of them, or in a row, refuses the log.',
    source,
    needs,
    given: { flawed: BAD_IN_2 },
    async act(desk, { flawed }) {
      const logOf = (entries: Entry[]): object[] => rowsOf(2, [...OPENING, ...entries, ...closing()])
      const events = await restored(desk, logOf(NEW_IN_2))
      const outcomes = await restore(
        desk,
        flawed.map((entry) => logOf([entry])),
      )
      return {
        kept: events.slice(-2 - NEW_IN_2.length, -2).map(({ type, data }) => [type, data]),
        accepted: flawed.filter((_, index) => typeof outcomes[index] !== 'string'),
      }
    },
    expected: { kept: NEW_IN_2, accepted: [] },
    control: { why: 'The events are sound.', given: { flawed: NEW_IN_2 }, mustFail: ['accepted'] },
  }),

  trial({
    id: 'session/log-header-checks',
    claim:
      'In each format, a log is refused if its header has an unknown or ill-typed field, a relative folder, or a fork with no mark.',
    source,
    needs,
    given: { changes: BAD_HEADERS as object[] },
    act: async (desk, { changes }) => ({
      read: await inTurn([0, 1, 2, 3, 4, 5], async (version) => {
        const all = [{}, ...changes]
        const outcomes = await restore(
          desk,
          all.map((change) => rowsOf(version, [], { ...HEADER, ...change })),
        )
        return all.filter((_, index) => typeof outcomes[index] !== 'string')
      }),
    }),
    expected: { read: [[{}], [{}], [{}], [{}], [{}], []] },
    control: { why: 'The change is sound.', given: { changes: [{ createdAt: 2 }] }, mustFail: ['read'] },
  }),
]
