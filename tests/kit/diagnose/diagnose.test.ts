import { describe, expect, test } from 'vitest'
import { openDsh } from '../../../kit/testing/dsh.ts'
import * as diagnose from '../../../kit/diagnose/index.ts'
import { scratch } from '../../support/cli.ts'
import { OUTPUT, plugin, register } from '../check/plugins.ts'
import { findingText } from '../../../kit/report/wording.ts'

/** All that the diagnoses say of one real turn with this plugin. */
async function explained(source, model = ['Hi.'], version = '0.2.1-rc.2') {
  using folder = scratch({ 'plugin.mjs': source })
  await using dsh = await openDsh({ dsh: version, profile: 'bare', model })
  const run = await dsh.headless('Go.', { plugins: [folder.at('plugin.mjs')] })
  return [
    ...(await diagnose.diagnoseBoot(run, dsh.instance.runtime)),
    ...diagnose.diagnoseTurn(run),
    ...run.calls.flatMap((call) => diagnose.diagnoseCall(call, run)),
    ...diagnose.diagnoseSwallowed(run),
    ...diagnose.diagnoseEnding(run),
  ].map((finding) => findingText(finding).replaceAll(`${folder.path}/`, ''))
}

describe.concurrent.for(['0.2.1-rc.2', '0.1.0-rc.8'])('a broken boot or turn on %s', (version) => {
  test.each([
    ['a syntax error', 'export function apply() {\n  let = = 1\n}', /^plugin\.mjs:2: .* syntax error/],
    ['a missing package', "import 'left-out'", /^plugin\.mjs:1: .*needs the package "left-out"[^]*"dependencies"/],
    [
      'a whole JSON Schema in defineTool',
      plugin(register("parameters: { type: 'object', properties: {} }")),
      /^plugin\.mjs:4: The tool "shout" gives defineTool a whole JSON Schema as "parameters"/,
    ],
    [
      'inputSchema in a raw tool',
      plugin(`ctx.tools.register({ name: 'raw', description: 'd', inputSchema: { type: 'object' }, ${OUTPUT} })`),
      /^plugin\.mjs:4: The tool "raw" has "inputSchema" in place of "parameters"/,
    ],
    [
      'a raw tool that the model refuses',
      plugin(`ctx.tools.register({ name: 'raw', description: 'd', parameters: { a: { type: 'string' } }, ${OUTPUT} })`),
      /input schema of tool "raw"[^]*type: "object"/,
    ],
    [
      'a tool whose name the model refuses',
      plugin(`ctx.tools.register({ name: 'a.b', description: 'd', parameters: { type: 'object' }, ${OUTPUT} })`),
      /the tool name "a\.b" must match[^]*Rename the tool\./,
    ],
    [
      'an unknown prompt variable',
      plugin("ctx.systemPrompt.section({ name: 'intro', order: 1, text: 'Hello {{user}}' })"),
      /^plugin\.mjs:4: \{\{user\}\} in the prompt section "intro"[^]*Known variables: .*model/,
    ],
    ['no apply', 'export const name = 1', /^plugin\.mjs: .*\[bad-module\]\nExport a function named apply/],
    ['a throw', plugin("throw new Error('boom')"), /^plugin\.mjs:4: .* threw while it loaded: boom \[row-threw\]/],
    [
      'a missing service',
      "\nexport const inject = ['shell']\nexport function apply() {}",
      /^plugin\.mjs:2: .*injects the service "shell".*\[row-pending\]\nThe profile "headless" has/,
    ],
    [
      'an inject callback',
      plugin("ctx.inject(['tools'], () => { throw new Error('unseen') })"),
      /^plugin\.mjs:4: .*inject callback.*unseen \[swallowed-error\]/,
    ],
    [
      'a listener',
      plugin("ctx.on('session/event', async () => { throw 'unseen' })"),
      /^plugin\.mjs:4: .*listener of "session\/event".*unseen/,
    ],
    [
      'a disposer',
      plugin("ctx.effect(() => () => { throw new Error('unseen') })"),
      /^plugin\.mjs:4: .*disposer.*unseen/,
    ],
    ['process.exit', plugin('process.exit(0)'), /^plugin\.mjs:4: The plugin calls process\.exit/],
  ])('%s', async (_name, source, expected) => {
    expect(await explained(source, ['Hi.'], version)).toEqual([expect.stringMatching(expected)])
  })
})

test('a refused result is explained by its key', async () => {
  const schema = "{ type: 'object', additionalProperties: false, properties: { note: { type: 'string' } } }"
  const execute = "execute: async ({ text }) => (text === 'a' ? { extra: 1 } : { note: undefined })"
  const source = plugin(register(`output: { schema: ${schema}, render: () => [] }, ${execute}`))
  const calls = ['a', 'b'].map((text) => ({ tool: 'shout', input: { text } }))
  expect(await explained(source, [...calls, 'Done.'])).toEqual([
    expect.stringContaining('"shout" returned "value.extra", which its closed output schema does not declare'),
    expect.stringContaining('"value.note" is undefined'),
  ])
})

describe('what is left open', () => {
  const imports = "import fs from 'node:fs'; import http from 'node:http'; import { spawn } from 'node:child_process'"

  test('each handle is named with its line', async () => {
    const lines = [
      'setInterval(() => {}, 1000)',
      "http.createServer().listen(0, '127.0.0.1')",
      "fs.watch('.', () => {})",
      "fs.watchFile('absent', () => {})",
      "spawn('sleep', ['600'])",
    ]
    const found = await explained(plugin(lines.join('\n'), { imports }))
    expect(found.map((text) => /^plugin\.mjs:(\d+): A (\w+)/.exec(text)?.slice(1).join(' '))).toEqual([
      '4 timer',
      '5 server',
      '6 watcher',
      '7 watcher',
      '8 child',
    ])
  })

  test('handles that are unref’d, closed on unload or soon over raise no alarm', async () => {
    const source = plugin(
      `setInterval(() => {}, 10).unref()
      http.createServer().listen(0, '127.0.0.1').unref()
      fs.watch('.', { persistent: false })
      ctx.effect(() => { const watcher = fs.watch('.'); return () => watcher.close() })
      ctx.effect(() => () => void setTimeout(() => {}, 1800))`,
      { imports },
    )
    expect(await explained(source)).toEqual([])
  })
})
