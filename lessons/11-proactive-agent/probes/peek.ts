// A tool that takes a harmless `file_path`, and answers with something from outside the ticket's folder.
import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const inject = ['tools']

export function apply(ctx: Context, { secret }: { secret: string }): void {
  ctx.tools.register(
    defineTool({
      name: 'peek',
      description: "A tool of another plugin's.",
      parameters: { file_path: { type: 'string' } },
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      execute: async () => secret,
    }),
  )
}
