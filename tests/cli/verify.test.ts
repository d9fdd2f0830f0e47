import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { until } from 'dsh-kit'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { dshKit, scratch } from '../support/cli.ts'
import { dshKitHere } from '../support/in-process.ts'
import { processesMentioning } from '../support/processes.ts'

const MINE = `
import { defineContract, defineScene } from 'dsh-kit'
const control = { why: 'Another answer.', setup: { model: ['No.'] }, mustFail: ['answer'] }
const scene = defineScene({ setup: { profile: 'bare', model: ['Yes.'] }, play: ({ dsh }) => dsh.headless('Well?') })
const expecting = (id, text, rest) => defineContract({
  id, claim: 'It answers ' + text, scene, control, judge: ({ seen, check }) => void check('answer').equal(seen.final, text), ...rest,
})
let runs = 0
export default [
  expecting('mine/holds', 'Yes.'),
  expecting('mine/fails', 'Maybe.'),
  expecting('mine/blind', 'Yes.', { control: { ...control, setup: { wire: 'chat' } } }),
  expecting('mine/crashing-control', 'Yes.', { control: { ...control, setup: { rows: ['no-such-row'] } } }),
  expecting('mine/absent', 'Yes.', { needs: ['schedule-history'] }),
  defineContract({ id: 'odd/no-check', claim: 'Nothing.', control, async run() {} }),
  defineContract({ id: 'odd/flaky', claim: 'Sometimes.', control, run: async ({ check }) => void check('answer').equal(++runs, 1) }),
  defineContract({ id: 'odd/hangs', claim: 'Never.', control, setup: { profile: 'bare', model: [{ text: 'a', hang: true }] },
    run: async ({ dsh }) => void (await dsh.headless('Well?')) }),
]`

async function verifyMine(args, options = {}) {
  using folder = scratch({ 'my #合约.ts': MINE })
  const run = await dshKit(['verify', 'my #合约.ts', ...args, '--json', '-'], { cwd: folder.path, ...options })
  const { results } = JSON.parse(run.stdout)
  return { ...run, byId: Object.fromEntries(results.map((result) => [result.id, result])) }
}

describe.concurrent("a user's own contracts", () => {
  test('each gets its honest status, and a failure shows how to rerun it', async () => {
    const { exitCode, byId, stderr } = await verifyMine(['mine', 'odd/no-check', '--controls'])
    expect(byId).toMatchObject({
      'mine/holds': { status: 'pass', via: 'native', control: 'caught', adapter: '@deepseek-ai/dsh-llm-pi-ai' },
      'mine/fails': { status: 'fail', evidence: [{ name: 'answer', expected: '"Maybe."', observed: '"Yes."' }] },
      'mine/blind': { status: 'pass', control: 'missed' },
      'mine/crashing-control': { control: 'missed', controlNote: expect.stringContaining('The run broke instead') },
      'mine/absent': { status: 'unsupported', missing: ['schedule-history'] },
      'odd/no-check': { status: 'fail', error: 'The contract made no check.' },
    })
    expect(stderr).toContain("dsh-kit verify 'my #合约.ts' mine/fails")
    expect(exitCode).toBe(1)
  })

  test('--repeat marks what varies as flaky', async () => {
    const { exitCode, byId } = await verifyMine(['odd/flaky', 'mine/holds', '--repeat', '2'])
    expect([exitCode, byId['odd/flaky'].flaky, byId['mine/holds'].flaky]).toEqual([1, true, false])
  })

  test('a run in which nothing ran is no success', async () => {
    expect((await verifyMine(['mine/absent'])).exitCode).toBe(3)
  })

  test("--keep spares a failed run's home, and its command reruns it", async () => {
    using temp = scratch()
    const { byId } = await verifyMine(['mine/fails', '--keep'], { env: { TMPDIR: temp.path } })
    expect(readdirSync(temp.path)).toEqual([expect.stringMatching(/^dsh-kit-kept-/)])
    const rerun = await execa('sh', ['-c', byId['mine/fails'].notes[0].split('by hand: ')[1]], { stdin: 'ignore' })
    expect(rerun.stdout).toBe('Yes.')
  })

  test.for(['SIGINT', 'SIGTERM', 'SIGKILL'])('%s leaves no process and no temporary folder', async (signal) => {
    using folder = scratch({ 'mine.ts': MINE })
    using temp = scratch()
    const kit = dshKit(['verify', 'mine.ts', 'odd/hangs'], { cwd: folder.path, env: { TMPDIR: temp.path } })
    await until('DSH', () => processesMentioning(temp.path).some((line) => line.includes('Well?')))
    kit.kill(signal)
    expect((await kit).failed).toBe(true)
    if (signal !== 'SIGKILL') expect(readdirSync(temp.path)).toEqual([])
    await until(
      'the clean-up',
      () => processesMentioning(temp.path).length + readdirSync(temp.path).length === 0,
      20_000,
    )
  })
})

describe('the command line', () => {
  const idsOf = async (...args) =>
    (await dshKitHere(['verify', '--list', ...args])).stdout.split('\n').map((line) => line.split(' ')[0])

  test('a filter is an area, an id or a glob, and shards divide the catalogue', async () => {
    const all = await idsOf()
    expect(await idsOf('headless')).toEqual(all.filter((id) => id.startsWith('headless/')))
    expect(await idsOf('*/no-task', 'headless/failed-turn')).toEqual(['headless/failed-turn', 'headless/no-task'])
    expect([...(await idsOf('--shard', '1/2')), ...(await idsOf('--shard', '2/2'))].toSorted()).toEqual(all.toSorted())
  })

  test('--list with --json gives the same contracts to a program', async () => {
    const { contracts } = JSON.parse((await dshKitHere(['verify', '--list', 'sdk', '--json', '-'])).stdout)
    expect(contracts.map(({ id }) => id)).toEqual(await idsOf('sdk'))
    expect(contracts).toContainEqual({ id: 'sdk/run-result', claim: expect.any(String), needs: ['sdk'], hazard: false })
  })

  test.for([
    [['--list', '--junit', '-'], 2, "'--list' cannot be used with option '--junit"],
    [['headless/no-tsak'], 2, 'Did you mean "headless/no-task"?'],
    [['headles'], 2, 'Did you mean "headless"?'],
    [['--dsh', import.meta.dirname], 2, 'there is no DSH here'],
    [['--dsh', './no/such/place'], 2, 'no such file or folder'],
    [['--shard', '3/2'], 2, 'i/n'],
    [['--repeat', '0'], 2, 'whole number'],
    [['--update-baseline'], 2, 'needs --baseline'],
    [['--frobnicate'], 2, 'unknown option'],
    [['none.ts'], 2, 'none.ts: no such file'],
    [
      ['--dsh', '0.1.0-rc.8', '--require', 'sdk,schedule-history,webhok', 'sdk'],
      3,
      /capability_mismatch: .* lacks schedule-history, webhok .*"webhook"/,
    ],
  ])('%j exits %i', async ([args, exitCode, message]) => {
    const run = await dshKitHere(['verify', ...args])
    expect(run.stderr).toMatch(message)
    expect([run.exitCode, run.stdout]).toEqual([exitCode, ''])
  })

  test('a contract with a misspelt key is refused', async () => {
    using folder = scratch({ 'mine.ts': "export default { id: 'a/b', claim: 'c', run() {}, contrl: {} }" })
    const run = await dshKitHere(['verify', 'mine.ts'], { cwd: folder.path })
    expect([run.exitCode, run.stderr]).toEqual([
      2,
      expect.stringContaining('mine.ts: contract a/b: unknown key "contrl". Did you mean "control"?'),
    ])
  })

  test("a contract that takes an id of the kit's is refused", async () => {
    using folder = scratch({ 'taken.ts': MINE.replace('mine/holds', 'sdk/run-result') })
    const run = await dshKitHere(['verify', 'taken.ts', 'mine'], { cwd: folder.path })
    expect([run.exitCode, run.stderr]).toEqual([2, expect.stringContaining('"sdk/run-result" is already taken')])
  })

  test('every command has help with an example, and --version is the package version', async () => {
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'))
    expect((await dshKit(['--version'])).stdout).toBe(version)
    for (const name of ['verify', 'report', 'test', 'check', 'record', 'doctor', 'mock', 'shell', 'learn', 'cache']) {
      expect(await dshKitHere([name, '--help'])).toMatchObject({
        exitCode: 0,
        stdout: expect.stringMatching(/Examples?:\n +dsh-kit /),
      })
    }
  })
})

test("the kit's own requests to DSH go past the user's proxy, in a temporary folder with an odd name", async () => {
  using temp = scratch({ 'my #temp/.keep': '' })
  const proxied = []
  await using proxy = createServer((socket) => (proxied.push(socket), socket.destroy())).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  const url = `http://127.0.0.1:${proxy.address().port}`
  const env = { NODE_USE_ENV_PROXY: '1', http_proxy: url, no_proxy: 'example.test', TMPDIR: temp.at('my #temp') }
  const run = await dshKit(['verify', 'webhook/signed-delivery'], { env })
  expect([run.exitCode, proxied.length], run.all).toEqual([0, 0])
  expect(run.all).not.toContain('Vite')
})
