import { readFileSync } from 'node:fs'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { dshKit, scratch } from '../support/cli.ts'

const [OLD, NEW] = ['0.1.0-rc.8', '0.2.1-rc.2']
const QUIET = 'export function apply() {}'
const declaring = (name, range) => ({
  name,
  version: '1.0.0',
  type: 'module',
  main: 'index.js',
  engines: { dsh: range },
})

async function json(folder, args) {
  const run = await dshKit([...args, '--json', '-'], { cwd: folder.path })
  const data = JSON.parse(run.stdout)
  const table = Object.fromEntries(data.matrix?.rows.map(({ id, cells }) => [id, cells.map(({ text }) => text)]) ?? [])
  return { ...run, data, table }
}

describe.concurrent('several releases', () => {
  test('verify keeps the other columns when a runtime cannot be had, and exits 3', async () => {
    using folder = scratch()
    const { exitCode, table, data } = await json(folder, [
      'verify',
      'headless/no-task',
      '--dsh',
      OLD,
      '--dsh',
      './gone',
      '--dsh',
      NEW,
    ])
    expect([exitCode, table]).toEqual([3, { 'headless/no-task': ['pass', 'not run', 'pass'] }])
    expect(data.runs[1].error).toContain('no such file or folder')
    expect(data.runs[0].results[0].rerun).toBe(`dsh-kit verify headless/no-task --dsh ${OLD}`)
  })

  test('a baseline names its DSH, an old one keeps the old DSH, and neither takes two', async () => {
    using folder = scratch({ 'old.yaml': 'format: 1\ncontracts: { headless/no-task: { status: pass } }' })
    const versionFor = async (...args) =>
      (await json(folder, ['verify', 'headless/no-task', '--baseline', ...args])).data.runtime.version
    expect(await versionFor('old.yaml')).toBe(OLD)
    expect(await versionFor('new.yaml', '--update-baseline')).toBe(NEW)
    expect(readFileSync(folder.at('new.yaml'), 'utf8')).toContain(`dsh: ${NEW}\n`)
    expect(await versionFor('new.yaml')).toBe(NEW)
    const both = ['verify', '--baseline', 'new.yaml', '--update-baseline', '--dsh', OLD, '--dsh', NEW]
    expect(await dshKit(both, { cwd: folder.path })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('one DSH'),
    })
  })

  test("test takes package.json's list, which a scenario's own overrides; a DSH with no gate gets a warning", async () => {
    const scenario = 'profile: bare\nplugins: [./index.js]\ntask: Hi\nmodel: Hello\nexpect: { final: Hello }\n'
    using folder = scratch({
      'package.json': { ...declaring('new-only', '>=0.2.0'), dshKit: { dsh: [OLD, NEW] } },
      'index.js': QUIET,
      'a.dsh.yaml': scenario,
      'b.dsh.yaml': `dsh: [${NEW}]\n${scenario}`,
    })
    const { exitCode, table, data } = await json(folder, ['test'])
    expect([exitCode, table]).toEqual([0, { 'a.dsh.yaml/Hi': ['pass', 'pass'], 'b.dsh.yaml/Hi': ['not run', 'pass'] }])
    expect(data.runs.map(({ results }) => results[0].warnings ?? [])).toMatchObject([
      [{ code: 'range-unmet', cause: expect.stringContaining('">=0.2.0"') }],
      [],
    ])

    folder.write('a.dsh.yaml', scenario.replace('final: Hello', 'snapshot: true'))
    const { stderr } = await dshKit(['test', '--update'], { cwd: folder.path })
    expect(stderr).toContain('a.dsh.yaml:1: --update would write this snapshot from several releases')
  })

  test('check goes on after a plugin that crashes or is no package, and says where a range bars one', async () => {
    using folder = scratch({
      'crash.js': 'export function apply() { process.kill(process.pid, "SIGKILL") }',
      'cut.tgz': 'not a tarball',
      'old/package.json': declaring('old', '^0.1.0'),
      'old/index.js': QUIET,
    })
    const { exitCode, table, stderr } = await json(folder, [
      'check',
      'crash.js',
      'cut.tgz',
      'old/index.js',
      '--dsh',
      NEW,
      '--profile',
      'bare',
    ])
    expect([exitCode, table]).toEqual([
      1,
      { 'crash.js': ['fail (boot)'], 'cut.tgz': ['fail (run)'], 'old/index.js': ['fail (boot)'] },
    ])
    expect(stderr).toContain(`old/index.js declares ^0.1.0, so DSH ${NEW} refuses it`)
    expect(stderr).toContain(`3 plugins on DSH ${NEW}: 0 passed, 3 failed`)
  })

  test("--ignore-range installs and runs a barred tarball through DSH's exemption, and suggests the range", async () => {
    using folder = scratch({ 'package/package.json': declaring('old', '^0.1.0'), 'package/index.js': QUIET })
    await execa('tar', ['czf', 'old.tgz', 'package'], { cwd: folder.path })
    const { exitCode, stdout } = await dshKit(
      ['check', 'old.tgz', '--dsh', NEW, '--ignore-range', '--profile', 'bare'],
      { cwd: folder.path },
    )
    expect(stdout).toContain(`old.tgz declares ^0.1.0, and also passes on ${NEW}.`)
    expect(stdout).toContain(`"engines": { "dsh": "^0.1.0 || >=${NEW} <0.3.0-0" }`)
    expect([exitCode, stdout.includes('[range-ignored]')]).toEqual([0, true])
  })
})
