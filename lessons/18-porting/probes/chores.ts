// Tools that do nothing, or fail when they are told to.
import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const inject = ['tools']

export function apply(ctx: Context, { names }: { names: string[] }): void {
  for (const name of names) {
    ctx.tools.register(
      defineTool({
        name,
        description: 'Do a chore.',
        parameters: { fail: { type: 'boolean' } },
        output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
        async execute({ fail }) {
          if (fail) throw new Error('it went wrong')
          return 'done'
        },
      }),
    )
  }
}
