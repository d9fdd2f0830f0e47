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
        // TODO (part 1): start a child on the provider "spawn", return its answer, and dispose of the run.
        // If the child did not complete, throw an error that gives its stop reason.
        return 'Nobody answered.'
      },
    }),
  )
}
