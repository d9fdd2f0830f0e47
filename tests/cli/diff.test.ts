import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { NEW, OLD } from '../kit/diff/surfaces.ts'
import { copyOfRuntime } from '../support/broken-runtime.ts'
import { dshKit, scratch } from '../support/cli.ts'
import { dshKitHere } from '../support/in-process.ts'
import { pluginPackage } from '../support/packages.ts'

const TOOL = `ctx.tools.register({
    name: 'history', description: 'Counts events.', parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text }] },
    execute: (_input, exec) => String(exec.agent.session.events.length > 0),
  })`

test('finds each edit to a copy that has the same version, and nothing else', async () => {
  using copy = await copyOfRuntime(NEW)
  const edits = [
    [
      'dsh-subagent/lib/index.js',
      'async waitForChildren(parent) {\n\t\t\treturn',
      'async waitForChildren(parent) { return this.joinChildren(parent) }\nasync joinChildren(parent) {\nreturn',
    ],
    ['dsh-session/lib/index.js', /\bisOwnSeq\(seq\) \{/, 'ownsSeq(seq) {'],
    [
      'dsh-agent-loop/lib/index.js',
      'variable("provider"',
      'variable("tide", () => "high"); ctx.systemPrompt.variable("provider"',
    ],
    ['dsh-tools/lib/index.js', /"tools\/post-execute"/, '"tools/after-execute"'],
    [
      'dsh-tool-fs/lib/index.js',
      'readImage: z.boolean().default(true)',
      'readImage: z.boolean().default(true), tide: z.number().default(3)',
    ],
    ['dsh/lib/bin.js', '.option("--dump-default-config"', '.option("--dump-stock-config"'],
    ['dsh/node_modules/@deepseek-ai/dsh-headless/lib/startup.js', 'a task is required', 'give a task'],
  ]
  for (const [file, from, to] of edits) copy.edit({ file, from, to })
  using folder = scratch({
    'fine.js': `export const apply = (ctx) => ctx.on('tools/pre-execute', (_exec, next) => next())`,
    'hit.js': `\nexport const apply = (ctx) => ctx.on('tools/post-execute', () => {})`,
  })
  const contracts = ['--contracts', 'headless/blank-task', '--contracts', 'headless/completed-turn']
  const run = await dshKit(['diff', NEW, copy.path, ...contracts, '--json', '-'])
  expect(run.exitCode, run.all).toBe(1)
  const { surface, behaviour } = JSON.parse(run.stdout)
  expect(
    surface.map(({ what, path, replacements = [] }) => [what, path.join('.'), ...replacements].join(' ')).toSorted(),
  ).toEqual([
    'gone Session.isOwnSeq ownsSeq',
    'gone dsh.--dump-default-config --dump-stock-config',
    'gone tools/post-execute tools/after-execute',
    'new @deepseek-ai/dsh-tool-fs.tide',
    'new Session.ownsSeq',
    'new dsh.--dump-stock-config',
    'new subagents.joinChildren',
    'new tide',
    'new tools/after-execute',
  ])
  expect(behaviour).toMatchObject({ contracts: 2, shifts: [{ id: 'headless/blank-task', kind: 'stopped' }] })
  expect(run.stderr).toMatch(
    /^Breaking\n[^]*give a task[^]*tools\/post-execute is gone; see tools\/after-execute[^]*^New\n[^]*joinChildren/m,
  )

  const plugins = await dshKit(['diff', NEW, copy.path, '--plugin', 'fine.js', '--plugin', 'hit.js', '--no-run'], {
    cwd: folder.path,
  })
  expect(plugins.stderr).not.toContain('looking at')
  expect(plugins.stdout).toContain('fine.js: nothing that it uses changed')
  expect(plugins.stdout).toContain('hit.js:2: event tools/post-execute is gone')
  expect(plugins.exitCode).toBe(1)
})

test('a runtime does not differ from itself', async () => {
  const run = await dshKit(['diff', NEW, NEW, '--contracts', 'headless/blank-task'])
  expect(run.exitCode, run.all).toBe(0)
  expect(run.stdout).toContain('No difference was found.\nBehaviour: 0 of 1 contract')
})

test('keeps what is seen to break apart from what is only used, and shows what the version gate hides', async () => {
  using folder = scratch({
    ...pluginPackage('dsh-history', {
      'index.js': `export const inject = ['tools']\nexport function apply(ctx) {\n  ${TOOL}\n}\nexport const later = (ctx) => ctx.subagents.start()\n`,
      'history.dsh.yaml': `plugins: [.]\nprofile: bare\ntask: Count.\nmodel: [{ tool: history }, Done.]\nexpect: { calls: [{ tool: history, result: 'true' }] }\n`,
    }),
    'ranged/package.json':
      '{\n"name": "ranged", "version": "1.0.0", "type": "module",\n"engines": { "dsh": "^0.1.0-rc.8" }\n}',
    'ranged/index.js': `export const inject = ['settings']\nexport const apply = (ctx) => void ctx.settings.get('x')`,
  })
  const plugins = ['--plugin', 'dsh-history', '--plugin', 'ranged/index.js']
  const run = await dshKit(['diff', OLD, NEW, ...plugins, '--json', 'diff.json', '--markdown', 'diff.md'], {
    cwd: folder.path,
  })
  expect(run.exitCode, run.all).toBe(1)
  const [history, ranged] = JSON.parse(readFileSync(folder.at('diff.json'), 'utf8')).plugins
  expect(history.runs, run.all).toMatchObject([
    { id: 'check/tools', kind: 'stopped' },
    { id: expect.stringContaining('history.dsh.yaml'), kind: 'stopped' },
  ])
  expect(history.uses.map(({ places }) => places[0]).toSorted()).toEqual([
    'dsh-history/index.js:6',
    'dsh-history/index.js:9',
  ])
  expect(ranged.uses.map(({ places }) => places[0])).toEqual(['ranged/package.json:3', 'ranged/index.js:2'])
  expect(ranged.runs.map(({ now }) => now.why)).toEqual([
    expect.stringContaining('^0.1.0-rc.8'),
    expect.stringContaining('get is not a function'),
  ])
  expect(readFileSync(folder.at('diff.md'), 'utf8')).toMatch(
    /### Seen to break[^]*### Uses something that is gone[^]*see: `startActivation`/,
  )
})

test('a plugin that nothing touches exits 0, also when it is run', async () => {
  using folder = scratch({
    'quiet.js': `export const apply = (ctx) => void ctx.on('tools/pre-execute', (_exec, next) => next())`,
  })
  const run = await dshKit(['diff', OLD, NEW, '--plugin', 'quiet.js'], { cwd: folder.path })
  expect(run.exitCode, run.all).toBe(0)
  expect(run.stdout).toMatch(/quiet\.js: nothing that it uses changed \(1 file read, [1-9]\d* checks run on both\)/)
})

test.each([
  [[OLD], 2, /missing required argument 'to'/],
  [[OLD, NEW, '--plugin', './nope.js'], 2, /nope\.js: no such file/],
  [[OLD, NEW, '--contracts', 'subagent'], 2, /Did you mean "subagents"/],
  [[OLD, NEW, '--plugin', 'a.js', '--json', 'a.js'], 2, /both name "a\.js"/],
  [[OLD, NEW, '--plugin', 'empty', '--no-run'], 3, /no JavaScript or TypeScript file/],
])('diff %j is refused', async (args, exitCode, message) => {
  using folder = scratch({
    'a.js': 'export function apply() {}',
    'empty/package.json': { name: 'empty', version: '1.0.0' },
  })
  const run = await dshKitHere(['diff', ...args], { cwd: folder.path })
  expect(run.all).toMatch(message)
  expect(run.exitCode).toBe(exitCode)
})
