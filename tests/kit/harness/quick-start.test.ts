import { readdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { openDsh } from 'dsh-kit'
import { execa } from 'execa'
import { afterEach, expect, test, vi } from 'vitest'
import { quickStart } from '../../../kit/process/quick-start.ts'
import { scratch } from '../../support/cli.ts'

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
