import { existsSync, readdirSync } from 'node:fs'
import { callTool, fault, openDsh, sdkLaunch } from 'dsh-kit'
import { expect, test } from 'vitest'
import { scratch } from '../../support/cli.ts'
import { processesMentioning } from '../../support/processes.ts'

const SHOUT = `
import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export function apply(ctx, config: { mark: string }) {
  ctx.tools.register(defineTool({
    name: 'shout', description: 'Shout.', parameters: { text: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async ({ text }) => text.toUpperCase() + config.mark,
  }))
  ctx.on('tools/pre-execute', (call, next) => (call.arguments.text === 'ask' ? { kind: 'ask' } : next()))
}`
const [NEW, OLD] = ['0.2.1-rc.2', '0.1.0-rc.8']
const model = [callTool('shout', { text: 'hi' }), 'Done.']

const drivers = {
  headless: (dsh) => dsh.headless('Shout.'),
  'headless --json': (dsh) => dsh.headless('Shout.', { json: true }),
  sdk: async (dsh) => (await dsh.sdk()).run('Shout.'),
  warm: async (dsh) => (await dsh.warm()).run('Shout.'),
  web: async (dsh) => (await dsh.web({ profile: 'web' })).run('Shout.'),
}

const onEachLine = [NEW, OLD].flatMap((version) => Object.keys(drivers).map((name) => [name, version]))

test.concurrent.for(onEachLine)('%s gives the same Run on %s, and leaves nothing behind', async ([name, version]) => {
  using folder = scratch({ 'a #中/shout.ts': SHOUT })
  const plugins = [{ use: folder.at('a #中/shout.ts'), config: { mark: '!' } }]
  await using dsh = await openDsh({ dsh: version, profile: 'bare', wire: 'messages', plugins, model })
  const run = await drivers[name](dsh)
  expect(run).toMatchObject({
    final: 'Done.',
    end: { kind: 'completed' },
    calls: [{ tool: 'shout', input: { text: 'hi' }, result: 'HI!', error: false }],
    requests: [{ wire: 'messages', user: 'Shout.' }, { results: [{ text: 'HI!' }] }],
    standIn: name === 'headless --json' && version === OLD,
    adapter: version === OLD ? '@deepseek-ai/dsh-llm-pi-ai' : '@deepseek-ai/dsh-llm-deepseek-api-key',
  })
  expect(run.aids).toContainEqual({ specifier: '@deepseek-ai/dsh-tools', importer: folder.at('a #中/shout.ts') })
  await dsh.close()
  expect([existsSync(dsh.home.path), processesMentioning(dsh.home.path)]).toEqual([false, []])
})

test.concurrent('an import that comes before DSH has linked its packages does not hide them from DSH', async () => {
  using folder = scratch({ 'early.js': "import '@deepseek-ai/dsh-tools'" })
  await using dsh = await openDsh({ dsh: OLD, profile: 'bare', imports: [folder.at('early.js')], model: ['Done.'] })
  // As when a second DSH in this home has just begun to link them.
  dsh.home.write('profiles/node_modules/@deepseek-ai/.keep', '')
  const run = await dsh.headless('Go.')
  expect(run.final).toBe('Done.')
  expect(run.aids.map(({ importer }) => importer)).toEqual([folder.at('early.js')])
})

test.concurrent('a continued session gives only its new events, and a task may start with a dash', async () => {
  await using dsh = await openDsh({ profile: 'bare', model: ['One.', 'Two.'] })
  const first = await dsh.headless('--first')
  const second = await dsh.headless('- second', { sessionId: first.sessionId })
  expect([first.requests[0].user, second.requests[0].user, second.final]).toEqual(['--first', '- second', 'Two.'])
  expect(second.events.filter(({ type }) => type === 'turn/end')).toHaveLength(1)
  expect(dsh.sessions().map(({ header }) => header.id)).toEqual([first.sessionId])
})

test.concurrent('approvals are answered in order, and then fail closed', async () => {
  using folder = scratch({ 'shout.ts': SHOUT })
  const ask = callTool('shout', { text: 'ask' })
  const plugins = [{ use: folder.at('shout.ts'), config: { mark: '' } }]
  await using dsh = await openDsh({
    profile: 'bare',
    rows: ['approval'],
    plugins,
    approvals: ['allow', 'reject'],
    model: [ask, ask, ask, 'Done.'],
  })
  const { calls } = await dsh.headless('Ask.')
  expect(calls.map(({ result }) => result)).toEqual([
    'ASK',
    expect.stringContaining('rejected'),
    expect.stringContaining('no approval channel'),
  ])
})

test.concurrent('a relative row name works as an aid, and fails without aids as it does in plain DSH', async () => {
  using folder = scratch({ 'p.mjs': 'export function apply() {}', 'patch.yml': '- insert: [{ id: p, name: ./p.mjs }]' })
  await using dsh = await openDsh({ dsh: OLD, profile: 'bare', patches: [folder.at('patch.yml')], model: ['Hi.'] })
  expect(await dsh.headless('Hi.')).toMatchObject({ exit: 0, aids: [{ specifier: './p.mjs' }] })
  expect(await dsh.headless('Hi.', { aids: false })).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('Cannot find module'),
  })
})

test.concurrent.for([
  [NEW, 'chat'],
  [OLD, 'messages'],
])("sdkLaunch takes 0.2's profile and patches, and another wire, on %s", async ([version, wire]) => {
  const plugin =
    "export const inject = ['systemPrompt']\nexport const apply = (ctx, { text }) => void ctx.systemPrompt.section({ name: 'p', order: 9, text })"
  using folder = scratch({
    'p.mjs': plugin,
    'patch.yml': '- insert:\n  - id: p\n    name: ./p.mjs\n    config:\n      text: !!js process.env.WORD + "!"\n',
  })
  await using dsh = await openDsh({ dsh: version, model: ['Hi.'], env: { WORD: 'patched' } })
  const { env, cwd } = dsh.command('sdk')
  const options = {
    dshHome: dsh.home.path,
    dsh: version,
    profile: 'sdk-minimal',
    wire,
    patches: [folder.at('patch.yml')],
    cwd,
  }
  const { sdk, harnessOptions } = await sdkLaunch({ ...options, env: { ...env, NODE_OPTIONS: undefined } })
  await using harness = new sdk.DeepSeekHarness(harnessOptions)
  expect((await harness.run('Hi.')).finalResponse).toBe('Hi.')
  expect(dsh.model.requests).toMatchObject([{ wire, system: expect.stringContaining('patched!') }])
})

test.concurrent('sdkLaunch keeps what DSH leaves in the temporary folder inside the home', async () => {
  await using dsh = await openDsh({ dsh: OLD, model: ['Hi.'] })
  const env = { PATH: process.env.PATH, DEEPSEEK_BASE_URL: dsh.model.url, DEEPSEEK_API_KEY: 'keyless' }
  const { sdk, harnessOptions } = await sdkLaunch({ dsh: OLD, dshHome: dsh.home.path, cwd: dsh.workspace.path, env })
  await using harness = new sdk.DeepSeekHarness(harnessOptions)
  expect((await harness.run('Hi.')).finalResponse).toBe('Hi.')
  expect(readdirSync(dsh.home.at('tmp'))).toContainEqual(expect.stringMatching(/^dsh-spill-/))
})

test.concurrent.for(['chat', 'messages'])(
  'a rate limit with its retry-after is retried on the %s wire',
  async (wire) => {
    await using dsh = await openDsh({ profile: 'bare', wire, model: [fault('rate_limit'), 'Sunny.'] })
    expect(await dsh.headless('Weather?')).toMatchObject({ exit: 0, final: 'Sunny.' })
  },
)

test.concurrent('a bundle whose patch is a list, as 0.2 allows, has each of them applied', async () => {
  using folder = scratch({
    'package.json': { name: 'listed', type: 'module', dsh: { bundle: { patch: ['./a.yml', './b.yml'] } } },
    'index.js': SHOUT.replace(': { mark: string }', ''),
    'a.yml': '- insert: [{ id: shout, name: listed }]',
    'b.yml': '- { id: shout, config: { mark: "?" } }',
  })
  await using dsh = await openDsh({ profile: 'bare', plugins: [folder.path], model })
  expect((await dsh.headless('Shout.')).calls).toMatchObject([{ result: 'HI?' }])
})

test.concurrent('a second web run in a session makes no other session', async () => {
  await using dsh = await openDsh({ dsh: NEW, model: ['One.', 'Two.'] })
  const web = await dsh.web()
  await web.run('First.', { sessionId: 'desk' })
  expect((await web.run('Second.', { sessionId: 'desk' })).final).toBe('Two.')
  expect(await web.sessionIds()).toEqual(['desk'])
})

test.concurrent("a spawned program can have a variable unset, and the Python SDK is the runtime's version", async () => {
  await using dsh = await openDsh({ dsh: NEW })
  const { python } = await dsh.pythonSdk()
  const code = "import os, importlib.metadata as m; print(m.version('deepseek-harness-sdk'), 'DSH_HOME' in os.environ)"
  const printed = async (env) => (await dsh.spawn({ command: python, args: ['-c', code], env }).exited()).stdout.trim()
  expect([await printed({}), await printed({ DSH_HOME: undefined })]).toEqual(['0.2.1rc2 True', '0.2.1rc2 False'])
  await using old = await openDsh({ dsh: OLD })
  expect(await old.pythonSdk()).toBeUndefined()
})

test('bad options are refused with their cure', async () => {
  await expect(openDsh({ files: { '../out': '' } })).rejects.toThrow('"../out" lies outside')
  await using dsh = await openDsh()
  await expect(dsh.headless('x', { env: { DEEPSEEK_BASE_URL: 'http://a.invalid' } })).rejects.toThrow(
    'is set by the kit',
  )
  await expect(dsh.headless('x', { rows: ['tool-bsh'] })).rejects.toThrow('Did you mean "tool-bash"?')
  await expect(dsh.headless('x', { patches: ['none.yml'] })).rejects.toThrow('none.yml: no such patch file')
})

test('an ACP answer that DSH does not offer cancels the request, and the tool does not run', async () => {
  using folder = scratch({ 'shout.ts': SHOUT })
  await using dsh = await openDsh({
    profile: 'bare',
    rows: ['approval'],
    plugins: [{ use: folder.at('shout.ts'), config: { mark: '!' } }],
    model: [callTool('shout', { text: 'ask' }), 'Done.'],
  })
  const acp = await dsh.acp()
  acp.answer = 'allow_always'
  await acp.prompt(await acp.newSession(), 'Shout.')
  expect(dsh.model.requests.at(-1).results).toMatchObject([{ text: 'Error: approval for tool "shout" was cancelled' }])
})
