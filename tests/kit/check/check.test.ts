import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { describe, expect, test } from 'vitest'
import { dshKit, scratch } from '../../support/cli.ts'
import { dshKitHere } from '../../support/in-process.ts'
import { check, checkIn, LINES, packageOf, plugin, register, tool } from './plugins.ts'

const [, OLD] = LINES

test('a healthy package passes with no registry, runs no script, and its first scenario passes', async () => {
  const source = plugin(`
    setInterval(() => {}, 50).unref()
    ctx.effect(() => { const timer = setInterval(() => {}, 50); return () => clearInterval(timer) })
    ctx.systemPrompt.section({ name: 'demo', order: 9, text: config.greeting + ' from {{model}}.' })
    ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.register(defineTool(${tool("description: 'Shouts in {{cwd}}.'")})))`)
  const scripts = Object.fromEntries(['prepare', 'prepack', 'postpack'].map((name) => [name, `touch ${name}`]))
  using folder = scratch(packageOf(source, { scripts }))
  const before = readdirSync(folder.at('demo'))
  await using registry = createServer((_request, reply) => reply.writeHead(503).end())
  await once(registry.listen(0, '127.0.0.1'), 'listening')
  const env = { npm_config_registry: `http://127.0.0.1:${registry.address().port}/` }

  const run = await checkIn(folder.path, ['./demo', '--config', 'greeting: Ahoy', '--init'], { env })

  expect(run.results.filter(({ status }) => status !== 'pass')).toEqual([])
  expect(run.exitCode).toBe(0)
  expect(run.results.map(({ id }) => id.replace('check/', '')).join(' ')).toBe(
    'pack install files copies boot turn exit restart reopen prompt stock tools code-mode home folder reload uninstall',
  )
  expect(run.results.flatMap(({ notes = [] }) => notes)).toEqual([
    'It adds these tools:\n  shout(text): Shouts in {{cwd}}.',
    expect.stringMatching(/^It adds this prompt text:\n {2}Ahoy from [\w-]+\.$/),
    expect.stringMatching(/^It adds about [45]\d tokens to every request/),
    'Its tools answered:\n  shout: EXAMPLE',
    expect.stringMatching(/^Not tried:\n/),
  ])
  expect(readdirSync(folder.at('demo'))).toEqual(before)
  expect(readFileSync(folder.at('demo.dsh.yaml'), 'utf8')).toMatch(
    /tool: shout\s+input:\s+text: example[^]*contains: EXAMPLE/,
  )
  const tested = await dshKit(['test'], { cwd: folder.path })
  expect(tested.all).toContain('2 passed')
  expect(tested.exitCode).toBe(0)
})

test('names a patch, an entry and a browser half that "files" leaves out, and a second copy of dsh-tools', async () => {
  const copy = '@deepseek-ai/dsh-tools'
  const manifest = {
    files: ['README.md'],
    exports: { '.': { types: './index.d.ts', default: './index.js' }, './client': './client.js' },
    dsh: { bundle: { patch: './cordis.patch.yml' }, client: { platform: 'web' } },
    main: undefined,
    peerDependencies: {},
    dependencies: { [copy]: '0.0.7' },
    bundleDependencies: [copy],
  }
  const run = await check(
    packageOf(plugin(''), manifest, {
      'client.js': '',
      [`node_modules/${copy}/package.json`]: { name: copy, version: '0.0.7' },
    }),
    ['./demo', '--dsh', OLD],
  )
  expect(run.exitCode).toBe(1)
  expect(run.faults).toEqual([
    expect.stringMatching(/bundle patch cordis\.patch\.yml is missing[^]*Add "cordis\.patch\.yml" to "files"/),
    expect.stringMatching(/entry index\.js is missing[^]*Add "index\.js" to "files"/),
    expect.stringMatching(/browser half client\.js is missing[^]*Add "client\.js" to "files"/),
    expect.stringMatching(/second copy of @deepseek-ai\/dsh-tools: 0\.0\.7 .* own 0\.1\.0-rc\.8[^]*peerDependencies/),
  ])
})

test('names both layers that insert one id', async () => {
  const files = { ...packageOf(plugin('')), 'mine.yml': '# Mine\n- insert:\n    - { id: demo, name: dsh-demo }\n' }
  const run = await check(files, ['./demo', '--patch', 'mine.yml', '--profile', 'bare'])
  expect(run.exitCode).toBe(1)
  expect(run.faults).toEqual([
    expect.stringContaining('by the bundle dsh-demo (demo/cordis.patch.yml:2) and by the patch mine.yml:3'),
  ])
})

test('one run of a file finds its leak, its new event type and its Code Mode fault', async () => {
  const source = plugin(`setInterval(() => {}, 1000)
    ${register("description: 'Fills in {{name}}.'")}
    ctx.on('agent/created', ({ agent }) => void agent.session.append('demo/note', {}))`)
  const run = await check({ 'plugin.mjs': source }, ['./plugin.mjs', '--profile', 'bare', '--dsh', OLD])
  expect(run.exitCode).toBe(1)
  expect(run.failed).toEqual(['check/exit', 'check/reopen', 'check/code-mode'])
  expect(run.faults).toEqual([
    expect.stringMatching(/^plugin\.mjs:4: A timer is left open[^]*ctx\.effect/),
    expect.stringMatching(/^plugin\.mjs:6: .*cannot be resumed: .* "demo\/note"/),
    expect.stringMatching(/^plugin\.mjs:5: \{\{name\}\} in the description of the tool "shout"/),
  ])
  expect(run.text).not.toMatch(/^\s+at .*:\d+:\d+/m)
})

describe('bad input exits 2 before DSH starts', () => {
  const files = { 'plugin.mjs': plugin(''), 'plugin.dsh.yaml': 'mine', 'bad.yml': '- id: [', 'json/package.json': '{' }
  test.each([
    [['./plugn.mjs'], 'Did you mean "plugin.mjs"?'],
    [['.'], 'the folder has no package.json'],
    [['./json'], 'json/package.json: not valid JSON'],
    [['plugin.mjs', '--patch', 'bad.yml'], 'bad.yml:1: not valid YAML'],
    [['plugin.mjs', '--config', 'text'], '--config: give a YAML mapping'],
    [['plugin.mjs', '--profile', 'wb'], 'Did you mean "web"?'],
    [['plugin.mjs', '--with', './plugn.mjs'], 'Did you mean "plugin.mjs"?'],
    [['plugin.mjs', '--init'], 'plugin.dsh.yaml exists, and --init never overwrites'],
  ])('%j', async (args, message) => {
    using folder = scratch(files)
    const run = await dshKitHere(['check', ...args], { cwd: folder.path })
    expect(run.stderr).toContain(message)
    expect(run.stderr).not.toContain('using DSH')
    expect(run.exitCode).toBe(2)
  })
})
