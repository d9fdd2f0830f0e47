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
        // TODO (part 2): start a child on "spawn", with the delivery "parent", and return its id.
        throw new Error('nobody can be hired yet')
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
        // TODO (part 2): send the message to the child SessionId(id), and return "Sent."
        throw new Error('nobody can be told yet')
      },
    }),
  )
}
