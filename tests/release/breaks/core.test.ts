import { beforeAll, describe, expect, test } from 'vitest'
import { copyOfRuntime } from '../../support/broken-runtime.ts'
import { dshKit } from '../../support/cli.ts'

// Each slip leaves DSH booting and answering: [contract, the check that must fail, package, code, what replaces it].
// A runtime gets all of its slips at once, so no two of them may touch the same check.
const slips = {
  '0.2.1-rc.2': [
    ['composition/groups', 'newcomer', 'dsh-app-boot', 'target.config.push(...insert);', ''],
    ['composition/version-ranges', 'loaded', 'dsh-app-boot', 'range.trim() !== "" && ', ''],
    ['plugins/hot-reload', 'steps', 'dsh-hmr', 'this.ctx.registry.delete(plugin);', ''],
    [
      'tools/exclusive-by-default',
      'after-a-safe-call',
      'dsh-agent-loop',
      'nextToStart > 0 && mode === "parallel"',
      'false',
    ],
    ['tools/long-result-stored', 'stored', 'dsh-spill-local', '"wx", 384', '"wx", 420'],
    [
      'policy/workspace-write',
      'written',
      'dsh-fs-sandbox',
      'editText(await this.checkedTarget(target, sandboxPolicy)',
      'editText(target',
    ],
    [
      'context/agents-md',
      'rules',
      'dsh-agent-instructions',
      'signal)) return current;',
      'signal)) return resolve(cwd);',
    ],
    [
      'context/compaction-default-threshold',
      'compacted',
      'dsh-compaction-basic',
      'headroomTokens ?? 65536',
      'headroomTokens ?? 6553',
    ],
    ['session/killed-turn', 'call', 'dsh-session', 'if (entry) entry.callSeq = event.seq;', ''],
    [
      'session/log-is-private',
      'modes',
      'dsh-session-persistence-jsonl',
      'open(tmp, "wx", 384)',
      'open(tmp, "wx", 420)',
    ],
    [
      'model/server-error',
      'stock-unavailable',
      'dsh-llm-deepseek',
      'status >= 500 || ["api_error", "overloaded_error"].includes(type)',
      'status === 500',
    ],
    ['model/redirect', 'followed', 'dsh-llm-deepseek', /(?<=payload,\s+)redirect: "error",/, ''],
    ['subagents/interrupt-keeps-queue', 'turns', 'dsh-subagent', '{ keepInbox: true }', '{ keepInbox: false }'],
    ['subagents/active-limit', 'refused', 'dsh-subagent', 'this.slots.size >= capacity', 'this.slots.size > capacity'],
    [
      'headless/last-answer',
      'stdout',
      'dsh/node_modules/@deepseek-ai/dsh-headless',
      'if (joined !== "") text = joined;',
      'text += joined;',
    ],
    ['json-stream/cached-usage', 'usage', 'dsh-llm-deepseek', 'cache_read_input_tokens: "cacheReadTokens",', ''],
  ],
  '0.1.0-rc.8': [
    ['plugins/hot-reload', 'steps', 'cordis-plugin-hmr', 'this.ctx.registry.delete(plugin);', ''],
    [
      'model/server-error',
      'stock-unavailable',
      'dsh-llm-deepseek',
      'if (status >= 500) return',
      'if (status === 500) return',
    ],
    [
      'subagents/interrupt-keeps-queue',
      'turns',
      'dsh-subagent',
      '"parent" }, { keepInbox: true }',
      '"parent" }, { keepInbox: false }',
    ],
    ['hooks/deny-outranks-allow', 'not-run', 'dsh-hook-protocol', 'if (r > maxRank) maxRank = r;', 'maxRank = r;'],
  ],
}

describe.for(Object.entries(slips))('slips in the code of DSH %s', ([version, planted]) => {
  let run, results

  beforeAll(async () => {
    using copy = await copyOfRuntime(version)
    for (const [, , name, from, to] of planted) copy.edit({ file: `${name}/lib/index.js`, from, to })
    const ids = planted.map(([id]) => id)
    run = await dshKit(['verify', ...ids, 'tools/render', '--dsh', copy.path, '--json', '-'], { timeout: 600_000 })
    results = new Map(JSON.parse(run.stdout || '{"results":[]}').results.map((result) => [result.id, result]))
  })

  test('the run fails, and a contract that no slip touches still passes', () => {
    expect(run.exitCode, run.stderr).toBe(1)
    expect(results.get('tools/render').status).toBe('pass')
  })

  test.for(planted)('%s fails its check %s', ([id, name]) => {
    const { error, evidence } = results.get(id)
    expect(error).toBeUndefined()
    expect(evidence.filter(({ ok }) => !ok).map((check) => check.name)).toContain(name)
  })
})
