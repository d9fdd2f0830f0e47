import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { describe, expect, test } from 'vitest'
import { SOUND, UNRULY } from '../kit/check/kinds.ts'
import { check, checkIn, LINES, plugin, register } from '../kit/check/plugins.ts'
import { scratch } from '../support/cli.ts'
import { browserHalf, pluginPackage } from '../support/packages.ts'

const [NEW, OLD] = LINES

/** The lines that register every tool and every command. */
const [TOOL_HELPER, COMMAND_HELPER] = ['dsh-unruly/index.js:12', 'dsh-unruly/index.js:13']

describe.each(LINES)('on DSH %s', (version) => {
  test('each kind of fault is named, with its line', async () => {
    const run = await check(UNRULY.files, ['./dsh-unruly', '--dsh', version, '--no-browser'])
    const at = UNRULY.placeOf
    const expected = [
      ['registration-refused', COMMAND_HELPER],
      ...(version === OLD ? [['registration-refused', at('settings')]] : []),
      ['not-resumable', at('message')],
      ['stock-broken', at('listener')],
      ['trial-failed', at('slip')],
      ['bad-render', TOOL_HELPER],
      ['trial-failed', at('boom')],
      ['trial-failed', COMMAND_HELPER],
      ['bad-skill', at('skill')],
      ['needs-dsh-home', at('home')],
      ['launch-folder', at('folder')],
      ['reload-failed', at('route')],
      ['row-left-behind', at('row')],
    ]
    expect(new Set(run.findings.map(({ code, place }) => `${code} ${place}`))).toEqual(
      new Set(expected.map((pair) => pair.join(' '))),
    )
    expect(run.warnings).toMatchObject([
      { code: 'prompt-changes', place: at('clock') },
      {
        code: 'stock-changed',
        place: 'dsh-unruly/cordis.patch.yml:2',
        cause: expect.stringContaining('the command "/export"'),
      },
      { code: 'missing-program', place: at('program'), row: 'unruly' },
    ])
    expect(run.exitCode).toBe(1)
  })

  test('the same things done well raise no alarm, and no trial acts outside the run', async () => {
    using folder = scratch(SOUND.files)
    let visits = 0
    await using server = createServer((_request, reply) => reply.end(String(++visits)))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const config = JSON.stringify({ marker: folder.at('marker'), server: `http://127.0.0.1:${server.address().port}/` })

    const run = await checkIn(folder.path, ['./dsh-sound', '--dsh', version, '--config', config])

    expect([run.faults, run.warnings, run.exitCode]).toEqual([[], [], 0])
    expect({ visits, marked: existsSync(folder.at('marker')) }).toEqual({ visits: 0, marked: false })
    for (const said of [
      'recall: one two three',
      '/tide example: No such port.',
      'It adds these skills: knots',
      'GET /events: status 200',
      /Not tried:[^]*save: it writes to .*marker/,
      /Not tried:[^]*shell: it runs "touch"/,
      /Not tried:[^]*lookup: it asks 127\.0\.0\.1/,
      /Not tried:[^]*wait: it takes more than 3 s/,
      /Not tried:[^]*\/quit: it ends DSH/,
    ])
      expect(run.text).toMatch(said)
  })
})

describe('the page', () => {
  test('a half with a wrong id takes it down, and the report has its screenshot', async () => {
    const files = pluginPackage('dsh-badge', { 'client.js': browserHalf('badge', 'return { apply() {} }') })
    const run = await check(files, ['./dsh-badge', '--dsh', NEW])
    expect(run.faults).toEqual([expect.stringMatching(/^dsh-badge\/client\.js:1: .*registers under the id "badge"/)])
    const { screenshot } = run.results.find(({ id }) => id === 'check/page')
    expect(Buffer.from(screenshot, 'base64').subarray(1, 4).toString()).toBe('PNG')
  })

  test('a component that crashes only in the settings fails, on a plugin that needs web', async () => {
    const client = browserHalf(
      'dsh-form',
      `return { inject: ['slots'], apply(ctx) {`,
      `  const seat = { name: 'settings.section', id: 'form', label: 'Form', order: 99 }`,
      `  ctx.slots.inject(seat.name, () => ctx.slots.register(seat, (props) => props.no.such))`,
      `} }`,
    )
    const files = pluginPackage('dsh-form', { 'index.js': plugin('', { inject: ['webServer'] }), 'client.js': client })
    const run = await check(files, ['./dsh-form', '--dsh', OLD])
    expect(run.findings).toMatchObject([{ code: 'slot-crashed', place: 'dsh-form/client.js:4' }])
    expect(run.warnings).toMatchObject([{ code: 'needs-web', cause: expect.stringContaining('"webServer"') }])
  })

  test.each([
    ['with no browser', [], { DSH_KIT_BROWSER: 'none' }, 'apt-get install chromium'],
    ['on a profile that has none', ['--profile', 'bare'], {}, '--profile web'],
  ])('%s it is no pass', async (_name, flags, env, cure) => {
    const files = pluginPackage('dsh-badge', { 'client.js': 'export const broken = 1' })
    const run = await check(files, ['./dsh-badge', '--dsh', OLD, ...flags], { env })
    expect(run.results.find(({ id }) => id === 'check/page')).toMatchObject({
      status: 'unsupported',
      reason: expect.stringContaining(cure),
    })
    expect(run.text).toMatch(/Not tried:\s+the page/)
    expect(run.exitCode).toBe(0)
  })
})

test.each([
  [
    'DSH_HOME',
    plugin("join(process.env.DSH_HOME, 'jar')", { imports: "import { join } from 'node:path'" }),
    'needs-dsh-home',
  ],
  [
    'a program',
    plugin("spawn('no-such-daemon')", { imports: "import { spawn } from 'node:child_process'" }),
    'missing-program',
  ],
  ['a second apply', `let isUp; ${plugin(`if (!isUp) ${register()}; isUp = true`)}`, 'reload-failed'],
])('a plugin that takes %s for granted fails', async (_name, source, code) => {
  const run = await check({ 'plugin.mjs': source }, ['plugin.mjs', '--profile', 'bare'])
  expect(run.findings).toMatchObject([{ code, place: 'plugin.mjs:4' }])
})

test('--with puts companions beside it, and lists nothing of theirs as its own', async () => {
  const files = {
    'plugin.mjs': plugin(register(), { inject: ['tools', 'ledger'] }),
    ...pluginPackage('dsh-ledger', { 'index.js': plugin(`ctx.provide('ledger', {}); ${register("name: 'book'")}`) }),
  }
  const run = await check(files, ['plugin.mjs', '--profile', 'bare', '--with', './dsh-ledger'])
  expect([run.faults, run.exitCode]).toEqual([[], 0])
  expect(run.text).toMatch(/It adds these tools:\s+shout\(text\): Shouts a text\.\s+- It adds no prompt/)
})
