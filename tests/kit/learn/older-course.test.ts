import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lessonIds } from '../../../kit/learn/catalogue.ts'
import { dshKitHere } from '../../support/in-process.ts'
import { newCourse } from '../../support/lessons.ts'

const FIXTURES = join(import.meta.dirname, 'fixtures')

test('a course of the released kit keeps its exercises, progress and DSH, until it is moved', async () => {
  using course = await newCourse('old course', '0.1')
  const read = (name) => readFileSync(course.at(name), 'utf8')
  const learn = (args) => dshKitHere(['learn', ...args], { cwd: course.root })
  const later = lessonIds().filter((id) => id > '14')
  for (const name of ['.progress/course.json', 'README.md', ...later]) rmSync(course.at(name), { recursive: true })
  cpSync(join(FIXTURES, 'released-package.json'), course.at('package.json'))
  cpSync(join(FIXTURES, 'released-progress.json'), course.at('.progress/progress.json'))

  course.solve('06-sessions', ['expenses.ts'])
  const checked = await course.learn(['check', '06.1'])
  expect(checked.exitCode, checked.all).toBe(0)
  expect(checked.stderr).toMatch(/started on DSH 0\.1\.0-rc\.8\. .*dsh-kit learn upgrade[^]*using DSH 0\.1\.0-rc\.8/)
  expect((await learn(['list', '05'])).stdout).toMatch(/✓ done +05\.2/)

  writeFileSync(course.at('08-agents/colleague.ts'), '// mine\n')
  await learn(['reset', '08'])
  expect(read('08-agents/colleague.ts')).toContain('start a continuable child')

  expect((await learn(['init', '.'])).stdout).toMatch(/01 to 13 .* for DSH 0\.1[^]*dsh-kit learn upgrade/)
  expect(existsSync(course.at('09-automation/1-shell/README.md'))).toBe(false)
  expect(later.filter((id) => existsSync(course.at(id, 'README.md')))).toEqual(later)
  const newer = await course.learn(['check', '16.1'])
  expect([newer.exitCode, newer.stderr]).toEqual([1, expect.stringContaining('using DSH 0.2.1-rc.2')])

  const mine = read('06-sessions/expenses.ts')
  expect((await course.learn(['upgrade'])).stdout).toMatch(/on DSH 0\.2\.1-rc\.2[^]*06-sessions\/expenses\.ts/)
  expect(read('06-sessions/expenses.ts')).toBe(mine)
  expect(read('08-agents/colleague.ts')).toContain('with the delivery "parent"')
  expect(JSON.parse(read('package.json')).dshKit).toEqual({ dsh: '0.2.1-rc.2' })
  expect((await learn(['list', '05'])).stdout).toMatch(/✓ done +05\.2/)
  const moved = await course.learn(['check', '06.1'])
  expect([moved.exitCode, moved.all]).toEqual([1, expect.stringMatching(/0\.2\.1-rc\.2[^]*snapshotEvents/)])
})
