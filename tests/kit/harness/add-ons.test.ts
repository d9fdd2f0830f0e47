import { readFileSync } from 'node:fs'
import { callTool, openDsh, sdkLaunch } from 'dsh-kit'
import { expect, test } from 'vitest'
import { dshKit, scratch } from '../../support/cli.ts'

const DSH = '0.2.1-rc.2'

const HOOKS = { hooks: { PreToolUse: [{ matcher: '', hooks: [{ type: 'command', command: 'echo no >&2; exit 2' }] }] } }

/** A bridge by its bare name, and a plugin of the user's that looks for what the bridge's shim supplies. */
function hooked() {
  const folder = scratch({
    'hooks.json': HOOKS,
    'look.mjs': `
      import { writeFileSync } from 'node:fs'
      export const inject = ['shell']
      export const apply = (ctx) => void ctx.on('session/event', () => writeFileSync(new URL('run.txt', import.meta.url), typeof ctx.shell.run))`,
    'model.json': { replies: [{ tool: 'read', input: { file_path: 'x' } }, 'Done.'] },
  })
  const bridge = {
    id: 'hooks',
    name: '@deepseek-ai/dsh-hooks-claude-code',
    config: { configPath: folder.at('hooks.json') },
  }
  folder.write('patch.yml', [{ insert: [bridge, { id: 'look', name: './look.mjs' }] }])
  return folder
}

test.concurrent("in a shell, the caller's patch mounts a borrowed add-on, whose release and shim are named", async () => {
  using folder = hooked()
  const dsh = ['dsh', '--profile', 'headless', '--patch', folder.at('patch.yml'), '--json', 'Go.']
  const { stdout, stderr } = await dshKit(['shell', folder.at('model.json'), '--dsh', DSH, '--', ...dsh])
  expect(stdout).toContain('Error: no')
  expect(stderr).toContain(
    "dsh-hook-protocol and dsh-hooks-claude-code: borrowed from DSH 0.1.5-rc.1, not 0.2.1-rc.2's own. The kit's shim supplied shell.run",
  )
  expect(readFileSync(folder.at('run.txt'), 'utf8')).toBe('undefined')
})

test.concurrent('sdkLaunch mounts an add-on that a patch names, and says what is borrowed', async () => {
  using folder = hooked()
  await using dsh = await openDsh({ dsh: DSH, model: [callTool('read', { file_path: 'x' }), 'Done.'] })
  const env = {
    PATH: process.env.PATH,
    HOME: dsh.userHome.path,
    DEEPSEEK_BASE_URL: dsh.model.url,
    DEEPSEEK_API_KEY: 'keyless',
  }
  const options = { dsh: DSH, dshHome: dsh.home.path, cwd: dsh.workspace.path, env }
  const { sdk, harnessOptions, notes } = await sdkLaunch({ ...options, patches: [folder.at('patch.yml')] })
  await using harness = new sdk.DeepSeekHarness(harnessOptions)
  expect((await harness.run('Go.')).finalResponse).toBe('Done.')
  expect(dsh.model.requests.at(-1).results).toMatchObject([{ text: 'Error: no' }])
  expect(notes).toEqual([
    expect.stringMatching(/^dsh-hooks-claude-code and dsh-sdk-client: borrowed from DSH 0.0.1-rc.1 and 0.1.5/),
  ])
  expect((await sdkLaunch(options)).notes).toEqual([
    "dsh-sdk-client: borrowed from DSH 0.0.1-rc.1, not 0.2.1-rc.2's own.",
  ])
})

test.concurrent('without aids an add-on is not found, as in plain DSH', async () => {
  const patches = [[{ insert: [{ id: 'webhook', name: '@deepseek-ai/dsh-webhook' }] }]]
  await using dsh = await openDsh({ dsh: DSH, profile: 'bare', patches, aids: false, model: ['Hi.'] })
  const { rows } = await dsh.headless('Hi.')
  expect(rows.find(({ id }) => id === 'webhook')).toMatchObject({
    error: expect.stringContaining('Cannot find package'),
  })
})

test.concurrent('a result is native, or names what it borrowed, by what its run loaded', async () => {
  const ids = ['json-rpc/prompt', 'sdk/run-result', 'hooks/codex-exit-2-blocks']
  const { stdout } = await dshKit(['verify', ...ids, '--dsh', DSH, '--json', '-'])
  const seen = JSON.parse(stdout).results.map(({ id, status, via, borrowed }) => [id, [status, via, borrowed]])
  expect(Object.fromEntries(seen)).toEqual({
    'json-rpc/prompt': ['pass', 'native', undefined],
    'sdk/run-result': ['pass', 'add-on', { release: '0.0.1-rc.1', packages: ['dsh-sdk-client'] }],
    'hooks/codex-exit-2-blocks': [
      'pass',
      'add-on',
      {
        release: '0.1.5-rc.1',
        packages: ['dsh-hook-protocol', 'dsh-hooks-codex'],
        shim: 'shell.run, made of shell.execute',
      },
    ],
  })
})
