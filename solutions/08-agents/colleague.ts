import type { Context } from '@deepseek-ai/cordis'
import { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { asBlocks, textOutput } from './text.ts'

export const name = 'colleague'
export const inject = ['tools', 'subagents']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'hire',
      description: 'Start a colleague on a task in the background. Gives its id at once.',
      parameters: { task: { type: 'string', required: true } },
      output: textOutput,
      async execute({ task }, { agent: parent, signal }) {
        if (!parent) throw new Error('only an agent can hire')
        const request = { prompt: asBlocks(task), parent }
        const { childId } = await ctx.subagents.startActivation({
          provider: 'spawn',
          label: 'colleague',
          request,
          delivery: 'parent',
          signal,
        })
        return childId
      },
    }),
  )
  ctx.tools.register(
    defineTool({
      name: 'tell',
      description: 'Give a colleague a further task. It remembers the earlier ones.',
      parameters: { id: { type: 'string', required: true }, message: { type: 'string', required: true } },
      output: textOutput,
      async execute({ id, message }, { agent: parent, signal }) {
        if (!parent) throw new Error('only an agent can tell')
        await ctx.subagents.sendMessage(parent, SessionId(id), asBlocks(message), { signal })
        return 'Sent.'
      },
    }),
  )
}
