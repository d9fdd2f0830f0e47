import { isDeepStrictEqual } from 'node:util'
import { actInside } from '../../support/trials/inside.ts'
import { archiveTrial as trial } from './boot.ts'
import { EVENTS } from './old-events.ts'
import { AT, CALL, ENDINGS, FAILURE, LOOSE_PAYLOADS, PAYLOADS, ROUTE, said, text } from './old-payloads.ts'
import { closing, type Entry, FORMATS_SOURCE as source, OPENING, restored, rowsOf } from './restore.ts'

const needs = ['log-migration' as const]

const PRODUCERS = {
  'tools-code-mode': 'ptc-mode',
  'dsh-compaction-basic': 'compact-basic',
  '@deepseek-ai/dsh-system-prompt': 'runtime-context',
  schedule: 'schedule',
  'tool-jobs': 'tool-jobs',
  toString: 'plugin:toString',
}

const OLD_ENDINGS: [old: object, upgraded: object][] = [
  ...ENDINGS.map((reason): [object, object] => [reason, reason]),
  [{ kind: 'aborted' }, { kind: 'aborted', reason: { kind: 'legacy' } }],
  [{ kind: 'disposed' }, { kind: 'aborted', reason: { kind: 'disposed' } }],
  [
    { kind: 'error', step: 1, failure: FAILURE },
    { kind: 'error', error: FAILURE },
  ],
  [
    { kind: 'error', step: 1, message: 'Fog.', code: 'FOG' },
    { kind: 'error', error: { message: 'Fog.', code: 'FOG' } },
  ],
  [
    { kind: 'error', step: 1, message: 'Fog.' },
    { kind: 'error', error: { message: 'Fog.', code: 'UNKNOWN' } },
  ],
]

const USER = { kind: 'user' }
const RETRY = { ...AT, provider: ROUTE.provider, mode: 'always', policyKey: 'key', delayMs: 0, failure: FAILURE }
const shadow = (seq: number): object => ({
  shadowedRange: { start: seq, end: seq },
  shadowedSeqs: [seq],
  shadowedTokenCount: 1,
})
const replaces = (seq: number): object => ({
  surfaceOp: { op: 'replace', start: seq, end: seq },
  sourceEventSeqs: [seq],
})
const CLEARED = { cleared: { id: 'goal', revision: 2 }, clearedAt: 0 }
const GOAL_CHANGE = { kind: 'goal/change', version: 1, operation: 'clear', ...CLEARED }
const GOAL_STATE = `<goal_state>${JSON.stringify(CLEARED)}</goal_state>`

/** A turn as DSH wrote it before messages, retries and compactions had ids. */
const earliest = (words: string): Entry[] => [
  ['turn/start', { turn: 1, trigger: { kind: 'message' } }],
  ['step/start', AT],
  ['user/message', { content: text(words), source: USER }],
  [
    'request/header',
    { header: { config: ROUTE, messagePrefix: [], tools: [], adapterDefaults: {} }, reason: 'initial' },
  ],
  ['llm/retry', { ...RETRY, retry: 1 }],
  ['llm/retry', { ...RETRY, retry: 2 }],
  ['assistant/message', { ...AT, content: [CALL], provenance: ROUTE }],
  ['tool/call', { ...AT, callId: 'call', name: 'look', arguments: '' }],
  ['tool/result', { ...AT, callId: 'call', content: text('Thick fog.'), isError: true }],
  ['compact/prune', shadow(8)],
  ['tool/result', { ...AT, callId: 'call', content: text('Fog.'), isError: true }, replaces(8)],
  ['steering/message', { turn: 1, content: text('Port.'), source: USER }],
  ['steering/message', { turn: 1, message: said('Starboard.') }],
  [
    'user/message',
    said('goal', { kind: 'goal', goalId: 'goal', revision: 2, round: 0, change: GOAL_CHANGE }, text(GOAL_STATE)),
  ],
  ...closing(),
  ['compact/start', { turn: null }],
  ['compact/summary', { summary: text('Looked.'), ...shadow(2), ...ROUTE }],
  ['user/message', { content: text('Looked.'), source: { kind: 'plugin', plugin: 'compact' } }, replaces(2)],
  ['compact/end', { turn: null }],
]

export default [
  trial({
    id: 'session/upgrade-keeps-payloads',
    claim:
      "An old log's images, message sources, queued messages, model choices, teams and searches come through the upgrade unchanged.",
    source,
    needs,
    given: { written: PAYLOADS, plugins: Object.keys(PRODUCERS) },
    async act(desk, { written, plugins }) {
      const hints = plugins.map((plugin): Entry => [
        'user/message',
        said(`hint-${plugin}`, { kind: 'plugin', plugin, form: 'relay' }),
      ])
      const entries = written.map(([type, data]): Entry => [type, data])
      const preset: Entry = ['agent-preset/selected', { agentPreset: 'code' }]
      const events = await restored(desk, rowsOf(0, [...OPENING, ...entries, ...hints, preset, ...closing()]))
      return {
        changed: PAYLOADS.filter((kept) => !events.some(({ type, data }) => isDeepStrictEqual([type, data], kept))).map(
          ([type]) => type,
        ),
        producers: events.filter(({ data }) => data.id?.startsWith('hint-')).map(({ data }) => data.source),
        preset: events.at(-3)?.data,
      }
    },
    expected: {
      changed: [],
      producers: Object.values(PRODUCERS).map((kind) => ({ kind, form: 'relay' })),
      preset: { agentPreset: 'ptc' },
    },
    control: {
      why: 'Events are missing.',
      given: { written: PAYLOADS.slice(1), plugins: [] },
      mustFail: ['changed', 'producers'],
    },
  }),

  trial({
    id: 'session/upgrade-keeps-endings',
    claim:
      'The upgrade keeps why each turn ended, and gives the earliest shapes of a cancellation or an error their present ones.',
    source,
    needs,
    given: { reasons: OLD_ENDINGS.map(([old]) => old) },
    async act(desk, { reasons }) {
      const turns = reasons.flatMap((reason, index): Entry[] => [
        ['turn/start', { turn: index + 1 }],
        ['step/start', { turn: index + 1, step: 1 }],
        ...closing(reason, index + 1),
      ])
      const events = await restored(desk, rowsOf(0, turns))
      return { reasons: events.filter(({ type }) => type === 'turn/end').map(({ data }) => data.reason) }
    },
    expected: { reasons: OLD_ENDINGS.map(([, upgraded]) => upgraded) },
    control: { why: 'Fewer turns ran.', given: { reasons: ENDINGS }, mustFail: ['reasons'] },
  }),

  trial({
    id: 'session/upgrade-earliest-shapes',
    claim:
      'A log from before messages, retries and compactions had ids gets them, with its steering as messages and its goal as an event.',
    source,
    needs,
    given: { words: 'Look.' },
    async act(desk, { words }) {
      const events = await restored(desk, rowsOf(0, earliest(words)))
      const all = (wanted: RegExp): typeof events => events.filter(({ type }) => wanted.test(type))
      return {
        messages: all(/^(?:user\/message|assistant\/message|tool\/result)$/)
          .map(({ data }) => data.message ?? data)
          .map(({ id, role, source: from, content, isError }) =>
            [id, role, from.kind, content[0].text ?? content[0].name, isError ?? ''].join(' ').trim(),
          ),
        ids: all(/^(?:llm\/retry|compaction\/)/).map(
          ({ data }) => data.retryId ?? data.compactionId ?? events[data.shadowedSeqs[0]]?.type,
        ),
        others: all(/^(?:turn\/start|request\/header|goal\/change)$/).map(({ data }) => data.header ?? data),
      }
    },
    expected: {
      messages: [
        'legacy-message:old:2 user user Look.',
        'legacy-message:old:6 assistant model look',
        'legacy-message:old:8 tool tool Thick fog. true',
        'legacy-message:old:8 tool tool Fog. true',
        'legacy-message:old:11 user user Port.',
        'Starboard. user user Starboard.',
        `goal user goal ${GOAL_STATE}`,
        'legacy-message:old:18 user compact-checkpoint Looked.',
      ],
      ids: [...Array(2).fill('legacy-retry:old:4'), 'tool/result', ...Array(3).fill('legacy-compaction:old:16')],
      others: [{ turn: 1 }, { config: ROUTE }, GOAL_CHANGE],
    },
    control: { why: 'The task is another.', given: { words: 'Listen.' }, mustFail: ['messages'] },
  }),

  trial({
    id: 'session/upgrade-checks-fields',
    claim:
      'The upgrade refuses an old event in which any field has the wrong type, a count is negative, a name is empty or a field is unknown.',
    source,
    needs,
    given: { samples: [...EVENTS, ...PAYLOADS, ...LOOSE_PAYLOADS] },
    act: actInside(async ({ load }, { samples }) => {
      const format: { assertReleasedEventPayload(event: object, version: number): void } = await load(
        'session-format-v0-to-v1' as never,
      )
      const refused: string[] = []
      const accepted = new Set<string>()
      for (const [type, data] of samples) {
        const isAccepted = (): boolean => {
          try {
            return (format.assertReleasedEventPayload({ type, seq: 9, time: 0, data }, 0), true)
          } catch {
            return false
          }
        }
        const damage = (holder: Record<string, unknown>, name: string): void => {
          for (const [key, value] of Object.entries(holder)) {
            const field = Array.isArray(holder) ? name : key
            const flaws: Record<string, unknown> = { type: typeof value === 'number' ? 'x' : 0.5 }
            if (typeof value === 'number') flaws.negative = -1
            if (typeof value === 'string' && value) flaws.empty = ''
            if (value?.constructor === Object) flaws.unknown = { ...value, teapot: 1 }
            for (const [flaw, wrong] of Object.entries(flaws)) {
              holder[key] = wrong
              if (isAccepted()) accepted.add(`${type} ${field}: ${flaw}`)
            }
            holder[key] = value
            if (value && typeof value === 'object') damage(value as never, field)
          }
        }
        if (!isAccepted()) refused.push(type)
        damage(data as never, type)
      }
      return { refused, accepted: [...accepted].toSorted() }
    }),
    expected: {
      refused: [],
      // Free text, numbers with a sign, and values that belong to a tool or a provider.
      accepted: [
        'agent/inbox/spliced text: empty',
        'assistant/chunk response: type',
        'hook/result exitCode: negative',
        'request/header parameters: unknown',
        'request/header temperature: negative',
        'session/title-llm-request text: empty',
        'todo/write content: empty',
        'tool/code-dispatch arguments: type',
        'tool/code-dispatch arguments: unknown',
        'tool/code-dispatch text: empty',
        'tool/code-dispatch-start arguments: type',
        'tool/code-dispatch-start arguments: unknown',
        'user/message text: empty',
      ],
    },
    control: {
      why: 'The only event is unsound already.',
      given: { samples: [['turn/start', {}]] },
      mustFail: ['refused', 'accepted'],
    },
  }),
]
