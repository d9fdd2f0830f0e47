import { once } from 'node:events'
import { chmodSync, readdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { until } from 'dsh-kit'
import { execa } from 'execa'
import { afterEach, expect, test, vi } from 'vitest'
import { startBrowser } from '../../../kit/harness/page/browser.ts'
import { findBrowser } from '../../../kit/process/find-browser.ts'
import { findProgram } from '../../../kit/process/system.ts'
import { CHECKOUT, scratch } from '../../support/cli.ts'
import { processesMentioning } from '../../support/processes.ts'

afterEach(() => vi.unstubAllEnvs())

test('the browser is the one that is named, else one on the PATH', () => {
  using folder = scratch({ 'bin/google-chrome': '', mine: '', text: '' })
  for (const file of ['bin/google-chrome', 'mine']) chmodSync(folder.at(file), 0o755)
  const PATH = folder.at('bin')
  expect(findBrowser({ PATH })).toBe(folder.at('bin/google-chrome'))
  expect(findBrowser({ PATH, DSH_KIT_BROWSER: folder.at('mine') })).toBe(folder.at('mine'))
  expect(findBrowser({ PATH, DSH_KIT_BROWSER: 'none' })).toBeUndefined()
  expect(() => findBrowser({ PATH, DSH_KIT_BROWSER: folder.at('text') })).toThrow(/DSH_KIT_BROWSER: .* is no program/)
})

// The other tests get whichever is found first.
test.for(['chromium', 'chromium-headless-shell'])(
  '%s reaches 127.0.0.1, and no other address or name',
  async (name, { skip }) => {
    skip(!findProgram(name), `${name} is not installed`)
    vi.stubEnv('DSH_KIT_BROWSER', name)
    async function serve(host) {
      const server = createServer((_request, reply) => reply.setHeader('connection', 'close').end('here'))
      await once(server.listen(0, host), 'listening')
      return server
    }
    await using near = await serve('127.0.0.1')
    await using other = await serve('127.0.0.2')
    const { context, close } = await startBrowser(60_000)
    const visit = async (host, server) => (await context.newPage()).goto(`http://${host}:${server.address().port}/`)
    try {
      expect((await visit('127.0.0.1', near)).status()).toBe(200)
      await expect(visit('localhost', near)).rejects.toThrow(/ERR_NAME_NOT_RESOLVED/)
      await expect(visit('127.0.0.2', other)).rejects.toThrow(/ERR_NAME_NOT_RESOLVED/)
    } finally {
      await close()
    }
  },
)

test.each(['SIGINT', 'SIGKILL'])('neither it nor its files outlive a kit that gets %s', async (signal) => {
  using folder = scratch()
  const script = `import { startBrowser } from ${JSON.stringify(join(CHECKOUT, 'kit/harness/page/browser.ts'))}
    await startBrowser(60_000); console.log('up'); setInterval(() => {}, 1000)`
  const kit = execa(process.execPath, ['--input-type=module', '-e', script], {
    env: { TMPDIR: folder.path },
    reject: false,
  })
  await Promise.race([once(kit.stdout, 'data'), kit])
  expect(processesMentioning(folder.path).join()).toContain('--user-data-dir')
  kit.kill(signal)
  await kit
  await until('the clean-up', () => processesMentioning(folder.path).length + readdirSync(folder.path).length === 0)
})
