import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { scratch } from '../support/cli.ts'

const BIN = fileURLToPath(new URL('../../bin/dsh-kit.js', import.meta.url))

test(
  'coverage tells what a scene ran from what it did not, though its DSH is killed',
  { timeout: 120_000 },
  async () => {
    using folder = scratch({})
    const file = folder.at('coverage.json')
    const args = ['verify', 'files/write', 'files/edit-is-literal', '--dsh', '0.2.1-rc.2', '--coverage-json', file]
    const { stdout } = await execa(process.execPath, [BIN, ...args])
    expect(stdout).toMatch(/^Coverage of DSH 0\.2\.1-rc\.2: \d+ of \d+ functions ran/m)

    const [{ packages, neverLoaded }] = JSON.parse(readFileSync(file, 'utf8')).coverage
    const names = packages.find(({ name }) => name === '@deepseek-ai/dsh-fs-local').neverRun.map(({ name }) => name)
    // A function and a method of each kind.
    const asked = ['writeFileAtomic', 'editText', 'listDirectory', 'listDir']
    expect(asked.filter((name) => names.includes(name))).toEqual(['listDirectory', 'listDir'])
    expect(neverLoaded).toContain('@deepseek-ai/dsh-tool-bash')
    expect(neverLoaded).not.toContain('@deepseek-ai/dsh-tool-fs')
  },
)
