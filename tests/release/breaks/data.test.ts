import { testSlips } from '../../support/slips.ts'

const ON_BOTH_LINES = [
  ['storage/failed-write', 'stored', 'dsh-storage-json', 'this.state.global = previous;', ''],
  ['storage/atomic-write', 'modes', 'dsh-atomic-write', '{ mode: options.dirMode }', '{}'],
  [
    'session/checkpoints',
    'toolRan',
    'dsh-session-checkpoint-policy',
    'await ctx.sessions.flush(exec.agent.session);',
    '',
  ],
  [
    'session/damaged-frame',
    'unchecked',
    'dsh-session-persistence-jsonl',
    'zstdCompressAsync(input, CHECKSUM_OPTIONS)',
    'zstdCompressAsync(input)',
  ],
  ['session/query-sessions', 'dates', 'dsh-session-query', 'value >= range.from', 'value > range.from'],
  [
    'session/reference-only-from-user',
    'quoted',
    'dsh-session-reference',
    'if (message.source.kind !== "user") return [message];',
    '',
  ],
  [
    'sandbox/escalation-is-exact',
    'made',
    'dsh-sandbox',
    'case "allowed-once": return mode;',
    'case "allowed-once": return "danger-full-access";',
  ],
  ['files/path-checked-at-write', 'outcome', 'dsh-fs-sandbox', 'await this.resolve(target.displayPath)', 'target'],
]

const secretInList = (name) => [
  'settings/nested-secrets',
  'shown',
  name,
  'if (!Array.isArray(value)) return value;',
  'return value;',
]

testSlips({
  '0.2.1-rc.2': [
    ...ON_BOTH_LINES,
    secretInList('dsh/node_modules/@deepseek-ai/dsh-base/node_modules/@deepseek-ai/dsh-settings'),
    [
      'session/old-log-history',
      'failed',
      'dsh-session-format-v3-to-v4',
      '...isError === void 0 ? {} : { isError },',
      '',
    ],
    ['storage/spill-cleanup', 'removed', 'dsh-spill-local', 'if (stats.mtimeMs >= cutoffMs) continue;', ''],
    ['shell/job-notices', 'notices', 'dsh-tool-jobs', ' || event.awaited', ''],
  ],
  '0.1.0-rc.8': [
    ...ON_BOTH_LINES,
    secretInList('dsh-settings'),
    ['session/projection-cache', 'others', 'dsh-session-projection-cache', ' && stored.cwd === expected.cwd', ''],
    ['files/editor-changes', 'refused', 'dsh-tool-str-replace-editor', 'offsets.length > 1', 'offsets.length > 2'],
    ['shell/job-wake-limit', 'turns', 'dsh-tool-jobs', 'spent < wakeBudget', 'spent <= wakeBudget'],
  ],
})
