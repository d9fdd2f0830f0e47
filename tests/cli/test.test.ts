import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { until } from 'dsh-kit'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { fileOf, PROBE, probing, testIn } from '../kit/testing/scenario-run.ts'
import { BIN, CHECKOUT, dshKit, scratch } from '../support/cli.ts'
import { dshKitHere } from '../support/in-process.ts'

test('the example passes on both releases that it lists, with a JUnit report', async () => {
  using folder = scratch()
  const args = ['test', '--json', '-', '--timeout', '150', '--junit', folder.at('report.xml')]
  const run = await dshKit(args, { cwd: join(CHECKOUT, 'examples', 'word-count') })
  const outcomes = JSON.parse(run.stdout).runs.map(({ runtime, results }) => [
    runtime.version,
    results.map(({ status }) => status),
  ])
  const passes = ['pass', 'pass', 'pass', 'pass']
  expect(outcomes).toEqual([
    ['0.2.1-rc.2', passes],
    ['0.1.0-rc.8', passes],
  ])
  expect(run.exitCode).toBe(0)
  expect(readFileSync(folder.at('report.xml'), 'utf8').match(/<testcase /g)).toHaveLength(8)
})

test.for([
  [{}, [], 'found no scenarios'],
  [{ 'node_modules/x/a.dsh.yaml': 'task: a' }, [], 'found no scenarios'],
  [{ 'a.dsh.yaml': 'task: a' }, ['--name', 'b'], 'found no scenarios'],
  [{ 'a.dsh.yaml': 'task: a' }, ['b.dsh.yaml'], 'b.dsh.yaml: no such file'],
  [
    { 'a.dsh.yaml': 'task: a\nplugin: []', 'b.dsh.yml': 'task: [' },
    [],
    /a\.dsh\.yaml:2: .*"plugins"\?\nb\.dsh\.yml:1: not valid YAML/,
  ],
])('%j %j exits 2 before DSH starts', async ([files, args, message]) => {
  using folder = scratch(files)
  const { exitCode, stderr } = await dshKitHere(['test', ...args], { cwd: folder.path })
  expect(exitCode).toBe(2)
  expect(stderr).toMatch(message)
  expect(stderr).not.toContain('using DSH')
})

test('a snapshot fails until --update writes it, and then notices a change', async () => {
  const withReply = (reply) => ({ model: [{ tool: 'probe', input: { do: 'cwd' } }, reply], expect: { snapshot: true } })
  const bad = { expect: { snapshot: true, final: 'Other.' } }
  using folder = scratch({
    'probe.js': PROBE,
    'a.dsh.yaml': fileOf({ reuse: true }, { 'The Same': withReply('One.'), changed: withReply('One.'), bad }),
  })
  const stored = (name) => folder.at('__snapshots__', 'a', `${name}.txt`)

  await testIn(folder.path, ['--update'])
  const transcript = readFileSync(stored('the-same'), 'utf8')
  expect(transcript).toBe('user: Go.\ncall: probe {"do":"cwd"}\nresult: <workspace>\nassistant: One.\nend: completed\n')
  expect(existsSync(stored('bad'))).toBe(false)

  folder.write('__snapshots__/a/the-same.txt', `\uFEFF${transcript.replaceAll('\n', '\r\n')}`)
  folder.write(
    'a.dsh.yaml',
    fileOf({ reuse: true }, { changed: withReply('Two.'), 'The Same': withReply('One.'), missing: withReply('One.') }),
  )
  const run = await testIn(folder.path)
  expect(run.failures('The Same')).toEqual({})
  expect(run.failures('changed').snapshot.diff).toContain('-assistant: One.\n+assistant: Two.')
  expect(run.failures('missing').snapshot.observed).toContain('--update')
})

test('--name picks a scenario, and --keep leaves a failed one ready to run by hand', async () => {
  const scenarios = { one: { model: probing({ do: 'count' }), expect: { final: 'Other.' } }, 'one more': {} }
  using folder = scratch({ 'probe.js': PROBE, 'a.dsh.yaml': fileOf({ reuse: true }, scenarios) })
  const { results } = await testIn(folder.path, ['--name', 'one', '--keep'])
  const [, kept, command] = /^Kept (.*)\. Rerun it by hand: (.*)/m.exec(results[0].notes.join('\n'))
  try {
    expect(results).toMatchObject([{ id: 'a.dsh.yaml/one', rerun: 'dsh-kit test a.dsh.yaml --name one' }])
    expect((await execa('sh', ['-c', command], { stdin: 'ignore' })).stdout).toBe('Done.')
  } finally {
    rmSync(kept, { recursive: true })
  }
})

test('--watch reruns when a module of the plugin changes, and outlives a bad edit', async () => {
  const scenario =
    'dsh: 0.2.1-rc.2\nplugins: [../src/plugin.js]\nprofile: bare\ntask: Go.\nexpect: { stderr: { contains: new } }'
  using folder = scratch({
    'src/plugin.js': "import word from './word.js'\nexport const apply = () => console.error(word)",
    'src/word.js': "export default 'old'",
    'tests/a.dsh.yaml': scenario,
  })
  const watcher = execa(process.execPath, [BIN, 'test', 'tests', '--watch'], {
    cwd: folder.path,
    all: true,
    reject: false,
  })
  let output = ''
  watcher.all.on('data', (chunk) => (output += chunk))
  const next = async () => {
    await until('a run', () => output.includes('waiting for changes'), 150_000)
    return [output, (output = '')][0]
  }
  try {
    expect(await next()).toContain('1 failed')
    folder.write('tests/a.dsh.yaml', 'tusk: Go.')
    expect(await next()).toContain('Did you mean "task"?')
    folder.write('tests/a.dsh.yaml', scenario)
    expect(await next()).toContain('1 failed')
    folder.write('src/word.js', "export default 'new'")
    expect(await next()).toMatch(/: 1 passed$/m)
    // By now a process has been started ahead, with the plugin as it was.
    folder.write('src/word.js', 'export default = 1')
    expect(await next()).toMatch(/src\/word\.js:1: .*\[syntax-error\]/)
  } finally {
    watcher.kill('SIGINT')
    await watcher
  }
})
