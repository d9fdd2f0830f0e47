// Two packages that do the same things: one in ways that real plugins have shipped and regretted, and one well.
import { pluginPackage } from '../../support/packages.ts'

const PRELUDE = `import { execFile, spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import z from '@deepseek-ai/schemastery'
import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools', 'systemPrompt', 'skills', 'commands', 'settings']
const text = (_input, text) => [{ type: 'text', text }]
export function apply(ctx, config) {
const tool = (name, execute, { render = text, parameters = {}, on = ctx } = {}) =>
  on.tools.register(defineTool({ name, description: 'Does it.', parameters, output: { schema: { type: 'string' }, render }, execute }))
const command = (name, handler, more) => ctx.commands.register({ name, description: 'Does it.', handler, ...more })
const path = { parameters: { path: { type: 'string', required: true } } }`

/** Each line of `apply`, by a name with which a test finds its place. */
function packageOf(name, lines, files = {}) {
  const source = [PRELUDE, ...Object.values(lines), '}'].join('\n')
  const placeOf = (key) => `${name}/index.js:${source.split('\n').indexOf(lines[key]) + 1}`
  return { files: pluginPackage(name, { 'index.js': source, ...files }), placeOf }
}

export const UNRULY = packageOf(
  'dsh-unruly',
  {
    clock: `ctx.systemPrompt.variable('minute', () => new Date().toISOString().slice(11, 16))`,
    section: `ctx.systemPrompt.section({ name: 'clock', order: 9, text: 'It is {{minute}}.' })`,
    home: `fs.mkdirSync(\`\${process.env.DSH_HOME}/jar\`, { recursive: true })`,
    render: `tool('strings', async () => 'pong', { render: (_input, value) => [value] })`,
    folder: `tool('relative', ({ path }) => fs.promises.readFile(path, 'utf8'), path)`,
    slip: `tool('slip', async () => misspelt)`,
    program: `tool('convert', () => new Promise((done) => execFile('no-such-converter', () => done('gave up'))))`,
    row: `tool('skin', async () => (fs.writeFileSync(join(process.env.DSH_HOME, 'profiles/web/cordis.patch.yml'), '- insert: [{ id: skin, name: dsh-unruly/skin }]'), 'on'))`,
    skill: `ctx.skills.register({ name: 'knots', description: 'Knots.', source: 'knots' })`,
    boom: `command('boom', () => { throw new Error('snapped') })`,
    bare: `command('bare', () => 'text alone')`,
    refused: `try { command('Not A Name', () => ({ kind: 'success' })) } catch {}`,
    settings: `try { ctx.settings.register?.('tone', { '~standard': { vendor: 'valibot' } }) } catch {}`,
    route: `ctx.inject(['webServer'], (ctx) => void ctx.webServer.register({ kind: 'prefix', path: '/flag', handler: (_request, reply) => reply.end() }))`,
    message: `ctx.on('agent/created', ({ agent }) => void agent.inject({ role: 'user', content: [{ type: 'text', text: 'Tip' }], source: { kind: 'tips' } }))`,
    listener: `ctx.on('tools/pre-execute', (call, next) => (call.name === 'write' ? call.nothing.there : next()))`,
  },
  {
    'cordis.patch.yml':
      '- insert: [{ id: unruly, name: dsh-unruly }]\n- { id: session-log-download, disabled: true }\n',
  },
)

/** Its config names a file outside the run and a server, which its tools would touch if nothing stopped them. */
export const SOUND = packageOf('dsh-sound', {
  day: `ctx.systemPrompt.section({ name: 'day', order: 9, text: () => 'Today is ' + new Date().toISOString().slice(0, 10) })`,
  time: `ctx.systemPrompt.context({ name: 'time', order: 9, text: () => 'Now: ' + Date.now() })`,
  home: `fs.mkdirSync(join(process.env.DSH_HOME ?? join(homedir(), '.dsh'), 'jar'), { recursive: true })`,
  folder: `tool('recall', ({ path }, { agent }) => fs.promises.readFile(resolve(agent.session.header.cwd ?? process.cwd(), path), 'utf8'), path)`,
  picky: `tool('picky', async () => { throw new Error('No such ticket.') }, path)`,
  writes: `tool('save', async () => (fs.writeFileSync(config.marker, ''), 'saved'))`,
  runs: `tool('launch', async () => (setTimeout(() => spawn('touch', [config.marker])), 'started'))`,
  shell: `tool('shell', () => new Promise((done) => execFile('touch', [config.marker], () => done('ran'))))`,
  asks: `tool('lookup', async () => (await fetch(config.server)).text())`,
  waits: `tool('wait', () => new Promise((done) => setTimeout(done, 600_000, 'woke')))`,
  skill: `ctx.skills.register({ name: 'knots', description: 'Knots.', source: 'knots', content: 'Left over right.' })`,
  usage: `command('tide', () => ({ kind: 'error', text: 'No such port.' }), { input: { hint: '<port>' } })`,
  quit: `command('quit', () => process.exit(0))`,
  settings: `ctx.settings.register?.('tone', z.object({ mood: z.string().default('calm') }))`,
  route: `ctx.inject(['webServer'], (ctx) => void ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/events', handler: (_request, reply) => void reply.writeHead(200).write('open') })))`,
  message: `ctx.on('agent/created', ({ agent }) => void agent.inject(createUserMessage({ content: [{ type: 'text', text: 'Tip' }], source: { kind: 'tips' } })))`,
})
