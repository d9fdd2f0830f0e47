// Prints each piece of text as DSH gets it and the provider's models, and offers a tool to call.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const inject = ['llm', 'tools']

export function apply(ctx: Context, { listsModels }: { listsModels: boolean }): void {
  ctx.on('llm/stream', async function* (_options, next) {
    if (listsModels) console.error(`models: ${JSON.stringify(await ctx.llm.listModels('gull').catch(String))}`)
    for await (const chunk of next()) {
      if (chunk.type === 'text-delta') console.error(`piece: ${chunk.text}`)
      yield chunk
    }
  })
  ctx.tools.register(
    defineTool({
      name: 'echo',
      description: 'Say a word back.',
      parameters: { word: { type: 'string', required: true } },
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      execute: async ({ word }) => word,
    }),
  )
}
