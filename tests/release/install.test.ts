import { existsSync, readdirSync, statSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { until } from 'dsh-kit'
import { execa } from 'execa'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { dshKit, scratch } from '../support/cli.ts'
import { processesMentioning } from '../support/processes.ts'

const NEWEST = '0.2.1-rc.2'
const CONTRACT = 'headless/completed-turn'
const runtimesIn = (cache) => (existsSync(cache.at('runtimes')) ? readdirSync(cache.at('runtimes')) : [])

/** Settings that people keep in their .npmrc. */
const NPM_HABITS = {
  npm_config_package_lock: 'false',
  npm_config_save: 'false',
  npm_config_omit: 'optional',
  npm_config_ignore_scripts: 'true',
  npm_config_install_strategy: 'nested',
}

/** Settings for a registry and an index on loopback that nothing answers, with none of its packages cached. */
async function noRegistry(folder) {
  const server = createServer()
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const { port } = server.address()
  server.close()
  const url = `http://127.0.0.1:${port}/`
  return { npm_config_registry: url, npm_config_cache: folder.at('npm'), PIP_INDEX_URL: url, PIP_FIND_LINKS: '' }
}

test('after installs killed at random points, two kits share the cache at once, and then need no registry', async () => {
  using cache = scratch()
  const env = { DSH_KIT_CACHE: cache.path, ...NPM_HABITS }
  for (const delayMs of await fc.sample(fc.integer({ min: 0, max: 5000 }), { seed: 8, numRuns: 2 })) {
    const kit = dshKit(['cache', 'install', NEWEST], { env })
    await until('the install to start', () => runtimesIn(cache).some((name) => name.startsWith('.partial')))
    await pause(delayMs)
    kit.kill('SIGKILL')
    await kit
    await until(
      'the clean-up',
      () => processesMentioning(cache.path).length === 0 && runtimesIn(cache).every((name) => name.endsWith('.lock')),
    )
  }

  const both = await Promise.all([dshKit(['verify', CONTRACT], { env }), dshKit(['verify', CONTRACT], { env })])
  expect(both.map(({ exitCode, all }) => exitCode || all.includes('1 passed'))).toEqual([true, true])
  expect(both.filter(({ stderr }) => stderr.includes('installing DSH'))).toHaveLength(1)
  expect(runtimesIn(cache)).toEqual([expect.stringMatching(/^locked-/)])

  const offline = await dshKit(['verify', CONTRACT], { env: { ...env, ...(await noRegistry(cache)) } })
  expect(offline.exitCode, offline.all).toBe(0)
})

test('with no registry, an install exits 3 with the cause and leaves the cache clean', async () => {
  using cache = scratch()
  const env = { DSH_KIT_CACHE: cache.path, ...(await noRegistry(cache)) }
  const run = await dshKit(['verify', CONTRACT, '--dsh', '0.1.0-rc.8'], { env })
  expect(run.stderr).toMatch(/could not install @deepseek-ai\/dsh@0\.1\.0-rc\.8[^]*ECONNREFUSED/)
  expect([run.exitCode, runtimesIn(cache)]).toEqual([3, []])
})

test('a version that does not exist exits 3, names the package and leaves the cache clean', async () => {
  using cache = scratch()
  const run = await dshKit(['verify', '--dsh', '0.0.0-never'], { env: { DSH_KIT_CACHE: cache.path } })
  expect(run.stderr).toContain('cannot install @deepseek-ai/dsh@0.0.0-never')
  expect([run.exitCode, runtimesIn(cache)]).toEqual([3, []])
})

test('--dsh npm:VERSION installs as of its day, with add-ons, and reports what arrived', async () => {
  using cache = scratch()
  const args = ['verify', CONTRACT, 'sdk/run-result', '--dsh', 'npm:0.1.0-rc.8', '--json', '-']
  const run = await dshKit(args, { env: { DSH_KIT_CACHE: cache.path, ...NPM_HABITS } })
  expect(run.exitCode, run.stderr).toBe(0)
  expect(JSON.parse(run.stdout)).toMatchObject({
    runtime: { version: '0.1.0-rc.8', addOns: { '@deepseek-ai/dsh-sdk-client': expect.any(String) } },
    results: [{ status: 'pass' }, { status: 'pass', via: 'add-on' }],
  })
  const offline = await dshKit(args, { env: { DSH_KIT_CACHE: cache.path, ...(await noRegistry(cache)) } })
  expect(offline.exitCode, offline.stderr).toBe(0)
})

test("a wheel, its executable and a Python environment's dsh each run, and none is modified", async () => {
  using folder = scratch()
  const inFolder = execa({ cwd: folder.path })
  await inFolder`python3 -m pip download --quiet --no-deps deepseek-harness-runtime-bin==0.1.5rc1`
  const [wheel] = readdirSync(folder.path)
  await inFolder`python3 -m venv --without-pip mine`
  await inFolder`python3 -m pip --python mine/bin/python install --quiet --no-deps --no-compile ${wheel}`
  const files = () => readdirSync(folder.at('mine'), { recursive: true }).map((name) => join('mine', name))
  const state = () => [wheel, ...files()].map((name) => `${name} ${statSync(folder.at(name)).mtimeMs}`)
  const before = state()

  const options = { cwd: folder.path, env: { DSH_KIT_CACHE: folder.at('cache') } }
  const install = async (form) => (await dshKit(['cache', 'install', form], { ...options, reject: true })).stdout
  const executable = files().find((name) => /runtime-(?:linux|macos)-\w+$/.test(name))
  const trees = [await install(executable), await install('mine/bin/dsh'), await install('mine')]
  expect(new Set(trees).size).toBe(1)
  for (const form of ['mine/bin/dsh', wheel]) {
    const run = await dshKit(['verify', CONTRACT, '--dsh', form, '--json', '-'], options)
    expect(JSON.parse(run.stdout)).toMatchObject({ runtime: { version: '0.1.5-rc.1' }, results: [{ status: 'pass' }] })
  }
  expect(state()).toEqual(before)
})
