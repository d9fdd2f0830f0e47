import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { mixedRun, result, run } from '../kit/report/samples.ts'
import { dshKit, scratch } from '../support/cli.ts'

const ALL_FILES = ['--json', 'out/r.json', '--junit', 'out/r.xml', '--html', 'out/r.html', '--markdown', 'out/r.md']
const report = (folder, args, env = {}) =>
  dshKit(['report', ...args], { cwd: folder.path, env: { GITHUB_ACTIONS: undefined, FORCE_COLOR: undefined, ...env } })
const shards = {
  '1.json': run([result('a/a')], { shard: { index: 1, count: 2 } }),
  '2.json': run([result('a/b', 'fail')], { shard: { index: 2, count: 2 } }),
}

test('shards merge and are judged by a baseline; a report on stdout sends the text to stderr', async () => {
  const contracts = { 'a/a': { status: 'pass' }, 'a/b': { status: 'fail', reason: 'Known.' } }
  using folder = scratch({ ...shards, 'b.yaml': { format: 1, contracts } })
  const { exitCode, stdout, stderr } = await report(folder, ['2.json', '1.json', '--baseline', 'b.yaml', '--json', '-'])
  expect(JSON.parse(stdout)).toEqual(
    run([result('a/a'), { ...result('a/b', 'fail'), status: 'expected-fail', reason: 'Known.' }], { changes: [] }),
  )
  expect(stderr).toContain('2 contracts on DSH 0.1.0-rc.8: 1 passed, 1 expected failure')
  expect(exitCode).toBe(0)
})

test('a missing shard exits 2 and writes nothing', async () => {
  using folder = scratch(shards)
  const { exitCode, stderr } = await report(folder, ['1.json', ...ALL_FILES])
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('missing shard 2/2')])
  expect(readdirSync(folder.path)).toEqual(['1.json', '2.json'])
})

test('two files of one version are a diff, with annotations, and no view holds a secret', async () => {
  const secret = 'hunter2-hunter2'
  const broken = result('a/broke', 'fail', { claim: `${secret} ##[error]x`, place: 'x.yaml:3' })
  using folder = scratch({
    'stock.json': run([result('a/same'), result('a/broke')]),
    'patched.json': run([result('a/same'), broken]),
  })
  const env = { MY_API_KEY: secret, GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: folder.at('..') }
  const { exitCode, stdout } = await report(folder, ['stock.json', 'patched.json', ...ALL_FILES], env)
  expect(stdout).toContain(
    'from DSH 0.1.0-rc.8 (stock.json) to 0.1.0-rc.8 (patched.json)\nNow fails: 1\n  a/broke: pass → fail',
  )
  expect(stdout).toContain('<redacted:env/MY_API_KEY> ##\\[error]x\n')
  expect(stdout).toContain('1 outcome changed, 1 unchanged')
  expect(stdout).toMatch(/^::error file=kit-test-\w+\/x.yaml,line=3,title=a\/broke on DSH/m)
  const files = readdirSync(folder.at('out')).map((name) => readFileSync(folder.at('out', name), 'utf8'))
  expect(files).toHaveLength(4)
  for (const text of [stdout, ...files])
    expect([text.includes('a/broke'), text.includes(secret)]).toEqual([true, false])
  expect(exitCode).toBe(1)
})

test('three runtimes are a matrix', async () => {
  const on = (version, ...results) => run([result('a/same'), ...results], { runtime: { version } })
  using folder = scratch({
    a: on('1.0.0', result('a/new', 'pass', { via: 'kit' })),
    b: on('2.0.0', result('a/new', 'unsupported')),
    c: on('3.0.0'),
  })
  const { exitCode, stdout } = await report(folder, ['a', 'b', 'c', '--json', 'all.json'], { DSH_KIT_SUMMARY: 's.md' })
  expect(stdout).toContain(
    [
      '  contract  1.0.0       2.0.0        3.0.0',
      '* a/new     pass (kit)  unsupported  not in its catalogue',
      '  a/same    pass        pass         pass',
    ].join('\n'),
  )
  expect(exitCode).toBe(0)
  expect(readFileSync(folder.at('s.md'), 'utf8')).toContain('| `a/same` | pass | pass | pass |')
  expect((await report(folder, ['all.json'])).stdout).toBe(stdout)
})

test('a failing run exits 1 and still writes its files, with no secret in them', async () => {
  const results = mixedRun()
  results.results[3].claim = `sk-${'Z'.repeat(30)}`
  using folder = scratch({ 'r.json': results })
  const { exitCode, stdout } = await report(folder, ['r.json', ...ALL_FILES])
  const files = ['json', 'xml', 'html', 'md'].map((kind) => readFileSync(folder.at(`out/r.${kind}`), 'utf8'))
  for (const text of [stdout, ...files])
    expect([text.includes('redacted:key/sk'), text.includes('ZZZ')]).toEqual([true, false])
  expect(stdout).not.toMatch(/(?!\n)\p{Cc}|^::/mu)
  expect(exitCode).toBe(1)
})
