import { expect, test } from 'vitest'
import { LOCKED } from '../../kit/runtimes/locks.ts'
import { dshKit } from '../support/cli.ts'

const TIMEOUT = 2_400_000

test.for(LOCKED)('on DSH %s every contract notices its sabotage', { timeout: TIMEOUT }, async (version) => {
  const run = await dshKit(['verify', '--dsh', version, '--controls', '--json', '-'], { timeout: TIMEOUT })
  expect(run.exitCode, run.stderr).toBe(0)
  const passed = JSON.parse(run.stdout).results.filter(({ status }) => status === 'pass')
  expect(passed.length).toBeGreaterThanOrEqual(800)
  expect(passed.filter(({ control }) => control !== 'caught').map(({ id }) => id)).toEqual([])
})
