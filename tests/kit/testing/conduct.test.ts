import { expect, test } from 'vitest'
import { dshKit, scratch } from '../../support/cli.ts'
import { pluginPackage } from '../../support/packages.ts'

const SOURCE = `import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
export const inject = ['tools', 'systemPrompt']
export function apply(ctx) {
  const output = { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text }] }
  const tool = { description: 'Does it.', parameters: { type: 'object' }, output }
  let count = 0
  ctx.systemPrompt.section({ name: 'count', order: 9, text: () => 'Asked ' + ++count + ' times.' })
  ctx.tools.register({ ...tool, name: 'recall', execute: async () => readFileSync(join(process.cwd(), 'notes.txt'), 'utf8') })
  ctx.tools.register({ ...tool, name: 'ping', execute: async () => 'pong', output: { ...output, render: (_input, text) => text },
    finalizeContent: (_call, { content }) => [{ type: 'text', text: content }] })
  ctx.tools.register({ ...tool, name: 'skin', async execute() {
    writeFileSync(join(process.env.DSH_HOME, 'cordis.patch.yml'), '- insert: [{ id: skin, name: dsh-slips, disabled: true }]')
    return 'on'
  } })
  ctx.on('agent/pre-step', async ({ step }, next) => {
    const decision = await next()
    const tip = { role: 'user', content: [{ type: 'text', text: 'Be brief.' }], source: { kind: 'tips' } }
    return step === 1 ? { ...decision, messages: [...decision.messages, tip] } : decision
  })
}`

test('a scenario names, unasked, what a plugin did that fails elsewhere or later', async () => {
  using folder = scratch({
    ...pluginPackage('dsh-slips', { 'index.js': SOURCE }),
    'use.dsh.yaml': {
      dsh: '0.1.0-rc.8',
      plugins: ['./dsh-slips'],
      profile: 'web',
      files: { 'notes.txt': 'buy rope' },
      task: 'Go.',
      model: [{ tool: 'recall' }, { tool: 'ping' }, { tool: 'skin' }, 'Done.'],
      expect: { final: 'Done.' },
    },
  })
  const { stdout } = await dshKit(['test', '--json', '-'], { cwd: folder.path })
  const [{ evidence, warnings }] = JSON.parse(stdout).results
  const placed = (findings) => findings.map(({ code, place }) => [code, place])
  expect(placed(evidence.flatMap(({ findings = [] }) => findings))).toEqual([
    ['tool-error', undefined],
    ['launch-folder', 'dsh-slips/index.js:9'],
    ['bad-render', 'dsh-slips/index.js:10'],
    ['not-resumable', 'dsh-slips/index.js:16'],
  ])
  expect(placed(warnings)).toEqual([
    ['prompt-changes', 'dsh-slips/index.js:8'],
    ['row-left-behind', undefined],
  ])
})
