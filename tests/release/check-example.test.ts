import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { parse } from 'yaml'
import { checkIn } from '../kit/check/plugins.ts'
import { CHECKOUT, dshKit, scratch } from '../support/cli.ts'

const folder = scratch()
beforeAll(async () => {
  cpSync(join(CHECKOUT, 'examples', 'tides'), folder.path, { recursive: true })
  await execa(join(CHECKOUT, 'node_modules', '.bin', 'tsc'), { cwd: folder.path })
})
afterAll(() => folder[Symbol.dispose]())

test("the example's own scenarios pass on both lines", async () => {
  const { all, exitCode } = await dshKit(['test', 'tests'], { cwd: folder.path })
  expect(all).toContain('4 scenarios on DSH 0.2.1-rc.2: 4 passed')
  expect(all).toContain('4 scenarios on DSH 0.1.0-rc.8: 4 passed')
  expect(exitCode).toBe(0)
})

test('check passes the example whole, and writes a scenario for each of its parts', async () => {
  const run = await checkIn(folder.path, ['.', '--dsh', '0.2.1-rc.2', '--init'])
  expect([run.faults, run.warnings, run.exitCode]).toEqual([[], [], 0])
  expect(run.results.filter(({ status }) => status !== 'pass')).toEqual([])
  expect(run.text).toMatch(/conversation\.composer\.dock: drawn\s+plugins\.bundle\.config: drawn/)

  const [, file] = /Wrote (.*)\./.exec(run.text)
  const { scenarios } = parse(readFileSync(folder.at(file), 'utf8'))
  expect(scenarios.map(({ name }) => name)).toEqual([
    'takes a turn',
    'calls high_water',
    'runs /tide',
    'keeps tides.port across a restart',
    'shows its page',
  ])
  expect(scenarios.at(-1).page).toEqual(
    expect.arrayContaining([{ see: 'Home port: Brest' }, { see: 'Tides are for Brest' }]),
  )
  expect((await dshKit(['test', file], { cwd: folder.path })).all).toContain('5 passed')
})
