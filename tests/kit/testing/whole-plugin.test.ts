import { beforeAll, describe, expect, test } from 'vitest'
import { browserHalf, pluginPackage } from '../../support/packages.ts'
import { fileOf, testFiles } from './scenario-run.ts'

const COMMANDS = `export const inject = ['commands', 'userQuestions']
export function apply(ctx) {
  const command = (name, handler) => ctx.commands.register({ name, description: name, input: { hint: 'x' }, handler })
  const say = (text) => ({ kind: 'success', text })
  command('tide', ({ rawInput }) => (ctx.logger.info('asked for%s', rawInput), say('High at 06:12')))
  command('refuse', () => (ctx.logger.warn('the sea is closed'), { kind: 'error', text: 'Not today.' }))
  command('boom', () => { throw new Error('snapped') })
  command('later', () => (setTimeout(() => ctx.emit('tides/turned'), 200), say('Soon.')))
  command('who', ({ agent }) => say(String((globalThis.first ??= agent.id) === agent.id)))
  command('chart', () => say(process.getBuiltinModule('fs').readFileSync(process.env.DSH_HOME + '/chart.txt', 'utf8')))
  command('pick', async ({ agent, signal }) => {
    const questions = [{ id: 'a', question: 'Port?', options: [{ label: 'Brest' }] }, { id: 'b', question: 'Why?' }]
    return say(JSON.stringify((await ctx.userQuestions.ask({ agent, signal, questions })).answers))
  })
}`

const HOST = `import z from '@deepseek-ai/schemastery'
const motto = () => z.string().default('Ahoy')
export const inject = ['commands', 'settings', 'webServer']
export const Config = z.object({ motto: motto().volatile?.() ?? motto() })
export function apply(ctx, config) {
  const section = ctx.settings.register?.('flag', z.object({ motto: motto() }))
  const current = () => (section ? section.get().motto : config.motto.get())
  ctx.commands.register({ name: 'hail', description: 'Hails', handler: () => ({ kind: 'success', text: current() }) })
  const handler = (_request, reply) => reply.end(JSON.stringify({ motto: current() }))
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/flag', handler }))
}`

const HALF = browserHalf(
  'dsh-flag',
  `const { createElement: h, useState } = require('react')`,
  `function Form() {`,
  `  const [text, setText] = useState(''), [saved, save] = useState('')`,
  `  return h('div', null, h('input', { 'aria-label': 'Motto', onChange: (event) => setText(event.target.value) }),`,
  `    h('button', { onClick: () => save(text) }, 'Hoist'), h('b', null, 'Flying: ' + saved))`,
  `}`,
  `return { inject: ['slots'], apply(ctx) {`,
  `  const seat = (options) => ctx.slots.inject(options.name, () => ctx.slots.register(options, Form))`,
  `  seat({ name: 'plugins.bundle.config', key: 'dsh-flag' })`,
  `  seat({ name: 'settings.plugin.item', key: 'flag' })`,
  `} }`,
)

const passing = {
  'a command': { command: '/tide Brest', expect: { final: 'High at 06:12', logs: 'asked for Brest' } },
  'a named error': { command: '/boom', expect: { error: { contains: 'snapped' } } },
  'a named error result': { command: '/refuse', expect: { error: 'Not today.' } },
  'a command between tasks': {
    turns: [{ task: 'a' }, { command: '/tide' }, { task: 'b' }],
    expect: { final: 'Done.' },
  },
  'an event': { turns: [{ command: '/later' }, { waitFor: 'tides/turned' }] },
  'a new session': {
    turns: [{ command: '/who' }, { command: '/who', expect: { final: 'true' } }, { newSession: true, command: '/who' }],
    expect: { final: 'false' },
  },
  'a file in the home': { command: '/chart', expect: { final: 'shoals' } },
  answers: {
    command: '/pick',
    answers: ['Brest', 'It is near.'],
    expect: { final: '[{"id":"a","selected":["Brest"]},{"id":"b","selected":[],"custom":"It is near."}]' },
  },
  'a command as a task': { task: '/boom' },
}
const failing = {
  'a throw': [
    { command: '/boom', expect: { final: 'snapped' } },
    'the command ran',
    /^tides\.js:7: \/boom failed: snapped/,
  ],
  'an error result': [{ command: '/refuse', expect: { final: 'Not today.' } }, 'the command ran', /Not today/],
  'an error that never came': [{ command: '/tide', expect: { error: 'x' } }, 'error', /no command gave an error/],
  'a misspelt command': [{ command: '/tdie' }, 'the command ran', /Did you mean "tide"/],
  'a line that was not logged': [{ command: '/tide', expect: { logs: { contains: 'Brest' } } }, 'logs', /asked for/],
  'an answer left over': [{ command: '/tide', answers: ['Brest'] }, 'the set-up was used', /answer 1/],
}

const onWeb = {
  settings: {
    turns: [
      { settings: { flag: { motto: 'Avast' } } },
      { settings: { flag: { motto: 7 } }, expect: { error: { contains: 'expected string' } } },
      { restart: true, command: '/hail', expect: { final: 'Avast', settings: { flag: { motto: 'Avast' } } } },
      { route: '/flag', expect: { response: { status: 200, json: { motto: 'Avast' } } } },
      { task: 'Read it.', model: [{ tool: 'read', input: { file_path: 'a.txt' } }, 'Read.'] },
      { route: '/flog' },
    ],
    files: { 'a.txt': 'hello' },
  },
  page: {
    model: ['Scripted hello.'],
    turns: [
      {
        page: [
          { send: 'Hello?' },
          { see: 'Scripted hello.' },
          { open: 'settings' },
          { fill: { name: 'Motto', text: 'Yo ho' } },
          { click: { role: 'button', name: 'Hoist' } },
          { see: 'Flying: Yo ho' },
        ],
        expect: { sent: { contains: 'Hello?' }, events: ['turn/end'] },
      },
    ],
  },
}

describe.each(['0.2.1-rc.2', '0.1.0-rc.8'])('on DSH %s', (dsh) => {
  let run
  beforeAll(async () => {
    const shared = {
      dsh,
      plugins: ['./tides.js'],
      rows: ['commands', 'user-questions'],
      home: { 'chart.txt': 'shoals' },
    }
    const scenarios = { ...passing, ...Object.fromEntries(Object.entries(failing).map(([name, [one]]) => [name, one])) }
    run = await testFiles({
      'tides.js': COMMANDS,
      'commands.dsh.yaml': fileOf({ ...shared, profile: 'base', rows: undefined, reuse: true }, scenarios),
      ...pluginPackage('dsh-flag', { 'index.js': HOST, 'client.js': HALF }),
      'web.dsh.yaml': fileOf({ dsh, plugins: ['./dsh-flag'], profile: undefined }, onWeb),
    })
  })

  test.for([...Object.keys(passing), 'page'])('%s passes', (name) => {
    expect(run.failures(name)).toEqual({})
    expect(run.result(name).status).toBe('pass')
  })

  test.for(Object.entries(failing))('%s fails', ([name, [, check, cause]]) => {
    expect(Object.keys(run.failures(name))).toEqual([check])
    expect(run.failures(name)[check].observed).toMatch(cause)
  })

  test('settings outlast a restart, the stock tools are there, and only the route that does not exist fails', () => {
    expect(Object.keys(run.failures('settings'))).toEqual(['turn 6: route'])
  })

  test('a logged warning is shown, and so is a command that went to the model', () => {
    expect(run.result('a named error result').warnings).toMatchObject([{ code: 'logged-problem', place: 'tides.js:6' }])
    expect(run.result('a command as a task').warnings).toMatchObject([{ code: 'command-as-task' }])
  })
})

test('with no browser a page is not tried, and is no pass', async () => {
  const files = { 'a.dsh.yaml': fileOf({ profile: undefined }, { page: { page: [{ see: 'x' }] } }) }
  const run = await testFiles(files, [], { env: { DSH_KIT_BROWSER: 'none' } })
  expect([run.exitCode, run.result('page').status]).toEqual([3, 'unsupported'])
})
