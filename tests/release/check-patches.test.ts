import { join } from 'node:path'
import { expect, test } from 'vitest'
import { resolveRuntime } from '../../kit/runtimes/resolve.ts'
import { packageOf, plugin } from '../kit/check/plugins.ts'
import { dshKit, scratch } from '../support/cli.ts'
import { BUNDLES } from '../../kit/harness/home/stock-rows.ts'

const runtime = await resolveRuntime('0.2.1-rc.2')

test.each(BUNDLES)('doctor finds nothing in the patch of %s', async (bundle) => {
  const { exitCode, stdout } = await dshKit(['doctor', join(runtime.package(bundle).folder, 'cordis.patch.yml')])
  expect(stdout).toMatch(/^Examined .*: no findings\.$/)
  expect(exitCode).toBe(0)
})

test.each([
  ['a provider that others need', '- id: shell-env\n  disabled: true', /^p.yml:2\n.*"shellEnv".*"tool-bash"/],
  ['a row of another profile', '- id: webserver\n  disabled: true', /The profile "web" has it/],
  ['a config given twice', '- id: tools\n  config: {}\n- id: tools\n  config: {}', /^p.yml:3\n.*"tools" is repeated/],
  [
    'a value of the wrong type',
    '- id: system-prompt\n  config: { personaPrefix: [] }',
    /^p.yml:1\n.*personaPrefix expected string/,
  ],
  ['a misspelt package', "- insert: [{ id: a, name: '@deepseek-ai/dsh-shedule' }]", /Did you mean ".*dsh-schedule"/],
  ['an insert into a plain row', '- id: tools\n  insert: []', /"tools" is no group/],
  ['a merge key', '- &off { id: tool-web, disabled: true }\n- <<: *off\n  id: tool-todo', /^p.yml:2\n.*merges nothing/],
])('doctor finds %s', async (_name, patch, expected) => {
  using folder = scratch({ 'p.yml': patch })
  const { exitCode, stdout } = await dshKit(['doctor', 'p.yml'], { cwd: folder.path })
  expect(stdout).toMatch(expected)
  expect(stdout).toContain(': 1 finding.')
  expect(exitCode).toBe(1)
})

test.for(['0.2.1-rc.2', '0.1.0-rc.8'])('doctor names a BOM in package.json, which DSH %s cannot read', async (dsh) => {
  const files = packageOf(plugin(''))
  using folder = scratch({ ...files, 'demo/package.json': `\uFEFF${JSON.stringify(files['demo/package.json'])}` })
  const { exitCode, stdout } = await dshKit(['doctor', '--dsh', dsh], { cwd: folder.at('demo') })
  expect(stdout).toContain('byte order mark')
  expect(exitCode).toBe(1)
})

test('DSH itself merges nothing for "<<"', async () => {
  using folder = scratch({ 'p.yml': '- &off { id: tool-web, disabled: true }\n- <<: *off\n  id: tool-todo' })
  const dump = ['shell', '--', 'dsh', '--profile', 'headless', '--patch', folder.at('p.yml'), '--dump-config']
  expect((await dshKit(dump)).stdout).toMatch(/^ +'?<<'?:/m)
})

test('a profile’s own patch may name a relative file, and an unset variable is no finding', async () => {
  const patch = `- insert: [{ id: mine, name: ./mine.mjs }]
- id: session-persistence-jsonl
  config:
    root: !!js process.env.MY_LOGS
`
  const manifest = { name: 'mine', dsh: { profile: { bundles: ['@deepseek-ai/dsh-base'] } } }
  using folder = scratch({ 'cordis.patch.yml': patch, 'mine.mjs': plugin(''), 'package.json': manifest })
  const { exitCode, stdout } = await dshKit(['doctor'], { cwd: folder.path })
  expect(stdout).toContain('may need your environment')
  expect(stdout).toContain('on the profile "base": no findings.')
  expect(exitCode).toBe(0)
})
