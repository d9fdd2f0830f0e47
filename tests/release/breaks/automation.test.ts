import { expect, test } from 'vitest'
import { copyOfRuntime } from '../../support/broken-runtime.ts'
import { dshKit } from '../../support/cli.ts'

const onBothLines = {
  'sdk/run-result final-response': [
    'dsh-sdk-client',
    'for (let index = events.length - 1; index >= 0; index--) {',
    'for (let index = 0; index < events.length; index++) {',
  ],
  'webhook/permission-preset files': [
    'dsh-webhook',
    'ctx.permissionPresets.set(handle.agent.session, resolved.permissionPreset);',
    '',
  ],
  'json-rpc/split-frames task': ['dsh-sdk-protocol', 'this.decoder.write(chunk)', 'chunk.toString()'],
  'python/standard-library-turn server': [
    'dsh-sdk-jsonrpc-server',
    'name: "deepseek-harness-sdk-runtime"',
    'name: "dsh"',
  ],
  'acp/permission-reject result': [
    'dsh-acp',
    'outcome.optionId === "allow-once" ? "allowed-once" : "rejected"',
    '"allowed-once"',
  ],
}

// Each key is a contract and the check that must fail. The slips touch different features, so they share one copy.
const slips = {
  '0.2.1-rc.2': {
    ...onBothLines,
    'json-rpc/boot-race tool-offered': [
      'dsh-sdk-jsonrpc-server',
      'if (method === "initialize") await ctx.get("loader")?.await();',
      '',
    ],
    'python/official-resume history': [
      'dsh-sdk-jsonrpc-server',
      'openSession(sessionId, true)',
      'openSession(sessionId, false)',
    ],
    'schedule/history-retention count': ['dsh-schedule', '.slice(-bounds.records)', ''],
    'schedule/stays-deleted after-sigterm': ['dsh-schedule', 'await tasks.delete(request.id);', ''],
  },
  '0.1.0-rc.8': {
    ...onBothLines,
    'schedule/due-while-down sigterm-fired': ['dsh-schedule', 'runtime.start();', ''],
  },
}

test.for(Object.entries(slips))('contracts notice slips in the code of DSH %s', async ([version, changes]) => {
  using copy = await copyOfRuntime(version)
  for (const [name, from, to] of Object.values(changes)) copy.edit({ file: `${name}/lib/index.js`, from, to })
  const ids = Object.keys(changes).map((key) => key.split(' ')[0])
  const { exitCode, stdout, stderr } = await dshKit(['verify', ...ids, '--dsh', copy.path, '--json', '-'])
  const failed = JSON.parse(stdout).results.flatMap(({ id, evidence }) =>
    evidence.filter(({ ok }) => !ok).map(({ name }) => `${id} ${name}`),
  )
  expect(
    Object.keys(changes).filter((key) => !failed.includes(key)),
    stderr,
  ).toEqual([])
  expect(exitCode).toBe(1)
})
