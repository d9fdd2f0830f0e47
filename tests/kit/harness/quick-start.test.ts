import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { openDsh } from 'dsh-kit'
import { execa } from 'execa'
import { afterEach, expect, test, vi } from 'vitest'
import { preloadEnvironment, quickened } from '../../../kit/harness/node-options.ts'
import { quickStart } from '../../../kit/process/quick-start.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'
import { copyOfRuntime } from '../../support/broken-runtime.ts'
import { CHECKOUT, scratch } from '../../support/cli.ts'

const LOOK = `
import { once } from 'node:events'
import { getHeapSpaceStatistics } from 'node:v8'
import { Worker } from 'node:worker_threads'
export async function apply() {
  const source = 'require("net"); require("worker_threads").parentPort.postMessage(typeof console.Console)'
  const [inWorker] = await once(new Worker(source, { eval: true, env: {} }), 'message')
  const greedy = 'const kept = []; for (;;) kept.push(new Array(1e4).fill(1.5))'
  const limited = new Worker(greedy, { eval: true, resourceLimits: { maxOldGenerationSizeMb: 64 } })
  const [{ code }] = await once(limited, 'error')
  const young = getHeapSpaceStatistics().find((space) => space.space_name === 'new_space')
  const isRoomy = young.space_used_size + young.space_available_size > 24 * 2 ** 20
  console.error('SAW', JSON.stringify({ flags: process.execArgv, here: typeof console.Console, inWorker, code, isRoomy }))
}`

afterEach(() => vi.unstubAllEnvs())

test('a plugin finds Node as plain DSH would have it, and a launch with Node options of its own still boots', async () => {
  using folder = scratch({ 'look.mjs': LOOK })
  await using dsh = await openDsh({ dsh: '0.2.1-rc.2', profile: 'bare', plugins: [folder.at('look.mjs')] })
  const seenWith = async (env) => {
    dsh.model.script(['Hi.'])
    return JSON.parse(/^SAW (.*)/m.exec((await dsh.headless('Hi.', { env })).stderr)[1])
  }
  const plain = { flags: [], here: 'function', inWorker: 'function', code: 'ERR_WORKER_OUT_OF_MEMORY' }
  expect(await seenWith({})).toEqual({ ...plain, isRoomy: true })
  expect(await seenWith({ NODE_OPTIONS: '--max-semi-space-size=2' })).toEqual({ ...plain, isRoomy: false })
})

test('a boot that is killed still fills the compile cache, and the next compiles nothing', async () => {
  using cache = scratch()
  await using dsh = await openDsh({ dsh: '0.2.1-rc.2', profile: 'bare' })
  vi.stubEnv('DSH_KIT_CACHE', cache.path)
  const storedByABoot = async () => {
    await (await dsh.warm()).process.kill()
    const files = readdirSync(cache.at('compiled'), { recursive: true }).toSorted()
    return files.map((name) => [name, statSync(cache.at('compiled', name)).mtimeMs])
  }
  const first = await storedByABoot()
  expect(first.length).toBeGreaterThan(50)
  expect(await storedByABoot()).toEqual(first)
})

test("a locked runtime's imports are found as they were stored, and those of a copy are looked for anew", async () => {
  using cache = scratch()
  using copy = await copyOfRuntime('0.2.1-rc.2')
  const [locked, copied] = await Promise.all(['0.2.1-rc.2', copy.path].map((dsh) => resolveRuntime(dsh)))
  const storeOf = (runtime) => {
    const plan = { command: process.execPath, args: [runtime.bin], env: preloadEnvironment() }
    return quickened(plan, runtime).env.DSH_KIT_IMPORTS
  }
  expect([storeOf(locked), storeOf(copied)]).toEqual([expect.stringMatching(/\.json$/), undefined])

  const file = cache.write('imports.json', '{ "cut off')
  cache.write('root/main.mjs', "console.log((await import('./a.mjs')).default, (await import('../out.mjs')).default)")
  for (const name of ['root/a', 'root/b', 'out']) cache.write(`${name}.mjs`, `export default '${name}'`)
  const hook = join(CHECKOUT, 'kit/in-dsh/known-imports.ts')
  const [module, ...args] = [hook, file, cache.at('root/')].map((text) => JSON.stringify(text))
  const script = `(await import(${module})).rememberImports(${args}); await import('./root/main.mjs'); setTimeout(() => {}, 5)`
  const printed = async () =>
    (await execa(process.execPath, ['--input-type=module', '-e', script], { cwd: cache.path })).stdout
  expect(await printed()).toBe('root/a out')
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ 'main.mjs ./a.mjs': ['a.mjs', 'module'] })
  cache.write('imports.json', { 'main.mjs ./a.mjs': ['b.mjs', 'module'] })
  expect(await printed()).toBe('root/b out')
})

test('the snapshot is made once, and a cache that cannot be written gives no flags', async () => {
  using cache = scratch({ file: '' })
  vi.stubEnv('DSH_KIT_CACHE', cache.path)
  const { flags, compileCache } = quickStart()
  const madeAt = () => statSync(join(compileCache, 'snapshot')).mtimeMs
  const before = madeAt()
  expect([dirname(compileCache), readdirSync(compileCache)]).toEqual([cache.at('compiled'), ['snapshot']])
  expect((await execa(process.execPath, [...flags, '-p', '6 * 7'])).stdout).toBe('42')
  expect([quickStart().flags, madeAt()]).toEqual([flags, before])

  vi.stubEnv('DSH_KIT_CACHE', cache.at('file'))
  expect(quickStart()).toBeUndefined()
})
