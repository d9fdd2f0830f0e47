// What DSH demands of each row of a log in the formats 3 and 4.
import { archiveTrial as trial } from './boot.ts'
import { AT, CALL, reply, result, ROUTE, said, text } from './old-payloads.ts'
import { closing, type Entry, FORMATS_SOURCE as source, restore, restored, rowsOf } from './restore.ts'

const needs = ['log-migration' as const]
const TOOL = { name: 'look', description: '', parameters: {} }
const ADDITION = { type: 'tool-addition', toolName: 'look' }
const WRAPPER = { type: 'tool-result', toolCallId: 'call', content: [] }
const replacing = (startSeq: number, endSeq = startSeq, sourceEventSeqs = [startSeq]): object => ({
  surfaceOp: { op: 'replace', startSeq, endSeq },
  sourceEventSeqs,
})

/** Changes to the parts of a sound log, by the name of the part. */
type Changes = Partial<
  Record<
    'prompt' | 'promptAt' | 'task' | 'header' | 'reply' | 'stream' | 'result' | 'notice' | 'noticeAt' | 'edit',
    object
  >
>

function logOf(version: number, changes: Changes, ...more: Entry[]): object[] {
  const from = version > 3 ? { kind: 'system-prompt' } : { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' }
  const prompt = { id: 'prompt', role: 'system', content: text('Be brief.'), source: from, ...changes.prompt }
  const told = {
    ...result('call'),
    ...(version > 3 && { role: 'tool', toolCallId: 'call', content: [], isError: true }),
  }
  const notice = { id: 'notice', role: 'developer', content: [ADDITION], source: { kind: 'tools' }, ...changes.notice }
  const stream = changes.stream ? [{ type: 'chunk', time: 0, chunk: changes.stream }] : []
  return rowsOf(version, [
    ['turn/start', { turn: 1 }],
    ['step/start', AT],
    ['system/message', { ...AT, message: prompt, ...changes.promptAt }],
    ['user/message', { ...said('Look.'), ...changes.task }],
    ['request/header', { header: { config: ROUTE, tools: [TOOL], ...changes.header }, reason: 'initial' }],
    ['assistant/message', { ...AT, message: { ...reply('reply', [CALL]), ...changes.reply }, stream }],
    ['tool/call', { ...AT, callId: 'call', name: 'look', arguments: '' }],
    ['tool/result', { ...AT, message: { ...told, ...changes.result }, error: { name: 'Error', code: 'FOG' } }],
    ['user/message', said('Listen.'), { ...replacing(3), ...changes.edit }],
    ...(version > 3
      ? [['developer/message', { ...AT, message: notice, headerSeq: 4, ...changes.noticeAt }] as Entry]
      : []),
    ...more,
    ...closing(),
  ])
}

const each = (part: keyof Changes, ...changes: object[]): Changes[] => changes.map((change) => ({ [part]: change }))

const FLAWS_IN_BOTH = [
  ...each(
    'prompt',
    { id: '' },
    { role: 'user' },
    { content: 1 },
    { content: [{ type: 'text', text: 1 }] },
    { source: {} },
  ),
  ...each('prompt', { content: [{ ...CALL, id: '' }] }, { content: [{ type: 'image', attachment: {} }] }),
  ...each('promptAt', { turn: 0 }, { step: 2 }),
  ...each('header', { system: '' }, { tools: [] }, { adapterDefaults: {} }),
  ...each(
    'edit',
    replacing(2),
    replacing(2, 3, [2, 3]),
    replacing(4),
    replacing(8),
    replacing(5, 3, [3, 5]),
    replacing(3, 5),
    replacing(3, 3, []),
  ),
  ...each('edit', { surfaceOp: undefined }, { surfaceOp: { op: 'replace', start: 3, end: 3 } }, { ignorable: false }),
]
const FLAWS: Record<number, Changes[]> = {
  3: [...FLAWS_IN_BOTH, ...each('result', { content: [WRAPPER] }, { content: [] })],
  4: [
    ...FLAWS_IN_BOTH,
    ...each('prompt', { content: [WRAPPER] }),
    ...each(
      'task',
      { role: 'developer' },
      { content: [WRAPPER] },
      { content: [ADDITION] },
      { source: { kind: '' } },
      { source: { kind: 'plugin', plugin: 'a' } },
    ),
    ...each(
      'header',
      { tools: [{ ...TOOL, deferLoading: false }] },
      { tools: [TOOL, TOOL] },
      { tools: [{ name: 'look' }] },
    ),
    ...each('reply', { content: [CALL, WRAPPER] }, { content: [CALL, ADDITION] }),
    ...[WRAPPER, ADDITION].flatMap((block) =>
      each('stream', { type: 'block-start', index: 0, blockType: block.type }, { type: 'block-end', index: 0, block }),
    ),
    ...each(
      'result',
      { id: '' },
      { role: 'user' },
      { toolCallId: 'other' },
      { content: 1 },
      { content: [WRAPPER] },
      { isError: false },
      { isError: 1 },
    ),
    ...each('result', { source: { kind: 'user', callId: 'call' } }),
    ...each('notice', { id: '' }, { role: 'user' }, { content: [] }, { source: { kind: 'plugin' } }),
    ...[{ toolName: '' }, { toolName: 'other' }, { tool: TOOL }].flatMap((change) =>
      each('notice', { content: [{ ...ADDITION, ...change }] }),
    ),
    ...each('noticeAt', { step: 2 }, { headerSeq: 3 }, { headerSeq: 9 }, { headerSeq: undefined }),
  ],
}

export default [
  ...Object.entries(FLAWS).map(([version, flaws]) =>
    trial({
      id: `session/format-${version}-rows`,
      claim: `A log in format ${version} is refused if a message is malformed or in the wrong role, or if a replacement misses or hides the prompt.`,
      source,
      needs,
      given: { flaws },
      async act(desk, given) {
        const logs = [{}, ...given.flaws].map((changes) => logOf(Number(version), changes))
        const [sound, ...outcomes] = await restore(desk, logs)
        return {
          sound: typeof sound === 'string' ? sound : 'read',
          accepted: given.flaws.filter((_, index) => typeof outcomes[index] !== 'string'),
        }
      },
      expected: { sound: 'read', accepted: [] },
      control: { why: 'The change is sound.', given: { flaws: each('task', { id: 'other' }) }, mustFail: ['accepted'] },
    }),
  ),

  trial({
    id: 'session/upgrade-plugin-data',
    claim:
      "The upgrade keeps a plugin's ignorable event, block and extra fields, under names that start with `plugin:`.",
    source,
    needs,
    given: { depth: 3 },
    async act(desk, { depth }) {
      const changes = {
        task: { content: [{ type: 'chart', depth }] },
        result: { depth, content: [{ ...WRAPPER, isError: true, depth }] },
      }
      const events = await restored(desk, logOf(3, changes, ['lookout/note', { depth }, { ignorable: true }]))
      const [unmarked] = await restore(desk, [logOf(3, {}, ['lookout/note', { depth }])])
      return {
        event: [events[9]?.type, events[9]?.data],
        block: events[3]?.data.content,
        fields: Object.entries(events[7]?.data.message).filter(([key]) => key.includes('depth')),
        unmarked: /unknown event type/.exec(String(unmarked))?.[0],
      }
    },
    expected: {
      event: ['plugin:lookout/note', { depth: 3 }],
      block: [{ type: 'plugin:chart', depth: 3 }],
      fields: [
        ['plugin:message:depth', 3],
        ['plugin:result:depth', 3],
      ],
      unmarked: 'unknown event type',
    },
    control: { why: 'The data is other.', given: { depth: 4 }, mustFail: ['event', 'block', 'fields'] },
  }),
]
