// The 0.2 line cannot run here, so these check what the kit would hand it.
import { expect, test } from 'vitest'
import { partsMissingFrom } from '../../../kit/harness/drivers/stand-in.ts'
import { kitLayer } from '../../../kit/harness/home/kit-layer.ts'
import { lineFor } from '../../../kit/harness/lines/index.ts'
import { warningsAbout } from '../../../kit/runtimes/summary.ts'

const line = lineFor('0.2.0-rc.2')

test('a version belongs to its line, and an unknown one to the newest', () => {
  const versions = ['0.0.1-rc.5', '0.1.0-rc.8', '0.1.1-rc.2', '0.1.2-rc.1', '0.1.10', '0.2.1-alpha.1', '0.10.0']
  expect(Object.groupBy(versions, (version) => lineFor(version).name)).toEqual({
    '0.1': ['0.0.1-rc.5', '0.1.0-rc.8', '0.1.1-rc.2'],
    '0.2': ['0.1.2-rc.1', '0.1.10', '0.2.1-alpha.1', '0.10.0'],
  })
})

test('0.2 speaks Messages through its stock adapter, on its own sdk profile with no row of ours', () => {
  const layer = kitLayer({ line }, { wire: 'messages' }, line.defaultProfiles.sdk, 'sdk')
  expect(layer.map(({ id }) => id)).toEqual(['session-title-llm', 'llm-deepseek', 'agent-default-model'])
  expect(layer.at(-1).config).toEqual({ provider: 'deepseek-official', model: 'deepseek-flash' })
})

test("0.2's SDK client gets a profile and patches, not a command", () => {
  const command = { command: 'node', args: [], cwd: '/work', env: { DSH_HOME: '/home' } }
  const { harness } = line.sdkOptions({
    command,
    bin: '/bin.js',
    profile: 'sdk',
    patches: ['/a.yml'],
    selection: { provider: 'p', model: 'm' },
  })
  expect(harness).toMatchObject({
    profile: 'sdk',
    patches: ['/a.yml'],
    dshHome: '/home',
    dshBin: '/bin.js',
    cwd: '/work',
    model: 'm',
  })
  expect(harness).not.toHaveProperty('launch')
})

test("0.2's web calls wrap their request, and a prompt carries an id", () => {
  expect(line.web.create({ sessionId: 's', cwd: '/w' })).toEqual([
    'session/create',
    { args: { request: { sessionId: 's', cwd: '/w' } } },
  ])
  expect(line.web.prompt({ sessionId: 's' })[1].args.request).toEqual({ sessionId: 's', requestId: expect.any(String) })
})

test("0.2's Code Mode is ptc, whose runtime only the bare profile lacks", () => {
  const { mode, rows } = line.core.codeMode
  expect([mode, Object.keys(rows), rows.bare.at(-1)]).toEqual(['ptc', ['bare'], 'ptc-runtime'])
})

test('the stand-in covers only what the help does not offer', () => {
  expect(partsMissingFrom('Options:\n  -h, --help')).toEqual(['--json', '--session-id', 'stdin'])
  expect(partsMissingFrom('Options:\n  --json\n  -h, --help')).toEqual(['--session-id'])
  expect(partsMissingFrom('Options:\n  --json\n  --session-id <id>')).toEqual([])
})

test('a run on 0.2, or on mixed versions, carries a warning', () => {
  const shipped = new Map([['x', { manifest: { name: '@deepseek-ai/dsh-tools', version: '0.2.1' } }]])
  expect(warningsAbout({ line, version: '0.2.0', shipped })).toEqual([
    'Mixed versions: the launcher is 0.2.0, and of its packages 1 at 0.2.1.',
    expect.stringContaining('has not been run against 0.2'),
  ])
})
