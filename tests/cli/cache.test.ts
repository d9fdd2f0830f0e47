import { chmodSync, readdirSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { BIN, dshKit, ownCache, scratch } from '../support/cli.ts'
import { dshFiles } from '../support/package-index.ts'
import { canMount, onSmallDisk } from '../support/small-disk.ts'

test("it shows what the kit installed, and clears that and nothing of the user's", async () => {
  using cache = scratch({ 'runtimes/0.1.0/file': Buffer.alloc(2 ** 21), 'notes.txt': 'mine' })
  const env = { DSH_KIT_CACHE: cache.path }
  const { stdout } = await dshKit(['cache'], { env })
  expect(stdout.split('\n')[0]).toBe(cache.path)
  expect(stdout).toMatch(/2 MiB {2}runtimes\/0\.1\.0/)
  expect((await dshKit(['cache', 'clear'], { env })).exitCode).toBe(0)
  expect(readdirSync(cache.path)).toEqual(['notes.txt'])
})

test('a runtime that an earlier kit left private is opened to other users', async () => {
  using cache = scratch()
  for (const [name, content] of Object.entries(dshFiles('9.0.0'))) cache.write(`runtimes/9.0.0/${name}`, content)
  chmodSync(cache.at('runtimes/9.0.0'), 0o700)
  const { stdout } = await dshKit(['cache', 'install', '9.0.0'], { env: ownCache(cache.path) })
  expect(statSync(stdout).mode & 0o777).toBe(0o755)
})

test('a cache that cannot be written exits 3 with the cure', async () => {
  using folder = scratch({ file: '' })
  const run = await dshKit(['verify', 'headless'], { env: { DSH_KIT_CACHE: folder.at('file', 'cache') } })
  expect([run.exitCode, run.stderr]).toEqual([
    3,
    expect.stringMatching(/^dsh-kit: cannot write to the cache .* set DSH_KIT_CACHE/),
  ])
})

test.skipIf(!canMount)('a full cache is refused before the install starts', async () => {
  using cache = scratch()
  const command = [process.execPath, BIN, 'cache', 'install']
  const run = await onSmallDisk(cache.path, '8m', '"$@"', command, { env: { DSH_KIT_CACHE: cache.path } })
  expect([run.exitCode, run.stderr]).toEqual([
    3,
    expect.stringMatching(
      /^dsh-kit: cannot write to the cache .*: a runtime needs 320 MiB, and [\d.]+ MiB are free\. Free some space[^\n]*$/,
    ),
  ])
})
