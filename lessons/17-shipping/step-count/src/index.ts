// The plugin. It is finished: your work is everything around it.
import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'step-count'
export const inject = ['tools']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'step_count',
      description: 'Tell how many steps this session has begun.',
      parameters: {},
      output: { schema: { type: 'integer' }, render: (_args, steps) => [{ type: 'text', text: `Steps: ${steps}` }] },
      async execute(_args, { agent }) {
        const events = agent?.session.snapshotEvents() ?? []
        return events.filter(({ type }) => type === 'step/start').length
      },
    }),
  )
}
