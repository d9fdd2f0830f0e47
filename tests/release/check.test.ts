import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { check, checkIn, LINES, OUTPUT, packageOf, plugin, register, tool } from '../kit/check/plugins.ts'
import { scratch } from '../support/cli.ts'

const [NEW, OLD] = LINES
const SPAWN = { imports: "import { spawn } from 'node:child_process'" }
const ON_TURN = "ctx.on('agent/pre-step', ({ agent }, next) => "

describe('a package with one fault gives one message and exit 1', () => {
  test.each([
    [
      'an imported file that "files" leaves out',
      packageOf(plugin('', { imports: "import './lib/a.js'" }), { files: ['*.yml', 'index.js'] }, { 'lib/a.js': '' }),
      /needs the file demo\/lib\/a\.js[^]*Add "lib\/a\.js" to "files"/,
    ],
    [
      'a required file that "files" leaves out',
      packageOf("require('./a'); exports.apply = () => {}", { type: 'commonjs', files: ['*.yml'] }, { 'a.js': '' }),
      /Add "a\.js" to "files"/,
    ],
    [
      'a bundle patch that "files" leaves out',
      packageOf(plugin(''), { files: ['index.js'] }),
      /bundle patch cordis\.patch\.yml is missing[^]*Add "cordis\.patch\.yml" to "files"/,
    ],
    [
      'an entry that was never built',
      packageOf('', { main: 'lib/main.js', files: ['lib', '*.yml'] }),
      /lib\/main\.js[^]*build first/,
    ],
    [
      'a watcher made through the runtime’s chokidar',
      packageOf(plugin("watch('.')", { imports: "import { watch } from 'chokidar'" })),
      /A watcher is left open/,
      OLD,
    ],
    [
      'TypeScript in a package',
      packageOf('', { main: 'main.ts' }, { 'main.ts': plugin('') }),
      /Ship compiled JavaScript/,
    ],
    [
      'a relative row name',
      packageOf(plugin(''), {}, { 'cordis.patch.yml': '- insert: [{ id: demo, name: ./index.js }]' }),
      /A relative name starts .* on DSH 0\.1 at the profile's folder/,
      OLD,
    ],
    [
      'a bundle patch that is not YAML',
      packageOf(plugin(''), {}, { 'cordis.patch.yml': '- insert: [' }),
      /^demo\/cordis\.patch\.yml:\d: DSH cannot read this patch/,
    ],
    [
      'a syntax error in an imported file',
      packageOf("import './a.js'", {}, { 'a.js': '\nlet = = 1' }),
      /^demo\/a\.js:2: .*syntax error/,
    ],
  ])('%s', async (_name, files, expected, version = NEW) => {
    const run = await check(files, ['./demo', '--profile', 'bare', '--dsh', version])
    expect(run.faults).toEqual([expect.stringMatching(expected)])
    expect(run.exitCode).toBe(1)
  })
})

describe('a file with one fault gives one message and exit 1', () => {
  test.each([
    [
      'a service that the named profile lacks',
      plugin('', { inject: ['webServer'] }),
      /injects the service "webServer"[^]*The profile "web" has/,
    ],
    [
      'inputSchema in a raw tool',
      plugin("ctx.tools.register({ name: 'raw', description: 'd', inputSchema: {}, execute() {} })"),
      /^plugin\.mjs:4: The tool "raw" has "inputSchema" in place of "parameters"/,
    ],
    [
      'a JSON Schema in a per-agent tool',
      plugin(
        `ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.register(defineTool(${tool("parameters: { type: 'object' }")})))`,
      ),
      /The tool "shout" gives defineTool a whole JSON Schema as "parameters"/,
    ],
    [
      'a JSON Schema whose error DSH swallows',
      plugin(`ctx.inject(['tools'], (ctx) => void ${register("parameters: { type: 'object' }")})`),
      /The tool "shout" gives defineTool a whole JSON Schema/,
    ],
    [
      'a template in a parameter’s description',
      plugin(register("parameters: { text: { type: 'string', description: 'As {{ user.name }}' } }")),
      /\{\{ user\.name \}\} in the parameters\.properties\.text\.description of the tool "shout"/,
      OLD,
    ],
    [
      'an event of a new type on a turn',
      plugin(`${ON_TURN}(agent.session.append('demo/step', {}), next()))`),
      /cannot be resumed: .* "demo\/step"/,
    ],
    [
      'a server',
      plugin("createServer().listen(0, 'localhost')", { imports: "import { createServer } from 'node:net'" }),
      /^plugin\.mjs:4: A server is left open/,
    ],
    ['process.exit in a turn', plugin(`${ON_TURN}process.exit(0))`), /^plugin\.mjs:4: .*process\.exit/],
    ['a flood', plugin("for (;;) console.log('x'.repeat(1000))"), /wrote more than 32 MiB to stdout/],
    ['an apply that never settles', 'export const apply = () => new Promise(() => {})', /never settles/],
    [
      'a detached child',
      plugin("spawn('sleep', ['601'], { detached: true, stdio: 'ignore' }).unref()", SPAWN),
      /child process was left running .* "sleep 601"/,
    ],
  ])('%s', async (_name, source, expected, version = NEW) => {
    const run = await check({ 'plugin.mjs': source }, ['plugin.mjs', '--profile', 'bare', '--dsh', version])
    expect(run.faults).toEqual([expect.stringMatching(expected)])
    expect(run.exitCode).toBe(1)
  })
})

test('a loop that never ends is stopped at the deadline', async () => {
  const run = await check({ 'plugin.mjs': plugin('for (;;);') }, ['plugin.mjs', '--profile', 'bare', '--timeout', '10'])
  expect(run.faults).toEqual([expect.stringMatching(/timed out after 10 s[^]*a loop that never ends/)])
  expect(run.exitCode).toBe(1)
})

describe('a healthy plugin raises no alarm', () => {
  const raw = `ctx.tools.register({ name: 'raw', description: 'd', parameters: { type: 'object' }, ${OUTPUT}, execute: async () => 'done' })`
  test.each([
    ['with no bundle', packageOf(plugin(register()), { dsh: undefined }), ['./demo', '--profile', 'base']],
    [
      'as a TypeScript file',
      { '插件 #1/p.ts': `${plugin(`${register()}; ${raw}`)}\ntype T = 1` },
      ['插件 #1/p.ts', '--profile', 'bare'],
    ],
    [
      'with a child that it ends',
      packageOf(
        plugin(`${register()}; const child = spawn('sleep', ['602']); ctx.effect(() => () => child.kill())`, SPAWN),
      ),
      ['demo', '--profile', 'bare', '--dsh', OLD],
    ],
  ])('%s', async (_name, files, args) => {
    const run = await check(files, args)
    expect(run.faults).toEqual([])
    expect(run.text).toContain('shout(text): Shouts a text.')
    expect(run.text).toContain('It adds no prompt text.')
    expect(run.exitCode).toBe(0)
  })
})

describe('tarballs and registries', () => {
  async function packed() {
    const folder = scratch({ ...packageOf(plugin(register())), 'text.tgz': 'not a tarball' })
    await execa('tar', ['-czf', 'demo #1.tgz', 'demo'], { cwd: folder.path })
    return folder
  }

  /** Serves `dsh-demo` to whoever has the token. */
  async function registry(tarball) {
    const server = createServer(({ url, headers }, response) => {
      const dist = { tarball: `http://${headers.host}/demo.tgz` }
      const versions = { '1.0.0': { name: 'dsh-demo', version: '1.0.0', dist } }
      const packument = {
        name: 'dsh-demo',
        'dist-tags': { latest: '1.0.0' },
        versions,
        time: { '1.0.0': '2020-01-01' },
      }
      const body = { '/dsh-demo': JSON.stringify(packument), '/demo.tgz': readFileSync(tarball) }[url]
      response.writeHead(headers.authorization !== 'Bearer for-the-test' ? 401 : body ? 200 : 404).end(body)
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return { host: `127.0.0.1:${server.address().port}`, [Symbol.dispose]: () => server.close() }
  }

  test('a tarball is checked, and a file that is none is bad input', async () => {
    using folder = await packed()
    expect(await checkIn(folder.path, ['demo #1.tgz', '--profile', 'bare'])).toMatchObject({ exitCode: 0 })
    expect(await checkIn(folder.path, ['text.tgz'])).toMatchObject({ exitCode: 2 })
  })

  test('the user’s registry and token reach pnpm', async () => {
    using folder = await packed()
    using served = await registry(folder.at('demo #1.tgz'))
    const url = `http://${served.host}/`
    const login = `//${served.host}/:_authToken=\${DEMO_TOKEN}\n`
    const exitOf = async (spec, npmrc, env = {}) => {
      const settings = { npm_config_userconfig: folder.write('user.npmrc', npmrc), DEMO_TOKEN: 'for-the-test', ...env }
      return (await checkIn(folder.path, [spec, '--profile', 'bare'], { env: settings })).exitCode
    }
    expect(await exitOf('dsh-demo@1', `registry=${url}\n${login}`, { npm_config_registry: '' })).toBe(0)
    expect(await exitOf('dsh-absent', login, { npm_config_registry: url })).toBe(2)
    expect(await exitOf('dsh-demo', '', { npm_config_registry: url })).toBe(3)
    folder.write('.npmrc', `registry=${url}\n`)
    expect(await exitOf('dsh-demo', login, { npm_config_registry: '' })).toBe(0)
  })
})
