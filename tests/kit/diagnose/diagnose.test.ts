import { describe, expect, test } from 'vitest'
import { openDsh } from '../../../kit/testing/dsh.ts'
import * as diagnose from '../../../kit/diagnose/index.ts'
import { scratch } from '../../support/cli.ts'
import { OUTPUT, plugin, register } from '../check/plugins.ts'

/** All that the diagnoses say of one real turn with this plugin. */
async function explained(source, model = ['Hi.']) {
  using folder = scratch({ 'plugin.mjs': source })
  await using dsh = await openDsh({ profile: 'bare', model, imports: [diagnose.PLUGIN_WATCH] })
  const run = await dsh.headless('Go.', { plugins: [folder.at('plugin.mjs')] })
  return [
    ...(await diagnose.diagnoseBoot(run.stderr, dsh)),
    ...diagnose.diagnoseTurn(run, dsh),
    ...run.calls.flatMap((call) => diagnose.diagnoseCall(call, dsh)),
    ...diagnose.diagnoseEnding(run),
  ].map((diagnosis) => diagnose.explain(diagnosis).replaceAll(`${folder.path}/`, ''))
}

describe('a broken boot or turn', () => {
  test.each([
    ['a syntax error', 'export function apply() {\n  let = = 1\n}', /^plugin\.mjs:2: .* syntax error/],
    ['a missing package', "import 'left-out'", /needs the package "left-out"[^]*"dependencies"/],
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
      'an unknown prompt variable',
      plugin("ctx.systemPrompt.section({ name: 'intro', order: 1, text: 'Hello {{user}}' })"),
      /^plugin\.mjs:4: \{\{user\}\} in the prompt section "intro"[^]*Known variables: .*cwd/,
    ],
    ['process.exit', plugin('process.exit(0)'), /^plugin\.mjs:4: The plugin calls process\.exit/],
  ])('%s', async (_name, source, expected) => {
    expect(await explained(source)).toEqual([expect.stringMatching(expected)])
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

test('a row that only draws a warning is explained too', async () => {
  const stderr = 'dsh: warning: 1 entry did not activate\ndsh-demo: pending (waiting for service: shell)\n'
  expect(await diagnose.diagnoseBoot(stderr)).toEqual([
    expect.objectContaining({ row: 'dsh-demo', cause: expect.stringContaining('injects the service "shell"') }),
  ])
  expect(await diagnose.diagnoseBoot('a line that a plugin logged\n')).toEqual([])
})
