import { describe, expect, test } from 'vitest'
import { dshKit, scratch } from '../../support/cli.ts'
import { dshKitHere } from '../../support/in-process.ts'
import { packageOf, plugin, register } from '../check/plugins.ts'

const WITH_CONFIG = `import z from '@deepseek-ai/schemastery'
export const Config = z.object({ unit: z.string(), limits: z.array(z.object({ most: z.number() })) })
${plugin(register())}`

const hooksFor = (...matchers) =>
  JSON.stringify({ hooks: { PreToolUse: matchers.map((matcher) => ({ matcher, hooks: [] })) } }, null, 1)

async function doctor(files, args = [], cwd = '.') {
  using folder = scratch(files)
  const { exitCode, stdout, stderr } = await dshKit(['doctor', ...args], { cwd: folder.at(cwd) })
  const findings = stdout.split('\n\n').filter((block) => /^\S+:\d+\n/.test(block))
  return { exitCode, stdout, stderr, findings: findings.map((block) => block.replaceAll(/\s+/g, ' ')) }
}

test.concurrent.for(['0.2.1-rc.2', '0.1.0-rc.8'])('finds each fault of a patch on %s, at its line', async (version) => {
  const patch = `- id: tool-bsah
  disabled: true
- id: session-persistence-jsonl
  config: { compression: none }
- id: llm-deepseek
  config:
    retryPolicy: { mode: normal, maxRetrys: 0 }
- id: tool-fs
  name: my-fs
- id: tool-web
  disable: true
- insert:
    - { id: tools, name: dsh-demo }
    - { id: local, name: ./local.js }
    - { id: demo, name: dsh-demo, config: { limits: [{ mots: 1 }] } }
    - { id: waiting, name: dsh-demo/waiting.js }
    - id: hooks
      name: '@deepseek-ai/dsh-hooks-claude-code'
      config: { configPath: hooks.json }
`
  const files = packageOf(
    WITH_CONFIG,
    {},
    {
      'cordis.patch.yml': patch,
      'local.js': plugin(''),
      'waiting.js': plugin('', { inject: ['webServer'] }),
      'hooks.json': hooksFor('Write', 'shout', 'Bash|bash', 'Edit|read'),
    },
  )
  const run = await doctor(files, ['--dsh', version], 'demo')
  expect(run.findings).toEqual(
    [
      /^cordis.patch.yml:1 No row has the id "tool-bsah".*Did you mean "tool-bash"/,
      /^cordis.patch.yml:4 .*drops "root", which the row needs/,
      /^cordis.patch.yml:7 .*no config key "retryPolicy.maxRetrys".*Did you mean "maxRetries"/,
      /^cordis.patch.yml:9 A patch cannot change the name of the row "tool-fs"/,
      /^cordis.patch.yml:11 DSH ignores the key "disable".*Did you mean "disabled"/,
      /^cordis.patch.yml:13 The id "tools" is repeated: the bundle @deepseek-ai\/dsh-base/,
      ...(version === '0.1.0-rc.8' ? [/^cordis.patch.yml:14 The relative path .\/local.js will not resolve/] : []),
      /^cordis.patch.yml:15 .*no config key "limits.0.mots".*Did you mean "most"/,
      /^cordis.patch.yml:16 .*injects the service "webServer".*The profile "web" has "webServer"/,
      /^hooks.json:5 The hook matcher "Write" matches no tool.*Did you mean "write"/,
      /^hooks.json:17 The hook matcher "Edit\|read" misses "edit"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  )
  expect(run.exitCode).toBe(1)
})

test('healthy layers raise no alarm, also as people save them', async () => {
  const first = `\uFEFF# Ours\r
- insert:\r
    - id: team\r
      name: cordis:group\r
      group: true\r
      config:\r
        - { id: demo, name: dsh-demo, config: &units { unit: words } }\r
    - { id: 7, name: installed-elsewhere }\r
`
  const second = `- id: demo
  name: dsh-demo
  config: { unit: !!js process.env.UNIT }
- id: team
  insert:
    - { id: clock, name: '@deepseek-ai/dsh-time-context' }
- id: session-persistence-jsonl
  config:
    root: !!js dshHomePath('logs')
- id: tool-web
  disabled: !!js process.platform === 'linux'
`
  const files = packageOf(WITH_CONFIG, {}, { '补丁 #1.yml': first, 'second.yaml': second })
  const run = await doctor(files, ['补丁 #1.yml', 'second.yaml'], 'demo')
  expect(run.findings).toEqual([])
  expect(run.stdout).toContain('the package "installed-elsewhere" is not installed here')
  expect(run.stdout).toContain('Examined 补丁 #1.yml, second.yaml on the profile "headless": no findings.')
  expect(run.exitCode).toBe(0)
})

describe('bad input exits 2 before DSH starts', () => {
  test.each([
    [[], 'no patch to examine'],
    [['map.yml'], 'map.yml:1: a patch is a list'],
    [['type.yml'], 'type.yml:2: '],
  ])('%j', async (args, message) => {
    using folder = scratch({ 'map.yml': 'id: tools', 'type.yml': '- id: a\n- insert: { id: b }' })
    const run = await dshKitHere(['doctor', ...args], { cwd: folder.path })
    expect(run.stderr).toContain(message)
    expect(run.stderr).not.toContain('using DSH')
    expect(run.exitCode).toBe(2)
  })
})
