import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { scratch } from '../../support/cli.ts'
import { dshKitHere } from '../../support/in-process.ts'
import { newCourse } from '../../support/lessons.ts'

const PLUGIN = '02-tools/word-count.ts'
let course
const learn = (args, { cwd = course.root } = {}) => dshKitHere(['learn', ...args], { cwd })
const read = (name) => readFileSync(course.at(name), 'utf8')

beforeAll(async () => void (course = await newCourse()))
afterAll(() => course[Symbol.dispose]())

test('init hands out no grader, keeps work, restores what is missing and renews the links', async () => {
  expect(readdirSync(course.at('03-services'))).toContain('glossary.ts')
  for (const name of ['verify.ts', 'hints.md', 'probes']) expect(existsSync(course.at('03-services', name))).toBe(false)
  writeFileSync(course.at(PLUGIN), '// mine\n')
  rmSync(course.at('02-tools/model.yaml'))
  rmSync(course.at('node_modules/zx'))
  mkdirSync(course.at('node_modules/zx'))
  renameSync(course.at('node_modules/@deepseek-ai'), course.at('node_modules/gone'))

  expect((await course.learn(['init', '.'])).stdout).toMatch(/^Added 1 file[^]*dsh-kit learn run 01/)
  expect(read(PLUGIN)).toBe('// mine\n')
  expect(readdirSync(course.at('node_modules/zx'))).toEqual([])
  const imports = "await import('@deepseek-ai/dsh-tools'); console.log(typeof (await import('dsh-kit')).sdkLaunch)"
  expect((await execa(course.at('node_modules/.bin/node'), ['-e', imports], { cwd: course.root })).stdout).toBe(
    'function',
  )
})

test('solution changes nothing, and reset keeps a backup', async () => {
  writeFileSync(course.at(PLUGIN), '// mine\n')
  expect((await learn(['solution', 'tools'])).stdout).toMatch(/^-\/\/ mine$[^]*^\+.*defaultUnit/m)
  expect(read(PLUGIN)).toBe('// mine\n')

  const { stdout } = await learn(['reset'], { cwd: course.at('02-tools') })
  expect(read(PLUGIN)).toContain('TODO')
  expect(readFileSync(`${/kept in (.*)/.exec(stdout)[1]}/word-count.ts`, 'utf8')).toBe('// mine\n')
})

test('each hint call shows one more, also after the progress file is damaged', async () => {
  const hint = () => learn(['hint', '03.1'])
  expect((await hint()).stdout.match(/^Hint \d/gm)).toEqual(['Hint 1'])
  writeFileSync(course.at('.progress/progress.json'), '{"format": 1, "par')
  const second = await hint()
  expect(second.stdout.match(/^Hint \d/gm)).toEqual(['Hint 1', 'Hint 2'])
  expect(read(/is kept as (\S+)\./.exec(second.stderr)[1])).toBe('{"format": 1, "par')
})

test("progress keeps what it does not know, and a newer kit's is left alone", async () => {
  const file = course.at('.progress/progress.json')
  const parts = { '99-later/x': { done: true, stars: 3 }, '02-tools/tool': { done: true } }
  writeFileSync(file, `\ufeff${JSON.stringify({ format: 1, parts })}`)
  expect((await learn(['hint', '2'])).stdout).toContain('for 02.2')
  expect(JSON.parse(readFileSync(file, 'utf8')).parts).toMatchObject(parts)

  writeFileSync(file, '{"format":2,"other":[]}')
  const { exitCode, stderr } = await learn(['hint', '2'])
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.stringContaining('a newer dsh-kit') })
  expect(readFileSync(file, 'utf8')).toBe('{"format":2,"other":[]}')
})

test.for([
  [['check', 'tols'], 'Did you mean "tools"?'],
  [['check', '02.7'], 'Its parts are: 1 (tool), 2 (config)'],
  [['init', '02-tools/model.yaml'], 'cannot make a course here'],
])('%j is bad usage', async ([args, message]) => {
  expect(await learn(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
})

test('outside a course, list works and check says how to make one', async () => {
  using empty = scratch()
  expect((await dshKitHere(['learn', 'list'], { cwd: empty.path })).stdout).toMatch(/0\/2 parts +02-tools/)
  const check = await dshKitHere(['learn', 'check', '02'], { cwd: empty.path })
  expect(check).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('dsh-kit learn init') })
})

test.for([
  [[], '0.2.1-rc.2', 'with the delivery "parent"'],
  [['--dsh', '0.1.0-rc.8'], '0.1.0-rc.8', 'start a continuable child'],
])('a new course made with %j names %s, and has its exercises', async ([flags, dsh, todo]) => {
  using empty = scratch()
  expect((await dshKitHere(['learn', 'init', 'new', ...flags], { cwd: empty.path })).exitCode).toBe(0)
  expect(JSON.parse(readFileSync(empty.at('new/package.json'), 'utf8')).dshKit).toEqual({ dsh })
  expect(readFileSync(empty.at('new/08-agents/colleague.ts'), 'utf8')).toContain(todo)
})
