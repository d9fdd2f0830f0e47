import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { runtimeAt } from '../../kit/runtimes/locate.ts'
import { cacheDir } from '../../launcher/cache-dir.js'
import { dshKit, scratch } from '../support/cli.ts'
import { startIndex } from '../support/package-index.ts'

test.for([10, 11, 12])('npm %i installs a dist-tag with its add-ons', async (major) => {
  const prefix = join(cacheDir(), 'tools', `npm-${major}`)
  const bin = join(prefix, 'node_modules', '.bin')
  if (!existsSync(bin)) await execa`npm install --no-audit --no-fund --prefix ${prefix} npm@${major}`
  using index = await startIndex()
  using folder = scratch()
  index.publish(
    { name: '@deepseek-ai/dsh', version: '9.0.0', peerDependencies: { '@deepseek-ai/peer': '1' } },
    { 'lib/bin.js': '' },
  )
  index.publish({ name: '@deepseek-ai/peer', version: '1.0.0' })
  index.publish({ name: '@deepseek-ai/dsh-acp', version: '9.0.0' })
  const agents = new Set()
  index.intercept = ({ headers }) => void agents.add(headers['user-agent'].split('.')[0])

  const run = await dshKit(
    ['cache', 'install', 'latest'],
    index.settings(folder, { PATH: bin + delimiter + process.env.PATH }),
  )
  expect(run.exitCode, run.all).toBe(0)
  expect([...agents]).toEqual([`npm/${major}`])
  const runtime = await runtimeAt(run.stdout)
  const versions = ['dsh', 'peer', 'dsh-acp'].map((name) => runtime.package(`@deepseek-ai/${name}`)?.manifest.version)
  expect(versions).toEqual(['9.0.0', '1.0.0', '9.0.0'])
})
