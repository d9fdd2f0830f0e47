import { testSlips } from '../../support/slips.ts'

const onBothLines = [
  ['model/key-variable', 'outcomes', 'dsh-llm', 'if (!LEGAL_API_KEY.test(value))', 'if (false)'],
  ['model/retry-always', 'pauses', 'dsh-llm-retry', 'Math.min(retry - 1, 1024)', 'Math.min(retry, 1024)'],
  [
    'model/general-request-settings',
    'headers',
    'dsh-llm-pi-ai',
    'requestHeaders(profile.headers)',
    'requestHeaders({})',
  ],
  [
    'context/pressure-shown',
    'pressure',
    'dsh-token-meter',
    'usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);',
    'usage.inputTokens;',
  ],
  [
    'context/compaction-retention',
    'enough',
    'dsh-compaction-basic',
    'accumulated >= retainTokens',
    'accumulated > retainTokens',
  ],
  ['context/instructions-on-touch', 'rules', 'dsh-agent-instructions', '!result.isError && ', ''],
  ['context/time-and-elapsed', 'elapsed', 'dsh-time-context', 'seconds %= 86400;', ''],
  ['session/fallback-title', 'titles', 'dsh-session-title', '.replace(DIRECTIONAL_CONTROL, "")', ''],
  [
    'session/telemetry-records',
    'errors',
    'dsh-session-telemetry',
    'reason.kind === "error"',
    'reason.kind === "aborted"',
  ],
  [
    'attachments/image-stored',
    'modes',
    'dsh-attachment-local',
    'await chmod(target, 448);',
    'await chmod(target, 493);',
  ],
]

testSlips({
  '0.2.1-rc.2': [
    ...onBothLines,
    [
      'attachments/full-storage',
      'requests',
      'dsh-llm-deepseek',
      'if (!file.filename.startsWith(OWNED_FILE_PREFIX)) continue;',
      '',
    ],
    [
      'model/proxy-exceptions',
      'proxied',
      'dsh-http-proxy',
      'host.endsWith(`.${candidate}`)',
      'host.endsWith(candidate)',
    ],
  ],
  '0.1.0-rc.8': [
    ...onBothLines,
    ['model/gateway-errors', 'codes', 'dsh-llm-deepseek', 'if (status === 413) return "INVALID_REQUEST";', ''],
    [
      'context/session-stats',
      'stats',
      'dsh-session-stats',
      'next.decodeTokens += outputTokens;',
      'next.decodeTokens = outputTokens;',
    ],
  ],
})
