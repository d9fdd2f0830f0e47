// What the plugins of 0.1 put into messages and events, with every optional field.
import type { Kept } from './old-events.ts'

export const AT = { turn: 1, step: 1 }
export const ROUTE = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
export const FAILURE = { message: 'Busy.', code: 'BUSY', status: 599 }
export const text = (words: string): object[] => [{ type: 'text', text: words }]
export const said = (id: string, source: object = { kind: 'user' }, content = text(id)): object => ({
  id,
  role: 'user',
  content,
  source,
})

const TEAM = { version: 1, teamId: 'team' }
const REFERENCE = {
  label: '',
  compacted: false,
  originalMessages: 2,
  retainedMessages: 2,
  omittedMessages: 0,
  omittedBytes: 0,
}
const SIZE = { width: 1, height: 1 }
const IMAGES = ['png', 'jpeg', 'webp', 'gif'].map((format) => ({
  type: 'image',
  attachment: {
    attachmentId: 'image',
    mediaType: `image/${format}`,
    bytes: 0,
    ...SIZE,
    name: '',
    originalDimensions: SIZE,
  },
}))

const SOURCES = [
  { kind: 'user', rpcId: 'rpc', clientTimeZone: 'UTC' },
  {
    kind: 'agent-instructions',
    form: 'instructions',
    baseline: true,
    baselineIdentity: 'base',
    changes: ['set', 'replace', 'remove'].map((action) => ({ action, scope: '', path: '', digest: '' })),
  },
  {
    kind: 'session-reference',
    form: 'recall',
    version: 1,
    references: [
      { ...REFERENCE, sessionId: 'a', capturedThroughSeq: null, truncated: false, inputIndex: 0 },
      { ...REFERENCE, sessionId: 'b', capturedThroughSeq: 0, omittedBytes: 1, truncated: true, inputIndex: 1 },
      {
        ...REFERENCE,
        sessionId: 'c',
        capturedThroughSeq: 0,
        retainedMessages: 1,
        omittedMessages: 1,
        truncated: true,
        inputIndex: 2,
      },
    ],
  },
  { kind: 'team-message', teamId: 'team', messageId: 'note', senderId: 'mate', senderName: '' },
  { kind: 'goal', goalId: 'goal', revision: 1, round: 1 },
  { kind: 'skill-invocation', name: 'knots', form: 'instructions' },
  { kind: 'skill-catalog', form: 'catalog', update: true, entries: [{ name: 'knots', description: '' }] },
  ...['coordinator', 'subagent-report'].map((kind) => ({ kind, form: 'relay', senderSessionId: 'mate' })),
  { kind: 'subagent-settled', form: 'notice', summary: '', senderSessionId: 'mate' },
  {
    kind: 'webhook',
    provider: 'github',
    source: 'main',
    deliveryId: 'one',
    ruleId: 'rule',
    form: 'notice',
    summary: '',
  },
]

const queued = (...inserted: object[]): Kept => [
  'agent/inbox/spliced',
  { target: 'next-step', start: 0, removedCount: 0, outcome: 'canceled', inserted },
]

/** These come through an upgrade unchanged. */
export const PAYLOADS: Kept[] = [
  ...SOURCES.map((source): Kept => ['user/message', said(source.kind, source)]),
  ['user/message', said('images', undefined, IMAGES)],
  queued(said('queued')),
  ['agent-preset/selected', { agentPreset: '' }],
  ['approval/policy', { policy: 'never', source: 'delegation' }],
  ['sandbox/mode', { mode: 'read-only', source: 'delegation' }],
  ['model/selection', { ...ROUTE, reasoningEffort: 'high' }],
  ['session/title', { title: 'Mine', messageSeqs: [], source: { kind: 'user' } }],
  ['subagent/model-selection-policy', { allowedModels: [ROUTE, { ...ROUTE, model: 'other' }] }],
  ['subagent/descriptor', { version: 3, mode: 'one-shot', provider: 'spawn', label: '' }],
  [
    'subagent/descriptor',
    {
      version: 3,
      mode: 'continuable',
      provider: 'spawn',
      label: 'Scout',
      agentProvider: 'provider',
      agentModel: 'model',
      agentReasoningEffort: 'high',
      persona: 'Keen.',
      toolFilter: { allow: ['look'], deny: ['bash'] },
    },
  ],
  [
    'team/member',
    {
      ...TEAM,
      member: { id: 'mate', name: '', description: '', provider: '', context: 'fork', phase: 'failed', error: '' },
    },
  ],
  [
    'team/task',
    {
      ...TEAM,
      task: {
        id: 'task',
        revision: 1,
        subject: '',
        description: '',
        status: 'deleted',
        ownerId: 'mate',
        blockedBy: ['other'],
        writeScopes: [''],
      },
    },
  ],
  [
    'team/message/queued',
    {
      ...TEAM,
      message: { id: 'note', senderId: 'mate', senderName: '', targetId: 'lead', delivery: 'quiet', content: text('') },
    },
  ],
  ['team/message/delivered', { ...TEAM, messageId: 'note', targetId: 'lead' }],
  ['session-log-deepseek/delivery-accepted', { sessionId: 'old', throughSeq: 0 }],
  [
    'web/deepseek-search-llm-request',
    {
      endpoint: 'messages',
      apiVersion: '1',
      body: {
        model: 'model',
        max_tokens: 1,
        messages: [{ role: 'user', content: text('') }],
        tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 1 }],
      },
    },
  ],
  [
    'request/header',
    {
      reason: 'change',
      startsSeries: true,
      header: {
        config: { ...ROUTE, reasoningEffort: 'high', temperature: 0, maxTokens: 1, stop: [''] },
        adapterDefaults: { reasoningEffort: true, maxTokens: true },
        tools: [{ name: 'look', description: '', parameters: {} }],
      },
    },
  ],
]

export const ENDINGS = [
  ...['completed', 'blocked', 'max-tokens', 'interrupted'].map((kind) => ({ kind })),
  ...['user', 'parent', 'disposed'].map((kind) => ({ kind: 'aborted', reason: { kind } })),
  { kind: 'aborted', reason: { kind: 'hook', reason: '' } },
  { kind: 'error', error: FAILURE },
]

const USAGE = {
  inputTokens: 0,
  outputTokens: 0,
  totalTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  reasoningTokens: 0,
}
const SHADOW = { shadowedRange: { start: 0, end: 1 }, shadowedSeqs: [0, 1], shadowedTokenCount: 0 }
const COMPACTION = { compactionId: 'compaction', sourceCommandId: 'command' }
export const CALL = { type: 'tool-call', id: 'call', name: 'look', arguments: '' }
export const reply = (id: string, content: object[]): object => ({
  id,
  role: 'assistant',
  content,
  source: { kind: 'model', ...ROUTE },
})
export const result = (callId: string, words = ''): object =>
  said(`result-${callId}`, { kind: 'tool', callId }, [
    { type: 'tool-result', toolCallId: callId, content: text(words), isError: true },
  ])

/** These are sound each by itself, and make no log together. */
export const LOOSE_PAYLOADS: Kept[] = [
  ...ENDINGS.map((reason): Kept => ['turn/end', { turn: 1, reason }]),
  ['turn/start', { turn: 1 }],
  ['step/start', AT],
  ['assistant/message', { ...AT, message: reply('reply', [CALL]), usage: USAGE, interrupted: true }],
  ['tool/call', { ...AT, callId: 'call', name: 'look', arguments: '' }],
  ['tool/result', { ...AT, message: result('call'), error: { name: 'Error', code: 'FOG' } }],
  ['command/done', { commandId: 'command', kind: 'success', sourceEventSeq: 0 }],
  ['compaction/prune', SHADOW],
  ['compaction/end', { ...COMPACTION, turn: 1, error: '' }],
  [
    'compaction/summary',
    {
      ...COMPACTION,
      ...SHADOW,
      ...ROUTE,
      summary: text(''),
      maxTokens: 0,
      usage: USAGE,
      rawOutput: text(''),
      llmStreamCall: true,
    },
  ],
  ['session/title', { title: 'Fog', messageSeqs: [0], source: { kind: 'provider', provider: 'llm', model: ROUTE } }],
  [
    'session/title-llm-request',
    { titleProvider: 'llm', messageSeqs: [0], route: ROUTE, system: '', messages: [said('a')], maxTokens: 1 },
  ],
  ...[
    { plugin: 'compact', ...COMPACTION },
    { plugin: 'lookout', form: 'notice', summary: '' },
    { plugin: 'lookout', form: 'snapshot', sections: [{ name: 'sea', text: '' }] },
  ].map((source): Kept => ['user/message', said('hint', { kind: 'plugin', ...source })]),
  ...[
    { type: 'block-start', index: 0, blockType: 'text' },
    { type: 'text-delta', index: 0, text: '' },
    { type: 'tool-call-delta', index: 0, id: 'call', name: '', argumentsDelta: '' },
    { type: 'block-end', index: 0, block: CALL },
    { type: 'usage', usage: USAGE },
    { type: 'finish', reason: { kind: 'stop' }, replayState: { response: null, blocks: [] } },
    { type: 'finish', reason: { kind: 'error', failure: { ...FAILURE, status: 100 } } },
  ].map((chunk): Kept => ['assistant/chunk', { ...AT, chunk }]),
]
