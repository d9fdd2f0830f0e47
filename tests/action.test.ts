import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { result, run } from './kit/report/samples.ts'
import { CHECKOUT, ownCache, scratch } from './support/cli.ts'

const { runs } = parse(readFileSync(join(CHECKOUT, 'action.yml'), 'utf8'))

/** Runs one of the action's scripts with the shell options that GitHub uses. */
async function runStep(id, folder, env) {
  const output = folder.write('github-output', '')
  const script = runs.steps.find((step) => step.id === id).run
  const { exitCode } = await execa('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
    cwd: folder.path,
    reject: false,
    env: {
      GITHUB_ACTION_PATH: CHECKOUT,
      GITHUB_OUTPUT: output,
      KIT_COMMAND: 'verify',
      KIT_ARGS: '',
      KIT_DSH: '',
      ...env,
    },
  })
  return { exitCode, outputs: readFileSync(output, 'utf8') }
}

test('each line of args is one argument, taken literally, the table goes to the summary, and the exit code is passed on', async () => {
  using folder = scratch({ 'my results.json': run([result('a/a', 'fail')]) })
  const name = '$(touch made) "*".xml'
  const env = {
    KIT_COMMAND: 'report',
    GITHUB_STEP_SUMMARY: folder.at('summary'),
    KIT_ARGS: `  my results.json\r\n\n--junit=${name}\n`,
  }
  expect(await runStep('run', folder, env)).toEqual({ exitCode: 1, outputs: 'exit-code=1\n' })
  expect(readdirSync(folder.path).toSorted()).toEqual([name, 'github-output', 'my results.json', 'summary'])
  expect(readFileSync(folder.at('summary'), 'utf8')).toContain('| `a/a` | ❌ [fail](#finding-1) |')
})

test('a list of releases gives a column each, also to those that cannot be had', async () => {
  using folder = scratch({ 'my dsh/empty': '' })
  const env = { KIT_ARGS: 'headless/no-task', KIT_DSH: './my dsh\r\n./b, ./c ./*\n\n', GITHUB_STEP_SUMMARY: 'summary' }
  expect((await runStep('run', folder, env)).exitCode).toBe(3)
  expect(readFileSync(folder.at('summary'), 'utf8')).toContain('| contract | ./my dsh | ./b | ./c | ./\\* |')
})

test('the cache is keyed by the version that a tag stands for, and DSH_KIT_CACHE is the folder that is saved', async () => {
  using folder = scratch()
  let latest = '7.0.0'
  const name = '@deepseek-ai/dsh'
  await using registry = createServer((_request, response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
    response.end(JSON.stringify({ name, 'dist-tags': { latest }, versions: { [latest]: { name, version: latest } } }))
  })
  await once(registry.listen(0, '127.0.0.1'), 'listening')
  const env = {
    RUNNER_OS: 'Linux',
    RUNNER_ARCH: 'X64',
    ...ownCache(folder.at('my cache')),
    npm_config_registry: `http://127.0.0.1:${registry.address().port}/`,
    npm_config_cache: folder.at('npm'),
    no_proxy: '127.0.0.1',
  }
  const outputsFor = async (more) => (await runStep('cache', folder, { ...env, ...more })).outputs
  const first = await outputsFor({ KIT_DSH: 'latest' })
  expect(first).toMatch(/^key=dsh-kit-Linux-X64-[\da-f]{40}\npath=.*\/my cache\n$/)
  expect(await outputsFor({ KIT_ARGS: '--dsh=7.0.0' })).toBe(first)
  folder.write('hi.dsh.yaml', { dsh: 'latest', task: 'Hi.', model: ['Hi.'] })
  const testing = { KIT_COMMAND: 'test', KIT_ARGS: '--junit out.xml' }
  expect(await outputsFor(testing)).toBe(await outputsFor({ ...testing, KIT_DSH: '7.0.0' }))
  latest = '7.0.1'
  expect(await outputsFor({ KIT_DSH: 'latest' })).not.toBe(first)
})
