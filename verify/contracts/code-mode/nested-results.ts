// What becomes of the results of a program's calls, on a DSH that runs it in a thread.
import { readFileSync } from 'node:fs'
import { call } from '../../support/trials/desk.ts'
import type { PluginDesk } from '../../support/trials/plugin-desk.ts'
import { Family } from '../subagents/family.ts'
import { crewTrial as trial } from '../subagents/reports.ts'
import { program } from './boot.ts'

/** Puts each new agent that fits the condition into Code Mode. */
async function codeModeFor(desk: PluginDesk, condition: string): Promise<void> {
  await desk.mount('dsh-code-runtime-worker-thread')
  await desk.plugin(
    [],
    `ctx.on('agent/created', ({ agent }) => void (${condition} && agent.ctx.get('tools').presentAs('code')))`,
  )
}

export default [
  trial({
    id: 'code-mode/long-result-in-program',
    claim:
      'A program gets a long result whole. The log has it only if it fits `maxInlineBytes`, and otherwise its two ends and the file that holds it.',
    source: 'packages/spill/spill-policy/README.md',
    needs: ['program-threads'],
    given: { maxInlineBytes: 1000 },
    async act(desk, config) {
      await desk.mount('dsh-spill-local', { root: desk.at('spilt') })
      await desk.mount('dsh-spill-policy', config)
      await codeModeFor(desk, 'true')
      await desk.plugin(
        ['tools'],
        `ctx.tools.register({
          name: 'long', description: 'Answers at length.', parameters: { type: 'object', properties: { size: { type: 'number' } } },
          output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text }] },
          execute: async ({ size }) => '<' + 'x'.repeat(size - 2) + '>',
        })`,
      )
      const { calls, nestedCalls } = await desk.turn(
        program(
          'return [await tools.long({ size: 1000 }), await tools.long({ size: 1001 })].map((text) => text.length).join()',
        ),
      )
      return {
        got: calls[0]?.result,
        logged: nestedCalls.map(({ result = '' }) => {
          const path = /stored at: (\S+)\. /.exec(result)?.[1]
          return [Buffer.byteLength(result) <= 1000, result.match(/[<>]/g)?.join(''), path && readFileSync(path).length]
        }),
      }
    },
    expected: {
      got: '1000,1001',
      logged: [
        [true, '<>', undefined],
        [true, '<>', 1001],
      ],
    },
    control: { why: 'Both fit.', given: { maxInlineBytes: 1001 }, mustFail: ['logged'] },
  }),

  trial({
    id: 'code-mode/structured-answer-in-program',
    claim:
      'A structured answer that a child gives from a program counts only if that program ends well, and the program can call nothing after it.',
    source: 'packages/subagent/subagent-in-process-driver/README.md',
    needs: ['program-threads', 'workflow-threads'],
    given: { ending: "throw new Error('aground')" },
    async act(desk, { ending }) {
      await desk.mount('dsh-workflow-worker-thread')
      await desk.mount('dsh-tool-workflow')
      await codeModeFor(desk, 'agent.session.header.parentSession')
      const steps = [
        program(`await tools.structured_output({ depth: 1 }); ${ending}`),
        program(
          "await tools.structured_output({ depth: 2 }); await tools.look({}).then(() => { throw new Error('ran') }, () => {})",
        ),
      ]
      const family = new Family(desk, (_task, step) => steps[step] ?? 'Lost.')
      const script =
        "return agent('Child: a', { schema: { type: 'object', properties: { depth: { type: 'integer' } } } })"
      const { calls } = await family.play(call('workflow', { script, meta: { name: 'sound', description: 'Sound' } }))
      return { answer: calls[0]?.result?.match(/"depth": \d|null/)?.[0], requests: family.children.length }
    },
    expected: { answer: '"depth": 2', requests: 2 },
    control: { why: 'The first program ends well.', given: { ending: '' }, mustFail: ['answer', 'requests'] },
  }),
]
