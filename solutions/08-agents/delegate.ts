import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-subagent'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { asBlocks, asText, textOutput } from './text.ts'

export const name = 'delegate'
export const inject = ['tools', 'subagents']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'delegate',
      description: 'Give a task to a new agent that sees nothing of this conversation, and wait for its answer.',
      parameters: { task: { type: 'string', required: true } },
      output: textOutput,
      async execute({ task }, { agent: parent, signal }) {
        if (!parent) throw new Error('only an agent can delegate')
        const child = await ctx.subagents.startActivation({
          provider: 'spawn',
          label: 'delegate',
          request: { prompt: asBlocks(task), parent },
          delivery: 'caller',
          signal,
        })
        // The signal covers only the start. From here on, the child would outlive a cancelled turn.
        signal.addEventListener('abort', () => void child.dispose(), { once: true })
        const { output, stopReason } = await child.result
        if (stopReason !== 'completed') throw new Error(`the child stopped early: ${stopReason}`)
        return asText(output)
      },
    }),
  )
}
