import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { until } from 'dsh-kit'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { quickStart } from '../kit/process/quick-start.ts'
import * as samples from './kit/report/samples.ts'
import { BIN, CHECKOUT, dshKit, scratch } from './support/cli.ts'
import { sha256, startIndex } from './support/package-index.ts'
import { processesMentioning } from './support/processes.ts'

/** The launcher alone takes this Node for version 20. tests/release/package.test.ts uses a real one. */
function onOldNode(args, env) {
  const pretend = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.20.0'})"
  return execa(process.execPath, ['--import', pretend, BIN, ...args], { env, reject: false, stdin: 'ignore' })
}

function cacheWithNode() {
  const cache = scratch()
  mkdirSync(cache.at('node/current/bin'), { recursive: true })
  symlinkSync(process.execPath, cache.at('node/current/bin/node'))
  return cache
}

/** A mirror of Node's releases that gives `archive` for any name. */
async function mirrorOf(archive) {
  const mirror = await startIndex()
  mirror.intercept = (_request, response) => archive && response.end(archive)
  return mirror
}

const settingsOf = (mirror, cache) => ({ DSH_KIT_CACHE: cache.path, PATH: cache.path, NODEJS_ORG_MIRROR: mirror.url })

test("with an old Node, the makers' build is asked for first, then a conda tool, and else the user", async () => {
  using mirror = await mirrorOf()
  using cache = scratch()
  const run = await onOldNode(['--version'], settingsOf(mirror, cache))
  expect([run.exitCode, run.stderr]).toEqual([
    3,
    expect.stringMatching(/Node 20.20.0 is too old[^]*status 404.*Install Node 24, or one of micromamba/),
  ])
  expect(mirror.requests).toEqual([expect.stringMatching(/^\/v24\.\d+\.\d+\/node-v24/)])

  const create = `/bin/mkdir -p "$5/bin" && /bin/ln -s '${process.execPath}' "$5/bin/node"`
  chmodSync(cache.write('conda', `#!/bin/sh\n[ "$1" = --version ] || { ${create}; }`), 0o755)
  expect(await onOldNode(['--version'], settingsOf(mirror, cache))).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("conda-forge's, with conda"),
  })
})

test('an archive is unpacked only if it has the locked hash', async () => {
  using build = scratch({ 'node-v24/bin/node': 'a program' })
  await execa({ cwd: build.path })`tar -czf node.tar.gz node-v24`
  const archive = readFileSync(build.at('node.tar.gz'))
  using mirror = await mirrorOf(archive)
  using cache = scratch()
  const run = await onOldNode(['--version'], settingsOf(mirror, cache))
  expect([run.exitCode, run.stderr, readdirSync(cache.at('node'))]).toEqual([
    3,
    expect.stringContaining('cut or altered'),
    [],
  ])

  const release = { version: '24.0.0', archives: { [`${process.platform}-${process.arch}.tar.gz`]: sha256(archive) } }
  const call = `installFromMakers(${JSON.stringify(cache.at('prefix'))}, ${JSON.stringify(release)})`
  const script = `import('./launcher/node-from-makers.js').then((makers) => makers.${call})`
  await execa(process.execPath, ['-e', script], { cwd: CHECKOUT, env: { NODEJS_ORG_MIRROR: mirror.url } })
  expect(readdirSync(cache.at('prefix'), { recursive: true })).toEqual(['bin', 'bin/node'])
})

test("with an old Node, the cache's runs the command and its exit code is passed on", async () => {
  using cache = cacheWithNode()
  expect(await onOldNode(['report', 'nothing'], { DSH_KIT_CACHE: cache.path })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('nothing: no such file'),
  })
})

test('killing the launcher ends the kit that it started', async () => {
  using cache = cacheWithNode()
  const launcher = onOldNode(['mock', '--sequence', 'success'], { DSH_KIT_CACHE: cache.path })
  await new Promise((resolve) => launcher.stdout.once('data', resolve))
  expect(processesMentioning(cache.path)).toHaveLength(2)
  launcher.kill('SIGKILL')
  await until('the kit to end', () => processesMentioning(cache.path).length === 0)
})

test('a command restarts from the snapshot under its own pid, unless Node has options of the user', async () => {
  const [snapshot] = quickStart().flags
  const commandLineWith = async (env) => {
    const kit = dshKit(['mock', '--sequence', 'success'], { env })
    await new Promise((resolve) => kit.stdout.once('data', resolve))
    const { stdout } = await execa`ps -ww -o args= -p ${kit.pid}`
    kit.kill()
    await kit
    return stdout
  }
  expect(await commandLineWith({})).toContain(snapshot)
  expect(await commandLineWith({ NODE_OPTIONS: '--max-semi-space-size=2' })).not.toContain(snapshot)
})

test('a file that is named by an open descriptor can be read', async () => {
  quickStart()
  using folder = scratch({ 'results.json': samples.run([samples.result('a/a')]) })
  const script = '"$0" "$1" report /dev/fd/3 3<results.json'
  const { stdout } = await execa('sh', ['-c', script, process.execPath, BIN], { cwd: folder.path })
  expect(stdout).toContain('1 passed')
})
