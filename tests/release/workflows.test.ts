import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { beforeAll, expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { cacheDir } from '../../launcher/cache-dir.js'
import { CHECKOUT, scratch } from '../support/cli.ts'

const PREFIX = join(cacheDir(), 'actionlint')
const EXAMPLES = join(CHECKOUT, 'examples', 'workflows')
const actionText = readFileSync(join(CHECKOUT, 'action.yml'), 'utf8')
const { inputs, runs } = parse(actionText)

beforeAll(async () => {
  if (existsSync(join(PREFIX, 'bin', 'actionlint'))) return
  const channel = ['--override-channels', '-c', 'conda-forge']
  await execa('micromamba', ['create', '--yes', '--quiet', '--prefix', PREFIX, ...channel, 'actionlint'])
})

/** Lints a workflow in a repository that has the action where the examples check it out. */
async function lint(workflow) {
  using folder = scratch({ '.git/HEAD': '', '.github/workflows/w.yml': workflow, 'dsh-kit/action.yml': actionText })
  const env = { PATH: `${join(PREFIX, 'bin')}:${process.env.PATH}` }
  const { exitCode, all } = await execa('actionlint', ['-no-color'], {
    cwd: folder.path,
    env,
    all: true,
    reject: false,
  })
  return { exitCode, all }
}

test.each(readdirSync(EXAMPLES))(
  'actionlint accepts %s, and would notice an input that the action lacks',
  async (name) => {
    const workflow = readFileSync(join(EXAMPLES, name), 'utf8')
    expect(await lint(workflow)).toEqual({ exitCode: 0, all: '' })
    expect((await lint(workflow.replace('args:', 'argv:'))).all).toContain('input "argv" is not defined')
  },
)

test("actionlint accepts the kit's own workflow", async () => {
  const workflow = readFileSync(join(CHECKOUT, '.github', 'workflows', 'tests.yml'), 'utf8')
  expect(await lint(workflow)).toEqual({ exitCode: 0, all: '' })
})

// actionlint does not look into a composite action's steps, so they are given to it as a job.
test("actionlint accepts the action's steps", async () => {
  const typed = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]))
  const jobs = { action: { 'runs-on': 'ubuntu-latest', steps: runs.steps } }
  expect(await lint(stringify({ on: { workflow_call: { inputs: typed } }, jobs }))).toEqual({ exitCode: 0, all: '' })
})

test('no script has an expression in it', () => {
  const jobs = readdirSync(EXAMPLES).flatMap((name) =>
    Object.values(parse(readFileSync(join(EXAMPLES, name), 'utf8')).jobs),
  )
  const scripts = [runs, ...jobs].flatMap(({ steps }) => steps.flatMap((step) => step.run ?? []))
  expect(scripts.length).toBeGreaterThan(3)
  expect(scripts.join('\n')).not.toContain('${{')
})
