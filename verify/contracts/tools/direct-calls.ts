import { notesOf } from '../../support/core/notes.ts'
import { adapterTrial as trial } from '../model/boot.ts'

export default trial({
  id: 'tools/direct-call-cancelled',
  claim:
    "A plugin's own call that is cancelled beforehand or at the gate never runs, and says so. Nor does one whose arguments are not JSON.",
  source: 'packages/core/tools/README.md',
  given: { cancels: true },
  async act(desk, { cancels }) {
    const body = `
      const controllers = {}
      const reached = []
      const cancel = (id) => ${cancels} && controllers[id].abort()
      ctx.tools.register(defineTool({
        name: 'direct',
        description: 'Runs.',
        parameters: {},
        output: { schema: { type: 'string' }, render: (_input, text) => [{ type: 'text', text }] },
        async execute(_input, { callId }) {
          reached.push('body ' + callId)
          if (callId === 'in-body') cancel(callId)
          return 'Ran.'
        },
      }))
      ctx.on('tools/pre-execute', ({ callId }, next) => {
        reached.push('gate ' + callId)
        if (callId === 'at-gate') cancel(callId)
        return next()
      })
      const results = []
      for (const callId of ['sound', 'before', 'at-gate', 'in-body', 'no-json']) {
        const { signal } = (controllers[callId] = new AbortController())
        if (callId === 'before') cancel(callId)
        const input = callId === 'no-json' ? { depth: NaN } : {}
        results.push(await ctx.tools.execute({ callId, name: 'direct', arguments: input, signal }))
      }
      note('direct', {
        reached,
        outcomes: results.map(({ isError, error }) => (isError ? (error.info?.code ?? 'error') : 'ok')),
        told: results.map(({ content }) => content.map(({ type, text }) => type + ' ' + text.split(':')[0]).join()),
      })`
    await desk.plugin(['tools'], body, `import { defineTool } from '@deepseek-ai/dsh-tools'`)
    return { ...notesOf(desk.dsh)<Record<string, string[]>>('direct').at(-1) }
  },
  expected: {
    reached: ['gate sound', 'body sound', 'gate at-gate', 'gate in-body', 'body in-body'],
    outcomes: ['ok', 'ABORTED_BEFORE_DISPATCH', 'ABORTED_BEFORE_DISPATCH', 'ABORTED', 'error'],
    told: ['text Ran.', ...Array(4).fill('text Error')],
  },
  control: { why: 'Nothing is cancelled.', given: { cancels: false }, mustFail: ['reached', 'outcomes', 'told'] },
})
