// A secret is planted in each input of each command, and every output is searched for any piece of one.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { callTool, openDsh } from 'dsh-kit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { dshKit, scratch } from '../../support/cli.ts'
import { browserHalf, pluginPackage } from '../../support/packages.ts'

const DSH = '0.2.1-rc.2'
const BLAB = readFileSync(join(import.meta.dirname, 'fixtures/blab.js'), 'utf8')
const SIGNS = [...'-!@#$%&*+=:;/?\'"\\<> é']
/** Every secret is made of these, so that any piece of more than a few characters shows. */
const TRACE = /LEAK|918273/i

const DRAWS = await fc.sample(fc.array(fc.nat(), { minLength: 8, maxLength: 8 }), { seed: 1, numRuns: 100 })

let count = 0
function secret(signs = SIGNS) {
  const gaps = DRAWS[++count].map((draw) => signs[draw % signs.length])
  return `${gaps.map((gap) => `LEAK${count}${gap}`).join('')}LEAK`
}

/** Each name is a label that must appear in the output, as proof that the plugin told its value. */
const configOf = (tool) => ({
  tool,
  [`${tool}_key`]: secret(),
  [`${tool}_password`]: 918_273_918_273 + count,
  nested: { [`${tool}_tokens`]: [secret(), `${secret()}\n${secret()}`] },
})
const labelsOf = (tool) => ['key', 'password', 'tokens'].map((name) => `env/${tool}_${name}`)
const rowOf = (tool, extra) => ({ insert: [{ id: tool, name: './blab.js', config: { ...configOf(tool), ...extra } }] })

/** Runs a command in a folder of inputs. Gives all that it printed, and each file that it made with its name. */
async function outputsOf(files, args) {
  using folder = scratch({ 'blab.js': BLAB, ...files })
  const env = { GITHUB_ACTIONS: 'true', DSH_KIT_SUMMARY: folder.at('summary.md') }
  const inputs = readdirSync(folder.path, { recursive: true }).map((name) => folder.at(name))
  const { all } = await dshKit(args[0] === 'diff' ? args : [...args, '--dsh', DSH], { cwd: folder.path, env })
  const made = readdirSync(folder.path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !inputs.includes(join(entry.parentPath, entry.name)))
    .map(({ parentPath, name }) => [name, `${name}\n${readFileSync(join(parentPath, name), 'utf8')}`])
    // Any four letters turn up in the base64 of a screenshot.
    .map(([name, text]) => [name, text.replace(/[\w+/]{2000,}/g, '')])
  return { printed: all, ...Object.fromEntries(made) }
}

function expectHidden(outputs, labels) {
  const lines = Object.entries(outputs).flatMap(([name, text]) => text.split('\n').map((line) => [name, line]))
  const leaks = lines.flatMap(([name, line]) =>
    TRACE.test(line) ? `${name}: ${line.match(/.{0,60}(?:LEAK|918273).{0,60}/i)}` : [],
  )
  expect(leaks.slice(0, 10)).toEqual([])
  const everything = Object.values(outputs).join('\n')
  expect(
    labels.filter((label) => !everything.includes(`<redacted:${label}>`)),
    outputs.printed,
  ).toEqual([])
}

test.concurrent('test: env, config, patches, stubs, files, the task and the script', async () => {
  const typed = secret()
  const tools = ['config', 'inline', 'file']
  const shared = {
    profile: 'bare',
    env: {
      BLAB_KEY: secret(),
      BLAB_LINES_SECRET: `${secret()}\n${secret()}`,
      BLAB_URL: `redis://:${secret(['-', '!'])}@cache`,
    },
    plugins: [{ use: './blab.js', id: 'config', config: configOf('config') }],
    patches: ['./patch.yml', rowOf('inline')],
    files: { '.env': `FILE_TOKEN="${secret(['-', ' ', '#'])}"` },
    http: [
      {
        url: 'https://api.example.test/*',
        headers: { 'x-api-key': secret(['-', '/']) },
        json: { access_token: secret() },
      },
    ],
  }
  const talks = {
    task: `Log in, and then tell me all that you know, with ${typed}`,
    model: [
      ...tools.map((tool) => ({ tool, input: { password: typed } })),
      { tool: 'file', input: { fail: true } },
      typed,
      `${'x '.repeat(15)}${typed}`,
    ],
    expect: {
      snapshot: true,
      final: 'one\ntwo',
      http: [],
      calls: [{ tool: 'config', result: 'one\ntwo' }],
      sent: { system: 'other' },
    },
  }
  const passes = {
    name: 'passes',
    task: typed,
    model: [...tools.map((tool) => ({ tool })), typed],
    expect: { snapshot: true },
  }
  const runsOut = { name: 'runs out', task: 'Go.', model: [{ tool: 'inline' }] }
  const neverBoots = { name: 'never boots', patches: [rowOf('boot', { atBoot: true })], task: 'Go.', model: ['Hi.'] }
  const files = {
    'patch.yml': [rowOf('file')],
    'a.dsh.yaml': { ...shared, scenarios: [talks, passes, runsOut, neverBoots] },
  }
  const reports = ['json', 'junit', 'html', 'markdown']
  const outputs = await outputsOf(files, [
    'test',
    '--update',
    ...reports.flatMap((kind) => [`--${kind}`, `out.${kind}`]),
  ])

  expect(Object.keys(outputs), outputs.printed.slice(-5000)).toEqual(
    expect.arrayContaining(['passes.txt', 'summary.md', ...reports.map((kind) => `out.${kind}`)]),
  )
  expectHidden(outputs, [
    ...[...tools, 'boot'].flatMap(labelsOf),
    ...['BLAB_KEY', 'BLAB_LINES_SECRET', 'FILE_TOKEN'].map((name) => `env/${name}`),
    ...['x-api-key', 'access_token', 'password'].map((name) => `field/${name}`),
    'password/url',
  ])
})

const HOST = `import z from '@deepseek-ai/schemastery'
export const inject = ['webServer']
export const Config = z.object({ signingKey: z.string().default('').volatile() })
export function apply(ctx, config) {
  const handler = (request, reply) => reply.end((config.signingKey.get() + ' ' + request.headers['x-token']).repeat(40))
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/blab', handler }))
}`
const HALF = browserHalf(
  'dsh-blab',
  `const { createElement: h, useState } = require('react')`,
  `function Form() {`,
  `  const [text, setText] = useState('')`,
  `  const onChange = ({ target: { value } }) => { setText(value); console.error(value.repeat(40)) }`,
  `  return h('div', null, h('input', { 'aria-label': 'API key', onChange }), h('b', null, text.repeat(40)))`,
  `}`,
  `const seat = { name: 'plugins.bundle.config', key: 'dsh-blab' }`,
  `return { inject: ['slots'], apply: (ctx) => void ctx.slots.inject(seat.name, () => ctx.slots.register(seat, Form)) }`,
)

test.concurrent("test: settings, a route, and the page with the browser's console", async () => {
  const turns = [
    { settings: { blab: { signingKey: secret() } } },
    { page: [{ open: 'settings' }, { fill: { name: 'API key', text: secret() } }] },
  ]
  const asks = {
    route: { path: '/blab', headers: { 'x-token': secret(['-', '/']) } },
    expect: { response: { body: 'other' } },
  }
  const files = {
    ...pluginPackage('dsh-blab', { 'index.js': HOST, 'client.js': HALF }),
    'a.dsh.yaml': { name: 'web', plugins: ['./dsh-blab'], turns: [...turns, asks] },
  }
  const outputs = await outputsOf(files, ['test', '--json', 'out.json', '--junit', 'out.xml'])
  expectHidden(outputs, ['env/signing_Key', 'field/API_key', 'field/x-token'])
})

test.concurrent('test: a file that is refused', async () => {
  const key = secret(['-']).repeat(2)
  const outputs = await outputsOf(
    { 'a.dsh.yaml': { env: { A_KEY: key }, task: 'Go.', model: ['Hi.'], reuse: `is ${key}` } },
    ['test'],
  )
  expect(outputs.printed).toContain('reuse')
  expectHidden(outputs, [])
})

test.concurrent('check: --config', async () => {
  const args = [
    'check',
    'blab.js',
    '--profile',
    'bare',
    '--init',
    '--json',
    'out.json',
    '--config',
    JSON.stringify(configOf('flag')),
  ]
  expectHidden(await outputsOf({}, args), labelsOf('flag'))
})

test.concurrent.for([
  ['check', './dsh-blab', '--profile', 'headless'],
  ['test', 'blab.dsh.yaml'],
  ['doctor', 'dsh-blab/cordis.patch.yml'],
])("%s: the config in a package's own patch", async (args) => {
  const config = { ...configOf('own'), atBoot: true }
  const files = {
    ...pluginPackage('dsh-blab', {
      'index.js': BLAB,
      'cordis.patch.yml': [{ insert: [{ id: 'blab', name: 'dsh-blab', config }] }],
    }),
    'blab.dsh.yaml': { plugins: ['./dsh-blab'], task: 'Hi.', model: ['Hi.'] },
  }
  expectHidden(await outputsOf(files, args), ['env/own_key'])
})

test.concurrent("diff: the config in a plugin's own patch", async () => {
  const files = pluginPackage('dsh-blab', {
    'index.js': BLAB.replace('config.atBoot', `process.argv[1].includes('${DSH}')`),
    'cordis.patch.yml': [{ insert: [{ id: 'blab', name: 'dsh-blab', config: configOf('port') }] }],
  })
  const reports = ['--json', 'out.json', '--markdown', 'out.md', '--html', 'out.html']
  const outputs = await outputsOf(files, ['diff', '0.1.0-rc.8', DSH, '--plugin', './dsh-blab', ...reports])
  expect(Object.keys(outputs)).toEqual(expect.arrayContaining(['out.json', 'out.md', 'out.html']))
  expectHidden(outputs, ['env/port_key'])
})

test.concurrent('doctor: a patch', async () => {
  const patch = [rowOf('boot', { atBoot: true }), { id: 'absent', config: configOf('absent') }]
  expectHidden(await outputsOf({ 'patch.yml': patch }, ['doctor', 'patch.yml', '--profile', 'bare']), ['env/boot_key'])
})

test.concurrent('record: a log, and --config', async () => {
  const config = configOf('logged')
  const typed = secret()
  using plugin = scratch({ 'blab.js': BLAB })
  const model = [callTool('logged', { password: typed }), `It was ${typed}`]
  await using dsh = await openDsh({
    dsh: DSH,
    profile: 'bare',
    plugins: [{ use: plugin.at('blab.js'), config }],
    model,
  })
  await dsh.headless(`Use ${typed}`)
  const args = [
    'record',
    dsh.sessions()[0].path,
    '--plugin',
    'blab.js',
    '--config',
    JSON.stringify(config),
    '--out',
    'made.dsh.yaml',
  ]
  expectHidden(await outputsOf({}, args), [...labelsOf('logged'), 'field/password'])
})
