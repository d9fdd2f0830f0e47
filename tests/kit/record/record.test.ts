import { existsSync, readFileSync } from 'node:fs'
import { callTool, openDsh } from 'dsh-kit'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { dshKit, scratch } from '../../support/cli.ts'
import { dshKitHere } from '../../support/in-process.ts'

const plugin = (body) => `
import { readFileSync } from 'node:fs'
import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register(defineTool({
    name: 'measure', description: 'Measure.', parameters: { path: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async ({ path }) => String(${body}),
  }))
}`

const text = (value) => [{ type: 'text', text: value }]

/** A log in 0.2's format, of events given as [type, data]. */
const logOf = (events) =>
  [
    { type: 'session', version: 4, id: 's', createdAt: 1, cwd: '/gone' },
    ...events.map(([type, data], seq) => ({ type, seq, time: seq, data })),
  ]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('')
const asked = (task) => [
  ['turn/start', {}],
  ['user/message', { content: text(task), source: { kind: 'user' } }],
]
const answered = (answer) => [
  ['assistant/message', { message: { content: text(answer) } }],
  ['turn/end', { reason: { kind: 'completed' } }],
]
const called = (name, input, result, isError = false) => {
  const call = { callId: 'c', name, arguments: JSON.stringify(input) }
  return [
    ['assistant/message', { message: { content: [{ type: 'tool-call', ...call }] } }],
    ['tool/call', call],
    ['tool/result', { message: { role: 'tool', toolCallId: 'c', content: text(result), isError } }],
  ]
}

test.concurrent("a real session becomes a test that runs the plugin's tool and no shell command", async () => {
  using folder = scratch({ 'measure.js': plugin("readFileSync(path, 'utf8').length") })
  await using dsh = await openDsh({
    dsh: '0.2.1-rc.2',
    plugins: [folder.at('measure.js')],
    permission: 'danger-full-access',
  })
  dsh.model.script([
    callTool('write', { file_path: 'notes.txt', content: 'one two' }),
    callTool('bash', {
      command: `echo ran >> ${folder.at('marker')}; echo MY_TOKEN=abcdef123456`,
      description: 'Mark',
    }),
    callTool('measure', { path: dsh.workspace.at('notes.txt') }, { reasoning: 'Now: measure # it' }),
    'Seven.',
  ])
  await dsh.headless('Measure: "notes"')
  const args = ['record', dsh.sessions()[0].path, '--plugin', 'measure.js', '--out', 'cases/bug.dsh.yaml']
  const recorded = await dshKit(args, { cwd: folder.path })
  expect(recorded.exitCode, recorded.all).toBe(0)
  expect(recorded.stderr).toMatch(
    /executed on replay: measure\n.*from the log: write, bash\nThe scenario was run once, and passed/,
  )

  const written = readFileSync(folder.at('cases/bug.dsh.yaml'), 'utf8')
  expect(written).not.toContain('abcdef123456')
  expect(parse(written)).toMatchObject({
    dsh: '0.2.1-rc.2',
    plugins: ['../measure.js'],
    files: { 'notes.txt': 'one two' },
    expect: { exit: 0, final: 'Seven.', calls: ['write', 'bash', { tool: 'measure', result: '7' }] },
    replay: { bash: ['MY_TOKEN=<redacted:env/MY_TOKEN>\n'] },
  })
  expect((await dshKit(['test'], { cwd: folder.path })).exitCode).toBe(0)
  expect(readFileSync(folder.at('marker'), 'utf8')).toBe('ran\n')

  folder.write('measure.js', plugin('8'))
  expect((await dshKit(['test'], { cwd: folder.path })).exitCode).toBe(1)
})

test.concurrent("0.2's format, with a tool error, a provider error, Code Mode and a cut-off end, passes as written", async () => {
  const log = logOf([
    ...asked('One.'),
    ...called('login', { password: 'correct horse' }, 'Error: "correct horse" is wrong', true),
    ...called('run_code', { code: 'tools.bash()' }, 'ok'),
    ...answered('No luck.'),
    ...asked('Two.'),
    ['turn/end', { reason: { kind: 'error', error: { code: 'SERVER', message: 'down', status: 500 } } }],
    ...asked('Three.'),
    ...called('bash', { command: 'true' }, 'never logged whole'),
  ])
  using folder = scratch({ 'session.v4.jsonl': log.slice(0, -30) })
  const { stdout, stderr, exitCode } = await dshKit(['record', folder.at('session.v4.jsonl')])
  expect(exitCode, stderr).toBe(0)
  expect(stderr).toMatch(/cut off[^]*recorded_run_code[^]*Turn 3: the log stops/)
  expect(stdout).not.toContain('correct horse')
  expect(parse(stdout).turns.map((turn) => turn.expect.exit)).toEqual([0, 1, 0])
})

test.concurrent('what the plugin no longer does as recorded is listed, and the scenario still passes', async () => {
  using folder = scratch({
    'measure.js': plugin("await (await fetch('https://api.test/size?of=' + path)).text()"),
    log: logOf([...asked('Measure.'), ...called('measure', { path: 'a' }, '42'), ...answered('Done.')]),
  })
  const { stderr, exitCode } = await dshKit(['record', 'log', '--plugin', 'measure.js', '--dsh', '0.1.0-rc.8'], {
    cwd: folder.path,
  })
  expect(stderr).toMatch(/call 1 \(measure\) gave "42" in the session[^]*requests to https:\/\/api.test\/size fail/)
  expect(exitCode, stderr).toBe(0)
})

test('bad input writes nothing and loses nothing', async () => {
  using folder = scratch({
    log: logOf([...asked('Hi.'), ...answered('Hi.')]),
    empty: logOf([]),
    prose: 'hello',
    'mine.dsh.yaml': 'mine',
    'broken.js': 'export function apply() { throw new Error("no luck") }',
  })
  for (const [args, exitCode, message] of [
    [['prose'], 2, 'prose:1:'],
    [['empty'], 2, 'has no turn'],
    [['log', '--out', 'mine.dsh.yaml'], 2, '--force'],
    [['log', '--plugin', 'none.js'], 2, 'none.js: no such plugin'],
    [['log', '--plugin', 'broken.js', '--out', 'new.dsh.yaml'], 1, 'no luck'],
  ]) {
    const run = await dshKitHere(['record', ...args], { cwd: folder.path })
    expect([run.exitCode, run.stderr]).toEqual([exitCode, expect.stringContaining(message)])
  }
  expect([readFileSync(folder.at('mine.dsh.yaml'), 'utf8'), existsSync(folder.at('new.dsh.yaml'))]).toEqual([
    'mine',
    false,
  ])
})
