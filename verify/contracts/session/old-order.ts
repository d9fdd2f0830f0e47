// Events that are sound each by itself, and do not fit together.
import type { Contract } from 'dsh-kit'
import { archiveTrial as trial } from './boot.ts'
import { AT, CALL, FAILURE, reply, result, ROUTE, said, text } from './old-payloads.ts'
import { closing, type Entry, FORMATS_SOURCE as source, OPENING, restore, rowsOf } from './restore.ts'

/** The place of an event among those of the subject, and a change to its data; or that it is lost, or there twice. */
type Flaw = [index: number, change: object | 'lost' | 'twice']

function damaged(entries: Entry[], [index, change]: Flaw): Entry[] {
  return entries.flatMap((entry, at): Entry[] => {
    if (at !== index) return [entry]
    if (change === 'lost') return [['plan/mode', { active: true }]]
    return change === 'twice' ? [entry, entry] : [[entry[0], { ...entry[1], ...change }, entry[2]]]
  })
}

function order(name: string, claim: string, entries: Entry[], flaws: Flaw[], ending = closing()): Contract {
  return trial({
    id: `session/log-order-${name}`,
    claim,
    source,
    needs: ['log-migration'],
    given: { isDamaged: true },
    async act(desk, { isDamaged }) {
      const variants = [entries, ...flaws.map((flaw) => (isDamaged ? damaged(entries, flaw) : entries))]
      const logs = variants.map((variant) => rowsOf(0, [...OPENING, ...variant, ...ending]))
      const judged = async (asChild: boolean): Promise<object> => {
        const [sound, ...rest] = await restore(desk, logs, { asChild })
        return {
          sound: typeof sound === 'string' ? sound : 'read',
          accepted: flaws.filter((_, index) => typeof rest[index] !== 'string'),
        }
      }
      return { own: await judged(false), child: await judged(true) }
    },
    expected: { own: { sound: 'read', accepted: [] }, child: { sound: 'read', accepted: [] } },
    control: { why: 'The logs are sound.', given: { isDamaged: false }, mustFail: ['own', 'child'] },
  })
}

const RETRY = { retryId: 'retry', ...AT, retry: 1 }
const POLICY = {
  provider: ROUTE.provider,
  mode: 'normal',
  maxRetries: 3,
  policyKey: 'key',
  delayMs: 2 ** 31 - 1,
  failure: FAILURE,
}
const DISPATCH = { rootCallId: 'call', parentCallId: 'call', subCallId: 'sub', name: 'look', arguments: { at: 1 } }
const NESTED = { ...DISPATCH, parentCallId: 'sub', subCallId: 'nested' }
const RETURNED = { isError: false, content: [] }
const COMPACTION = { compactionId: 'compaction', sourceCommandId: 'command' }
const span = (...seqs: number[]): object => ({
  shadowedRange: { start: seqs[0], end: seqs.at(-1) },
  shadowedSeqs: seqs,
  shadowedTokenCount: 1,
})
const TITLER = { kind: 'plugin', plugin: 'dsh-session-title-llm' }

export default [
  order(
    'turns',
    'A log is refused unless its turns and steps open and close in order, numbered without a gap.',
    [
      ['step/end', AT],
      ['step/start', { turn: 1, step: 2 }],
      ['step/end', { turn: 1, step: 2 }],
      ['turn/end', { turn: 1, reason: { kind: 'completed' } }],
      ['turn/start', { turn: 2 }],
      ['step/start', { turn: 2, step: 1 }],
    ],
    [
      ...[0, 1, 2, 3, 4, 5].flatMap((index): Flaw[] => [
        [index, 'lost'],
        [index, 'twice'],
        [index, { turn: 3 }],
      ]),
      ...[0, 1, 2, 5].map((index): Flaw => [index, { step: 3 }]),
    ],
    closing(undefined, 2),
  ),

  order(
    'calls',
    'A log is refused unless each call that a reply asks for starts once, as asked, and ends once, within its step.',
    [
      ['assistant/message', { ...AT, message: reply('reply', [CALL]) }],
      ['tool/call', { ...AT, callId: 'call', name: 'look', arguments: '' }],
      ['tool/result', { ...AT, message: result('call') }],
    ],
    [
      ...[0, 1, 2].flatMap((index): Flaw[] => [
        [index, 'lost'],
        [index, 'twice'],
        [index, { step: 2 }],
        [index, { turn: 2 }],
      ]),
      [0, { message: reply('reply', [CALL, CALL]) }],
      [1, { name: 'listen' }],
      [1, { arguments: '{}' }],
      [2, { message: result('other') }],
    ],
  ),

  order(
    'retries',
    "A log is refused unless its retries count up from 1 under one id, for the step's provider, and each starts at most once.",
    [
      ['llm/retry', { ...RETRY, ...POLICY }],
      ['llm/retry-started', RETRY],
      ['llm/retry', { ...RETRY, ...POLICY, retry: 2 }],
      ['llm/retry', { ...RETRY, ...POLICY, retryId: 'second', policyKey: 'other' }],
    ],
    [
      [0, 'lost'],
      [0, 'twice'],
      [1, 'twice'],
      ...[{ retry: 2 }, { retryId: 'other' }, { step: 2 }, { turn: 2 }].map((change): Flaw => [1, change]),
      ...[{ retry: 3 }, { retryId: 'other' }, { maxRetries: 1 }, { mode: 'always' }, { delayMs: 2 ** 31 }].map(
        (change): Flaw => [2, change],
      ),
      ...[{ retryId: 'retry' }, { retry: 2 }, { step: 2 }, { turn: 2 }, { provider: 'other' }].map((change): Flaw => [
        3,
        change,
      ]),
      ...[99, 600].map((status): Flaw => [3, { failure: { ...FAILURE, status } }]),
    ],
  ),

  order(
    'programs',
    "A log is refused unless each of a program's calls starts once, below a known call, and ends at most once, as it started.",
    [
      ['tool/code-dispatch-start', DISPATCH],
      ['tool/code-dispatch-start', NESTED],
      ['tool/code-dispatch', { ...DISPATCH, ...RETURNED }],
    ],
    [
      [0, 'lost'],
      [0, 'twice'],
      [2, 'twice'],
      [1, { parentCallId: 'other' }],
      [1, { rootCallId: 'other' }],
      ...[{ name: 'listen' }, { arguments: { at: 2 } }, { subCallId: 'other' }, { parentCallId: 'nested' }].map(
        (change): Flaw => [2, change],
      ),
    ],
  ),

  order(
    'compactions',
    'A log is refused unless a compaction has one start, one summary of messages that are shown, and one end, which belong together.',
    [
      ['user/message', said('More.')],
      ['user/message', said('Last.')],
      ['compaction/start', { ...COMPACTION, turn: 1 }],
      ['compaction/summary', { ...COMPACTION, ...ROUTE, ...span(2, 4, 5), summary: text('Short.') }],
      [
        'user/message',
        said('Short.', { kind: 'plugin', plugin: 'compact', ...COMPACTION }),
        { surfaceOp: { op: 'replace', start: 2, end: 5 }, sourceEventSeqs: [2, [4, 7]] },
      ],
      ['compaction/end', { ...COMPACTION, turn: 1 }],
    ],
    [
      ...[2, 3, 5].flatMap((index): Flaw[] => [
        [index, 'lost'],
        [index, 'twice'],
        [index, { compactionId: 'other' }],
        [index, { sourceCommandId: 'other' }],
      ]),
      ...[2, 5].flatMap((index): Flaw[] => [
        [index, { turn: null }],
        [index, { turn: 2 }],
      ]),
      ...[span(2, 5), span(3, 4), span(5, 4), span(2, 2), span(7), { shadowedSeqs: [2, 4] }].map((change): Flaw => [
        3,
        change,
      ]),
      [4, { source: { kind: 'plugin', plugin: 'compact', compactionId: 'other' } }],
    ],
  ),

  order(
    'references',
    "A log is refused unless titles cite the user's messages, a command ends after its one start, and uploads name this session.",
    [
      ['user/message', said('hint', { kind: 'plugin', plugin: 'lookout' })],
      [
        'session/title-llm-request',
        {
          titleProvider: 'llm',
          messageSeqs: [2],
          route: ROUTE,
          system: '',
          messages: [said('ask', TITLER)],
          maxTokens: 1,
        },
      ],
      ['session/title', { title: 'Fog', messageSeqs: [2], source: { kind: 'fallback' } }],
      ['command/run', { commandId: 'command', name: 'tide', source: { kind: 'user' } }],
      ['command/done', { commandId: 'command', kind: 'success', sourceEventSeq: 6 }],
      ['session-log-deepseek/delivery-accepted', { sessionId: 'old', throughSeq: 8 }],
    ],
    [
      ...[1, 2].flatMap((index) => [[], [3], [4], [2, 2], [9]].map((messageSeqs): Flaw => [index, { messageSeqs }])),
      ...[[], [said('ask')], [said('ask', TITLER), said('again', TITLER)], [said('ask', TITLER, [])]].map(
        (messages): Flaw => [1, { messages }],
      ),
      [2, { source: { kind: 'user' } }],
      [3, 'lost'],
      [3, 'twice'],
      ...[{ kind: 'error' }, { sourceEventSeq: 7 }, { sourceEventSeq: 8 }].map((change): Flaw => [4, change]),
      [5, { sessionId: 'other' }],
      [5, { throughSeq: 9 }],
    ],
  ),
]
