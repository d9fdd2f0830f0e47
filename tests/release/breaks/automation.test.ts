import { testSlips } from '../../support/slips.ts'

const onBothLines = [
  [
    'sdk/run-result',
    'final-response',
    'dsh-sdk-client',
    'for (let index = events.length - 1; index >= 0; index--) {',
    'for (let index = 0; index < events.length; index++) {',
  ],
  [
    'webhook/permission-preset',
    'files',
    'dsh-webhook',
    'ctx.permissionPresets.set(handle.agent.session, resolved.permissionPreset);',
    '',
  ],
  ['json-rpc/split-frames', 'task', 'dsh-sdk-protocol', 'this.decoder.write(chunk)', 'chunk.toString()'],
  [
    'python/standard-library-turn',
    'server',
    'dsh-sdk-jsonrpc-server',
    'name: "deepseek-harness-sdk-runtime"',
    'name: "dsh"',
  ],
  [
    'acp/permission-reject',
    'result',
    'dsh-acp',
    'outcome.optionId === "allow-once" ? "allowed-once" : "rejected"',
    '"allowed-once"',
  ],
]

testSlips({
  '0.2.1-rc.2': [
    ...onBothLines,
    [
      'json-rpc/boot-race',
      'tool-offered',
      'dsh-sdk-jsonrpc-server',
      'if (method === "initialize") await ctx.get("loader")?.await();',
      '',
    ],
    [
      'python/official-resume',
      'history',
      'dsh-sdk-jsonrpc-server',
      'openSession(sessionId, true)',
      'openSession(sessionId, false)',
    ],
    ['schedule/history-retention', 'count', 'dsh-schedule', '.slice(-bounds.records)', ''],
    ['schedule/stays-deleted', 'after-sigterm', 'dsh-schedule', 'await tasks.delete(request.id);', ''],
  ],
  '0.1.0-rc.8': [...onBothLines, ['schedule/due-while-down', 'sigterm-fired', 'dsh-schedule', 'runtime.start();', '']],
})
