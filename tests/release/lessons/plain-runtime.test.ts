import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { ADD_ONS } from '../../../kit/runtimes/add-ons.ts'
import { copyOfRuntime } from '../../support/broken-runtime.ts'
import { CHECKOUT, dshKit } from '../../support/cli.ts'
import { newCourse, screenOf } from '../../support/lessons.ts'

// DSH as a project installs it, with no add-on, and with no Landlock for its sandbox.
const runtime = await copyOfRuntime()
for (const name of [...ADD_ONS, `node-addon-landlock-run-linux-${process.arch}`])
  rmSync(runtime.at(basename(name)), { recursive: true })
const course = await newCourse('course', '0.1')
afterAll(() => [runtime, course].forEach((folder) => folder[Symbol.dispose]()))

const learn = (...args) => dshKit(['learn', ...args, '--dsh', runtime.path], { cwd: course.root })

const lessons = readdirSync(join(CHECKOUT, 'solutions')).filter((name) => /^(?:0\d|1[0-3])-/.test(name))
for (const lesson of lessons) course.solve(lesson)

test.for(lessons)('%s never blames a right answer for what DSH lacks', async (lesson) => {
  const { parts } = JSON.parse((await learn('check', lesson, '--json', '--timeout', '90')).stdout)
  expect(parts.length).toBeGreaterThan(0)
  expect(parts.filter(({ done, missing }) => !done && missing.length === 0)).toEqual([])
})

test('a part that was not run exits 3 and offers no hint', async () => {
  const { exitCode, stdout } = await learn('check', '09.5')
  expect([exitCode, stdout.split('\n').at(-1)]).toEqual([3, '0 of 5 steps done. The rest cannot be run here.'])
})

test('watch goes past the parts that cannot be run, and hints at the first that can', async () => {
  using unsolved = await newCourse('course', '0.1')
  unsolved.solve('09-automation')
  writeFileSync(unsolved.at('09-automation/4-schedule/remind.ts'), '')
  const watch = dshKit(['learn', 'watch', '09', '--dsh', runtime.path], { cwd: unsolved.root, stdin: 'pipe' })
  const screen = screenOf(watch)
  try {
    await screen.shows('Keys:')
    watch.stdin.write('h')
    await screen.shows('Hint 1 of')
  } finally {
    watch.stdin.write('q')
    await watch
  }
  expect(screen.text).toContain('09.2 The TypeScript SDK: not run, for lack of sdk')
  expect(screen.text).toMatch(/^File: 09-automation\/4-schedule\/remind\.ts/m)
  expect(screen.text).toMatch(/Hint 1 of \d+ for 09\.4/)
})
