import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'
import { marked } from '../../kit/process/marks.ts'
import { installLocked } from '../../kit/runtimes/install-locked.ts'
import { CHECKOUT, scratch } from '../support/cli.ts'

const mutate = (...args) =>
  execa(process.execPath, [join(CHECKOUT, 'mutate/main.ts'), ...args], { reject: false, timeout: 600_000 })

test('two shards judge one sample, a third run only reports, and the runtime stays as it was', async () => {
  using folder = scratch()
  const original = join(
    await installLocked('0.2.1-rc.2'),
    'node_modules/@deepseek-ai/dsh-fs-observation-policy/lib/index.js',
  )
  const before = readFileSync(original, 'utf8')
  const args = ['files/stale-read', '--package', 'dsh-fs-observation-policy', '--count', '8', '--out', folder.path]

  const first = await mutate(...args, '--shard', '1/2')
  expect(first.stdout, first.stderr).toContain('4 of the 8 mutants have no verdict yet')
  const second = await mutate(...args, '--shard', '2/2')
  expect(second.stdout).toMatch(/^Caught: [1-8] of [1-8] /m)
  expect(second.stdout).not.toContain('no verdict')
  const third = await mutate(...args)
  expect(third.stdout).toBe(second.stdout)
  expect(third.stderr).not.toContain('mutants open')

  const [list] = globSync(folder.at('*/seed-1.tsv'))
  expect(readFileSync(list, 'utf8')).toMatch(/^caught\t.*\tfiles\/stale-read\t$/m)
  expect(readFileSync(list, 'utf8')).toMatch(/^(?:survived|not reached)\t/m)
  expect(readFileSync(original, 'utf8')).toBe(before)

  const misspelt = await mutate('files/stale-read', '--package', 'dsh-tool-fss', '--out', folder.path)
  expect([misspelt.exitCode, misspelt.stderr]).toEqual([2, expect.stringContaining('Did you mean "dsh-tool-fs"?')])
})

test('a mutant can end its own child, and no other process', async () => {
  const bystander = execa('sleep', ['60'], { reject: false })
  onTestFinished(() => void bystander.kill())
  const program = `
    import { spawn } from 'node:child_process'
    import ${JSON.stringify(join(CHECKOUT, 'mutate/own-signals.ts'))}
    const child = spawn('sleep', ['60']).on('exit', (_code, signal) => console.log(signal))
    try { process.kill(${bystander.pid}) } catch ({ code }) { console.log(code) }
    process.kill(child.pid)`
  const env = { KIT_OWNER: '/root-of-run/folder/process' }
  const { command, args } = marked({
    command: process.execPath,
    args: ['--input-type=module', '-e', program],
    cwd: '.',
    env,
  })
  expect((await execa(command, args, { timeout: 30_000 })).stdout).toBe('EPERM\nSIGTERM')
  expect(process.kill(bystander.pid, 0)).toBe(true)
})
