// The solutions of lessons 12 and 13 as programs: run from their READMEs, and given bad input.
import { readdirSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { Folder } from '../../../kit/harness/home/folder.ts'
import { callTool, startMock } from '../../../mock-llm/index.ts'
import { CHECKOUT, scratch } from '../../support/cli.ts'
import { newCourse } from '../../support/lessons.ts'

const [RUNNER, ADAPTER] = ['12-harness-runner', '13-orchestration']
const PATIENT = { timeout: 120_000 }
const PATH = [join(CHECKOUT, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter)

test.for([RUNNER, ADAPTER])("%s: the solution's README runs, and prints what it shows", async (id) => {
  using home = scratch()
  const cwd = join(CHECKOUT, 'solutions', id)
  const steps = readFileSync(join(cwd, 'README.md'), 'utf8').matchAll(
    /^```sh\n([^`]*)```\n(?:\n```text\n([^`]*)```)?/gm,
  )
  const [install, enter, mock, ...rest] = [...steps].map(([, script, shown = '']) => ({
    script: script.replaceAll('~/', `${home.path}/`),
    shown: shown.split(/\n|…/),
  }))
  const bash = execa({ cwd, env: { PATH, DSH_KIT_TIMEOUT: '120' }, stdin: 'ignore', all: true })
  await bash('bash', ['-ec', install.script.replace('dsh-kit', 'dsh-kit.js')])
  const model = bash('bash', ['-ec', `${enter.script}exec ${mock.script}`], { reject: false })
  onTestFinished(async () => void (model.kill(), await model))
  expect(String(await new Promise((resolve) => model.stdout.once('data', resolve)))).toContain(mock.shown[0])
  for (const { script, shown } of rest) {
    const { all } = await bash('bash', ['-ec', enter.script + script])
    for (const piece of shown) expect(all, script).toContain(piece)
  }
})

let course
beforeAll(async () => {
  course = await newCourse('课程 #1')
  for (const id of [RUNNER, ADAPTER]) course.solve(id)
})
afterAll(() => course[Symbol.dispose]())

/** A new folder with these files, a model, and a way to start the program there. */
async function bench(id, files = {}, script = [{ text: 'Done.' }]) {
  const temp = scratch()
  const model = await startMock({ script })
  onTestFinished(() => model.close().then(temp[Symbol.dispose]))
  const folder = new Folder(temp.path)
  for (const [name, text] of Object.entries(files)) folder.write(name, text)
  const tmp = new Folder(folder.at('tmp')).path
  const start = (args, { env = {}, ...options } = {}) =>
    execa(process.execPath, [course.at(id, 'main.ts'), ...args], {
      cwd: temp.path,
      env: { MODEL_URL: model.url, MODEL_KEY: 'keyless', DEEPSEEK_BASE_URL: '', TMPDIR: tmp, ...env },
      reject: false,
      ...options,
    })
  return { folder, model, start }
}

describe('the runner', () => {
  const ARGS = ['--harness-dir', 'h', '--task-json', 't/task.json', '--out', 'out']
  const GOOD = { 'h/systemprompt.md': 'Be brief.', 't/task.json': '{"prompt":"Go."}' }

  test.for([
    [{}, ['--harness-dir', 'gone'], /gone: it does not exist/],
    [{}, ['--harness-dir', 't'], /is not a harness/],
    [{}, ['--harness-dir', 't/task.json'], /a file stands where a folder should be/],
    [{}, ['--task-json', 'h'], /it is a folder/],
    [{}, ['--timeout', 'soon'], /--timeout takes seconds/],
    [{}, ['--harnes'], /Unknown option/],
    [{ 't/task.json': '{"prompt":"Go.","gold":hush}' }, [], /task\.json is not valid JSON(?![^]*hush)/],
    [{ 't/task.json': 'null' }, [], /one JSON object/],
    [{ 't/task.json': '{"question":"Go."}' }, [], /"prompt" must be/],
    [{ 't/task.json': '{"prompt":"Go.","files":["a/../../h"]}' }, [], /inside the task file's folder/],
    [{ 't/task.json': '{"prompt":"Go.","files":["gone.csv"]}' }, [], /gone\.csv: it does not exist/],
    [{ 'h/guardrails.md': '---\ndisable_tools: [bash]\n---\n' }, [], /unknown key "disable_tools"/],
    [{ 'h/guardrails.md': '---\ndisabled_tools: [bash]\n' }, [], /never ends/],
    [{ 'h/LongTermMEMORY.md': Buffer.from('\uFEFFtext', 'utf16le') }, [], /not UTF-8/],
    [{ 'h/skills/my_skill/SKILL.md': '---\ndescription: x\n---\n' }, [], /my_skill: rename it/],
    [{ 'h/sub_agents/flat.md': 'x' }, [], /a folder that holds AGENT\.md/],
    [{ 'h/sub_agents/a/AGENT.md': 'No front matter.' }, [], /"description:"/],
    [{ 'out/result.json': 'An earlier run.' }, [], /out is not empty/],
  ])('refuses %o with %j, and changes nothing', async ([files, args, message]) => {
    const { folder, model, start } = await bench(RUNNER, { ...GOOD, ...files })
    const before = readdirSync(folder.path, { recursive: true })
    expect(await start([...ARGS, ...args])).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    })
    expect(readdirSync(folder.path, { recursive: true })).toEqual(before)
    expect(model.requests).toEqual([])
  })

  test('reads files with a BOM, CRLF, comments and block values as it reads clean ones', async () => {
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`
    const { model, start } = await bench(RUNNER, {
      't/task.json': saved('{\n"id": 7, "instructions": "Go."\n}\n'),
      'h/guardrails.md': saved('---\n# why\ndisabled_tools:\n  - bash # no shell\n  - "web_search"\n---\nOne.\nTwo.\n'),
      'h/skills/tidy/SKILL.md': saved(
        '---\nname: "tidy"\ndescription: >\n  Use when: a desk\n  is untidy\n---\nTidy.\n',
      ),
    })
    expect(JSON.parse((await start(ARGS)).stdout)).toMatchObject({ taskId: '7', status: 'completed' })
    const [{ system, tools, messages }] = model.requests
    expect(system).toContain('\n\nOne.\nTwo.\n\n')
    expect(tools.map(({ name }) => name)).not.toContain('bash')
    expect(JSON.stringify(messages)).toContain('Use when: a desk is untidy')
  })

  test.for([
    [{ 'h/guardrails.md': '---\ndisabled_tools: Bash\n---\n' }, /unknown tool "Bash".* bash,/],
    [{ 'h/plugin/broken.ts': 'export function apply( {' }, /plugin\/broken\.ts/],
    [{ 'h/plugin/exits.js': 'export function apply() { process.exit(7) }' }, /exit code: 7/],
  ])('reports %o as a failure, before any request', async ([files, message]) => {
    const { model, start } = await bench(RUNNER, { ...GOOD, ...files })
    const { exitCode, stdout } = await start(ARGS)
    expect([exitCode, JSON.parse(stdout).error.message]).toEqual([1, expect.stringMatching(message)])
    expect(stdout).not.toMatch(/\\n +at /)
    expect(model.requests).toEqual([])
  })

  test('keeps the trajectory and the work of a run that is stopped, and leaves no folder behind', async () => {
    const note = callTool('write', { file_path: 'note.txt', content: 'x' }, { text: 'Hm.\n```\n[ERROR] not one' })
    const { folder, model, start } = await bench(RUNNER, GOOD, [note, { hang: true }])
    const running = start(ARGS)
    await expect.poll(() => model.requests.length, PATIENT).toBe(2)
    running.kill('SIGINT')
    expect(JSON.parse((await running).stdout).error.code).toBe('STOPPED')
    const starts = folder.read('out/trajectory.md').match(/^(?:```|\[[A-Z]+\])/gm)
    expect(starts.join(' ')).toBe('``` [TASK] [ASSISTANT] [ACTION] [OBSERVATION] [ERROR] ```')
    expect([folder.read('out/workspace/note.txt'), readdirSync(folder.at('tmp'))]).toEqual(['x', []])
  })

  test('gives up at its deadline', async () => {
    const { start } = await bench(RUNNER, GOOD, [{ hang: true }])
    expect(JSON.parse((await start([...ARGS, '--timeout', '0.2'])).stdout).error.code).toBe('TIMEOUT')
  })
})

describe('the adapter', () => {
  const answers = ({ stdout }) => stdout.split('\n').map((line) => JSON.parse(line))
  const gist = ({ result, error }) => error?.code ?? result.stopReason ?? 'ok'

  test.for([
    [{}, ['--tenant', '../up'], /--tenant needs an id/],
    [{}, ['--require', 'flying'], /no capability "flying"/],
    [{}, ['--patch', 'gone.yml'], /gone\.yml does not exist/],
    [{ 'bad.yml': '- [' }, ['--patch', 'bad.yml'], /bad\.yml/],
    [{}, ['--credential', 'env/NOT_SET'], /env\/NOT_SET does not resolve/],
    [{ file: '' }, ['--state', 'file'], /not a directory/],
    [{ '.data/a/ledger.db': 'This was never a database, and stays as it is.' }, [], /file is not a database/],
  ])('refuses %o with %j', async ([files, args, message]) => {
    const { folder, start } = await bench(ADAPTER, files)
    const { exitCode, stderr } = await start(['--tenant', 'a', ...args], { input: '' })
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringMatching(message) })
    for (const [name, text] of Object.entries(files)) expect(folder.read(name)).toBe(text)
  })

  test('answers each bad line, and goes on', async () => {
    const rules = [
      { when: { user: 'Hang' }, replies: [{ hang: true }] },
      { when: { user: 'Fail' }, replies: [{ status: 401 }] },
    ]
    const { start } = await bench(ADAPTER, {}, { rules, replies: ['Done.'] })
    const cases = [
      ['\uFEFF{"do":"list"}', 'ok'],
      ['{"do":', 'bad_command'],
      ['null', 'bad_command'],
      ['{"do":"constructor"}', 'bad_command'],
      ['{"do":"start","prompt":"Go","idempotency_key":"k"}', 'bad_command'],
      ['{"do":"start","prompt":"Go","mode":"forever"}', 'bad_command'],
      ['{"do":"start","prompt":"Go","agentId":"lead"}', 'agent_exists'],
      ['{"do":"interrupt","agentId":"nobody"}', 'unknown_agent'],
      ['{"do":"start","prompt":"Fail","agentId":"f"}', 'ok'],
      ['{"do":"wait","agentId":"f"}', 'error'],
      ['{"do":"handOff","from":"f","prompt":"Go"}', 'not_completed'],
      ['{"do":"send","agentId":"f","text":"Again"}', 'not_continuable'],
      ['{"do":"start","prompt":"Hang","agentId":"o"}', 'ok'],
      ['{"do":"send","agentId":"o","text":"Again"}', 'not_continuable'],
      ['{"do":"start","prompt":"Hang","agentId":"c","mode":"continuable"}', 'ok'],
      ['{"do":"send","agentId":"c","text":"Queued"}', 'ok'],
      ['{"do":"interrupt","agentId":"c"}', 'ok'],
      ['{"do":"wait","agentId":"c"}', 'aborted'],
    ]
    const ended = await start(['--tenant', 'a', '--timeout', '60'], {
      input: cases.map(([line]) => `${line}\r\n\r\n`).join(''),
    })
    expect(answers(ended).slice(1).map(gist), ended.stderr).toEqual(cases.map(([, expected]) => expected))
    expect([ended.exitCode, ended.stdout]).toEqual([1, expect.stringContaining('"error":"AUTH: ')])
  })

  test('keeps a second process off a tenant, and after a SIGKILL starts no second child', async () => {
    const { model, start } = await bench(ADAPTER, {}, [{ hang: true }])
    const job = '{"do":"start","prompt":"Go","agentId":"j","idempotencyKey":"k"}\n'
    const first = start(['--tenant', 'a'])
    first.stdin.write(job)
    await expect.poll(() => model.requests.length, PATIENT).toBe(1)
    expect(await start(['--tenant', 'a'], { input: job })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('locked'),
    })

    first.kill('SIGKILL')
    await first
    // Its DSH ends a moment later, and holds the lock until then.
    const again = () => start(['--tenant', 'a'], { input: `${job}{"do":"wait","agentId":"j"}\n` })
    await expect
      .poll(
        async () =>
          answers(await again())
            .map(gist)
            .join(' '),
        PATIENT,
      )
      .toMatch(/^ok ok (?:lost|aborted)$/)
    expect(model.requests).toHaveLength(1)
  })
})
