// Each line that should be reported ends in a comment that says as what. No other line may be.
import { beforeAll, expect, test } from 'vitest'
import { readUses } from '../../../kit/diff/plugin/read-uses.ts'
import { scratch } from '../../support/cli.ts'
import { browserHalf, pluginPackage } from '../../support/packages.ts'
import { lockedComparison } from './surfaces.ts'

let comparison
beforeAll(async () => void (comparison = await lockedComparison()))

function expectMarked(files, manifest = {}) {
  const all = pluginPackage('p', files, { manifest })
  using folder = scratch(all)
  const { uses, unresolved } = readUses(folder.at('p'), comparison, 'p')
  const reported = [
    ...uses.flatMap(({ change, places, standing }) =>
      places.map(
        (place) =>
          `${place} ${standing === 'bare' ? '' : `${standing} `}${change.path.join('.').replace('@deepseek-ai/', '')}`,
      ),
    ),
    ...unresolved.map(({ place }) => `${place} ?`),
  ]
  const marked = Object.entries(all).flatMap(([name, text]) =>
    String(text)
      .split('\n')
      .flatMap((line, at) =>
        (/ ⇒ (.+?)\r?$/.exec(line)?.[1].split(', ') ?? []).map((mark) => `${name}:${at + 1} ${mark}`),
      ),
  )
  expect(reported.toSorted()).toEqual(marked.toSorted())
}

test('follows the context through aliases, helpers, other files and code that nothing calls', () => {
  expectMarked({
    'index.js': `import { delegate } from './delegate.js'
import { settingsNamespace as ns, SettingsConflictError } from '@deepseek-ai/dsh-settings' // ⇒ dsh-settings.settingsNamespace
import * as llm from '@deepseek-ai/dsh-llm'
import '@deepseek-ai/dsh-settings-file' // ⇒ dsh-settings-file
export const inject = ['subagents', 'codeRuntime'] // ⇒ codeRuntime
const RELOAD_FAILED = 'hmr/config-update-failed'
export function apply(c) {
  const { subagents: children, shell } = c
  delegate({ children })
  shell['run']({}) // ⇒ shell.run
  c.get('settings').register(ns('x'), {}) // ⇒ settings.register
  c.on(RELOAD_FAILED, () => llm.CallId('x')) // ⇒ hmr/config-update-failed, dsh-llm.CallId
  c.inject(['jobs'], (inner) => inner.jobs.onJobDone(() => {})) // ⇒ jobs.onJobDone
  c.on('agent/created', ({ agent: a }) => a.session.events.length) // ⇒ Session.events
  c.agents.list().forEach((each) => each.session.events) // ⇒ Session.events
  c.on('session/event', (_session, event) => event.type === 'assistant/chunk') // ⇒ assistant/chunk
  c.on('tools/pre-execute', (exec) => exec.name === 'str_replace_editor') // ⇒ str_replace_editor
  c.tools.register({ name: 't', execute: (_input, run) => run.agent.session.events }) // ⇒ Session.events
  c.agents.get('a').followup({ content: [], source: { kind: 'plugin' } }) // ⇒ MessageSourceMap.plugin
  fetch('http://127.0.0.1/api/session.create') // ⇒ session.create
}
export function neverCalled(ctx) {
  return ctx.subagents.followup() // ⇒ subagents.followup
}`,
    'delegate.js': `export const delegate = async (tools) =>\r
  tools.children.start('spawn', { // ⇒ subagents.start\r
    label: '终🙂',\r
    persona: 'terse', // ⇒ SubagentStartRequest.persona\r
  })`,
  })
})

test('finds an option that the newer method ignores, and a call that needs other arguments', () => {
  expectMarked({
    'index.js': `export default async function (ctx) {
  const request = { prompt: [], toolFilter: {} } // ⇒ SubagentStartRequest.toolFilter
  ctx.subagents.startActivation({ provider: 'spawn', request: { ...request } })
  ctx.agents.announce(ctx.agents.get('a')) // ⇒ agents.announce
  ctx.agents.announce(...arguments)
  ctx.sandbox.confine([], policy) // ⇒ sandbox.confine
  await ctx.sandbox.confine([], policy)
  ctx.on('agent/disposed', () => {})
  ctx.llm.prepareCall({})
}`,
  })
})

test("raises no alarm over the plugin's own names, comments, strings or tests", () => {
  expectMarked({
    'index.js': `import { Service } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'
// ctx.subagents.start('spawn') and {{cwd}} were here.
export const inject = ['tools']
function apply2(patch) { return patch.settings.get('x') }
function draw(ctx) { ctx.subagents.start() }
class Runner extends Service {
  constructor(ctx) { super(ctx, 'codeRuntime') }
}
export function apply(ctx) {
  const settings = new Map()
  settings.get('x')
  draw({ subagents: { start() {} } })
  apply2({ settings })
  { const ctx = { shell: { run() {} } }; ctx.shell.run() }
  ;[1].forEach((ctx) => ctx.shell.run())
  console.log('ctx.settings.register is not a function', 'hmr/config-update-failed')
  ctx.plugin(Runner)
  ctx.codeRuntime.run()
  const session = { events: [] }
  ctx.tools.register(defineTool({ name: 't', execute: (input) => [session.events, input.agent.session.events] }))
  ctx.agents.get('a').followup({ content: [], source: { kind: 'mine' } })
}`,
    'tests/old.test.js': `export function apply(ctx) { ctx.subagents.start() }`,
    'node_modules/x/index.js': `export function apply(ctx) { ctx.subagents.start() }`,
    'cordis.patch.yml': `- insert: [{ id: p, name: p, config: { persona: '{{cwd}}' } }]\n- { id: tool-ralph, disabled: true }\n`,
  })
})

test('reads TypeScript by its types, and drops what is imported only as a type', () => {
  expectMarked({
    'src/index.ts': `import { type Context, Service } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { CodeRuntime } from '@deepseek-ai/dsh-code-runtime'
import type { SettingsProvider } from '@deepseek-ai/dsh-settings'
type Mine = Context & { runtime?: CodeRuntime }
enum Mode { Quick }
export class Helper {
  constructor(private readonly host: Mine) {}
  run = async (who: Agent | undefined) => {
    await this.host.shell.run({} as never) // ⇒ shell.run
    return who!.session.events // ⇒ Session.events
  }
}
export default class Plugin extends Service {
  static inject = ['apiProxy'] // ⇒ apiProxy
  start() { this.ctx.settings.get('x') } // ⇒ settings.get
}`,
  })
})

test('reads built output: minified, CommonJS, and a browser half', () => {
  expectMarked({
    'index.js': `var r=["shell"];function n(e){e.shell.run({})}export{n as apply,r as inject} // ⇒ shell.run`,
    'lib/common.cjs': `const dsh_llm_1 = require('@deepseek-ai/dsh-llm')
exports.apply = function (e) { (0, dsh_llm_1.CallId)(e.subagents.start) } // ⇒ dsh-llm.CallId, subagents.start`,
    'client.js': browserHalf(
      'p',
      `const { Button, IconCodeOutline16 } = require('@deepseek-ai/dsh-client-ui-primitives') // ⇒ dsh-client-ui-primitives.IconCodeOutline16`,
      `require('react'), require('@deepseek-ai/dsh-client-runtime/client') // ⇒ dsh-client-runtime/client`,
      `return { inject: ['slots', 'settingsScope'], apply(e) { // ⇒ settingsScope`,
      `  e.slots.register({ name: 'settings.plugin.item' }, () => null) // ⇒ settings.plugin.item`,
      `  e.slots.register({ name: 'settings.section' }, () => null)`,
      `} }`,
    ),
  })
})

test('finds a prompt variable only where a prompt fills it in', () => {
  expectMarked({
    'index.js': `const RULES = \`You are {{model}}.
Work in {{cwd}}.\${'' /* ⇒ cwd
*/}\`
const TEMPLATE = 'for another engine: {{cwd}}' // ⇒ ?
export function apply(ctx) {
  ctx.systemPrompt.section({ name: 'a', text: () => ['Rules:', RULES].join(' ') })
  ctx.systemPrompt.section({ name: 'b', text: 'Write {{cwd}}.', interpolate: false })
}`,
  })
  expectMarked({
    'index.js': `export function apply(ctx) {
  ctx.systemPrompt.variable('cwd', () => '.')
  ctx.systemPrompt.section({ name: 'a', text: 'Work in {{cwd}}.' })
}`,
  })
})

test("reads the rows, packages and config keys of the plugin's patch", () => {
  expectMarked({
    'cordis.patch.yml': `- id: system-prompt
  config:
    persona: > # ⇒ system-prompt.persona
      You work
      in {{cwd}} ⇒ cwd
- id: tools
  config: { mode: code } # ⇒ tools.mode
- id: llm-deepseek
  config: { apiKeyEnv: MY_KEY }
- id: tool-ralph # ⇒ tool-ralph
  disabled: false
- insert:
    - { id: p, name: p, inject: [webRuntime] } # ⇒ webRuntime
    - { id: files, name: '@deepseek-ai/dsh-settings-file' } # ⇒ dsh-settings-file
`,
  })
})

test('tells code that asks first from code that has a way for each runtime', () => {
  expectMarked({
    'index.js': `export function apply(ctx) {
  ctx.settings.register?.('x', {}) // ⇒ guarded settings.register
  if (typeof ctx.subagents.startActivation === 'function') ctx.subagents.startActivation({})
  else ctx.subagents.start('spawn', { persona: '' }) // ⇒ handled subagents.start, handled SubagentStartRequest.persona
  ctx.subagents.reportFrom() // ⇒ subagents.reportFrom
  const { run } = ctx.shell // ⇒ guarded shell.run
  if (!run) return
}
export function forgotten(ctx) {
  ctx.subagents.startContinuable({}) // ⇒ subagents.startContinuable
}`,
    'stored.js': `export function apply(ctx) { count(ctx.sessions.get('a'), 'snapshotEvents' in ctx.sessions.get('a')) }
const count = (log, isNew) => (isNew ? log.snapshotEvents() : log.events) // ⇒ handled Session.events`,
    'invariant.js': `export const inject = ['invariants'] // ⇒ idle invariants\nexport function apply() {}`,
  })
})

test('says what it could not resolve', () => {
  expectMarked({
    'index.js': `export const inject = ['tides'] // ⇒ ?
export async function apply(ctx, config) {
  ctx.subagents[config.method]() // ⇒ ?
  ctx.on(config.event, () => {}) // ⇒ ?
  await import(config.module) // ⇒ ?
  config.table[config.key]
}`,
    'deep.js': `x = ${'['.repeat(30_000)} // ⇒ ?`,
    'broken.js': `const fine = 1\nconst = 2 // ⇒ ?`,
  })
})
