import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { execa } from 'execa'
import { publint } from 'publint'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { link } from '../../kit/process/links.ts'
import { runtimesFolder } from '../../kit/runtimes/cache.ts'
import { cacheDir } from '../../launcher/cache-dir.js'
import { CHECKOUT, scratch } from '../support/cli.ts'
import { startIndex } from '../support/package-index.ts'

const PLUGIN = `import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export function apply(ctx: any) {
  ctx.tools.register(defineTool({
    name: 'ping', description: 'Ping.', parameters: {},
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async () => (await fetch('https://api.test/ping')).text(),
  }))
}`
const SCENARIO = `plugins: [./ping.ts]
http: [{ url: 'https://api.test/ping', body: pong }]
task: Ping.
model: [{ tool: ping }, Done.]
expect: { calls: [{ tool: ping, result: pong }] }`
const USES_EVERY_EXPORT = `import { defineContract, openDsh, type Run } from 'dsh-kit'
import { say, startMock } from 'dsh-kit/mock-llm'
import { mockHandlers } from 'dsh-kit/msw'
import { fixtures, matchers } from 'dsh-kit/vitest'
// @ts-expect-error A run has no such field.
export type Wrong = Run['nothing']
const mock = await startMock({ script: [say('Hi.')] })
console.log([defineContract, openDsh, mockHandlers, fixtures, matchers, mock.baseURL].map((value) => typeof value).join())
await mock.close()
`

const source = scratch()
let tarball

beforeAll(async () => {
  // A copy, since packing rebuilds dist/ under the other tests' feet.
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: CHECKOUT,
  })
  const files = stdout.split('\0').filter((file) => file && existsSync(join(CHECKOUT, file)))
  for (const file of files) cpSync(join(CHECKOUT, file), source.at(file))
  const inSource = execa({ cwd: source.path })
  await inSource`git init --quiet`
  await inSource`git add .`
  await inSource`git -c user.name=test -c user.email=test@example.test commit --quiet -m copy`
  symlinkSync(join(CHECKOUT, 'node_modules'), source.at('node_modules'))
  tarball = source.at((await inSource`npm pack --silent`).stdout.split('\n').at(-1))
})
afterAll(() => source[Symbol.dispose]())

/** Packages of their own, which `learn` copies out. publint takes their `exports` for the kit's, and has no way to skip them. */
const COURSE_PLUGINS = [
  'lessons/14-commands/tides',
  'lessons/15-web-page/buoy',
  'lessons/17-shipping/step-count',
  'lessons/18-porting/recap',
  'solutions/17-shipping/step-count',
  'solutions/18-porting/recap',
]

test('publint and are-the-types-wrong find nothing in the kit itself', async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer }, strict: true })
  expect(messages.map(({ code, args }) => `${code} ${args.field} ${args.filePath}`).toSorted()).toEqual(
    COURSE_PLUGINS.map((folder) => `NESTED_PACKAGE_JSON_FIELD_IGNORED exports ./${folder}/package.json`),
  )
  const tool = execa({ cwd: source.path, reject: false, all: true })
  expect(await tool`attw --profile esm-only ${tarball}`).toMatchObject({ exitCode: 0 })
})

async function nodeFolder(major) {
  if (process.versions.node.startsWith(`${major}.`)) return dirname(process.execPath)
  const prefix = join(cacheDir(), 'tools', `node-${major}`)
  if (!existsSync(join(prefix, 'bin', 'npm'))) {
    await execa`micromamba create --yes --quiet --prefix ${prefix} --override-channels -c conda-forge nodejs=${major}`
  }
  return join(prefix, 'bin')
}

const stateOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`)

test.for([
  [20, 'git URL'],
  [24, 'tarball'],
])('on Node %i, installed from the %s, every command and export works', async ([major, from]) => {
  using folder = scratch({
    'plain/package.json': { private: true, type: 'module' },
    'plain/ping.ts': PLUGIN,
    'plain/ping.dsh.yaml': SCENARIO,
    'plain/exports.ts': USES_EVERY_EXPORT,
    'plain/model.yaml': 'replies: [Hi.]',
  })
  const project = folder.at('my #项目')
  const PATH = [
    await nodeFolder(major),
    ...process.env.PATH.split(delimiter).filter((entry) => !entry.startsWith(CHECKOUT)),
  ]
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:npm_|VITEST|NODE_(?:ENV|PATH))/.test(name))
  // The cache has no Node, and this mirror has none either. Installing a runtime is install.test.ts's part.
  using mirror = await startIndex()
  link(runtimesFolder(), folder.at('cache/runtimes'))
  const own = { PATH: PATH.join(delimiter), DSH_KIT_CACHE: folder.at('cache'), NODEJS_ORG_MIRROR: mirror.url }
  const env = { ...Object.fromEntries(inherited), ...own }
  const run = execa({ cwd: project, env, extendEnv: false, stdin: 'ignore', all: true, timeout: 600_000 })

  await run({
    cwd: folder.at('plain'),
  })`npm install --no-audit --no-fund ${from === 'tarball' ? tarball : `git+file://${source.path}`}`
  // npm itself cannot install a local package into a folder with "#" in its name.
  renameSync(folder.at('plain'), project)
  const installed = join(project, 'node_modules', 'dsh-kit')
  const before = stateOf(installed)

  const listed = await run`npx dsh-kit verify --list --json -`
  // A contract of each area, since any driver could depend on a source file or a plain path.
  const areas = Map.groupBy(JSON.parse(listed.stdout).contracts, ({ id }) => id.split('/')[0])
  const filters = major === 24 ? [...areas.values()].map(([{ id }]) => id) : ['json-stream/framing', 'sdk/patch-file']
  await run`npx dsh-kit verify ${filters}`
  expect(listed.stderr.includes('too old for DSH')).toBe(major === 20)
  expect((await run`npx dsh-kit test`).stdout).toContain('1 passed')
  expect((await run`npx dsh-kit check ping.ts`).stdout).toContain('ping')
  await run`npx dsh-kit learn init course`
  cpSync(join(installed, 'solutions', '03-services'), join(project, 'course', '03-services'), { recursive: true })
  await run({ cwd: join(project, 'course') })`${join(project, 'node_modules/.bin/dsh-kit')} learn check 03`

  const mock = run({ reject: false })`node_modules/.bin/dsh-kit mock model.yaml`
  const { value: ready } = await mock.iterable({ from: 'stdout' }).next()
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hello.' }] })
  const answer = await fetch(`${JSON.parse(ready).baseURL}/chat/completions`, { method: 'POST', body })
  expect((await answer.json()).choices[0].message.content).toBe('Hi.')
  mock.kill()
  await mock

  const types = ['--typeRoots', join(CHECKOUT, 'node_modules', '@types'), '--types', 'node']
  await run`${join(CHECKOUT, 'node_modules/.bin/tsc')} exports.ts --strict --skipLibCheck --module nodenext --target esnext ${types}`
  expect((await run`node exports.js`).stdout).toBe('function,function,function,object,object,string')
  expect(stateOf(installed)).toEqual(before)
})
