import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cacheDir } from '../../launcher/cache-dir.js'
import { dshKit, scratch } from '../support/cli.ts'
import { dshKitHere } from '../support/in-process.ts'
import { processesMentioning } from '../support/processes.ts'

test.concurrent('plain dsh works with no key, the exit code is passed on, and nothing is left', async () => {
  using folder = scratch({ 'model.yaml': 'replies: [Scripted.]', 'tmp/.keep': '' })
  const script = 'dsh --profile headless "say hi"; pnpm --version; pwd; sleep 600 >/dev/null 2>&1 & exit 7'
  const run = await dshKit(['shell', 'model.yaml', '--', 'sh', '-c', script], {
    cwd: folder.path,
    env: { TMPDIR: folder.at('tmp') },
  })
  expect(run.stdout.split('\n')).toEqual(['Scripted.', expect.stringMatching(/^11\./), folder.path])
  expect(run.stderr).not.toContain('stood in')
  expect([run.exitCode, readdirSync(folder.at('tmp')), processesMentioning(folder.at('tmp'))]).toEqual([
    7,
    ['.keep'],
    [],
  ])
})

test.concurrent("the user's key, proxy, home and skills reach neither the shell nor the model", async () => {
  const key = `sk-${'0a'.repeat(16)}`
  using home = scratch({
    '.agents/skills/mine/SKILL.md': '---\nname: mine\ndescription: PRIVATE-SKILL\n---\n',
    '.dsh/AGENTS.md': 'PRIVATE-RULE',
    'work/model.yaml': 'rules: [{ when: { system: /PRIVATE/ }, replies: [Leaked.] }]\nreplies: [Clean.]',
  })
  const env = {
    HOME: home.path,
    DSH_HOME: home.at('.dsh'),
    DSH_KIT_CACHE: cacheDir(),
    DEEPSEEK_API_KEY: key,
    HTTP_PROXY: 'http://proxy.invalid',
  }
  const script = 'env; dsh --profile headless hi; node -e "$0" "$DSH_HOME"/sessions/*/*/*'
  const printLog = `import(${JSON.stringify(new URL('../../index.ts', import.meta.url))}).then((kit) => console.log(JSON.stringify(kit.readSessionLog(process.argv[1]))))`
  const { stdout } = await dshKit(['shell', 'model.yaml', '--', 'sh', '-c', script, printLog], {
    cwd: home.at('work'),
    env,
  })
  expect(stdout).toMatch(/Clean\.\n.*"turn\/end"/)
  for (const secret of [key, 'proxy.invalid', 'PRIVATE']) expect(stdout).not.toContain(secret)
  expect(readdirSync(home.at('.dsh'))).toEqual(['AGENTS.md'])
})

test.concurrent('a piped task and --json use the stand-in, and it says so', async () => {
  const run = await dshKit(['shell', '--wire', 'messages', '--', 'dsh', '--profile', 'bare', '--json'], { input: 'hi' })
  expect(JSON.parse(run.stdout.split('\n').at(-1))).toEqual({ type: 'final', text: 'Hello from the scripted model.' })
  expect(run.stderr).toContain("the kit's runner stood in")
})

test.concurrent("with no command it opens the user's shell", async () => {
  const run = await dshKit(['shell'], { input: 'dsh --version; exit 4', env: { SHELL: '/bin/sh' } })
  expect([run.stdout, run.exitCode]).toEqual(['0.2.1-rc.2', 4])
})

test('a bad script or command line exits 2, an unknown command 127', async () => {
  using folder = scratch({ 'bad.yaml': 'replys: []' })
  expect(await dshKitHere(['shell', folder.at('bad.yaml'), '--', 'true'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"replies"'),
  })
  expect(await dshKitHere(['shell', 'dsh', 'web'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('after "--"'),
  })
  expect(await dshKit(['shell', '--', 'no-such-program'])).toMatchObject({ exitCode: 127 })
})
