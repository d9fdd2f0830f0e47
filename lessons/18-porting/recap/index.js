// Lets the model look back at its failed calls. It was written for DSH 0.1.0-rc.8, and works there.
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'recap'
export const inject = ['tools', 'systemPrompt']

export function apply(ctx) {
  ctx.systemPrompt.section({ name: 'recap', order: 50, text: 'Before you finish in {{cwd}}, call recap.' })

  ctx.tools.register(
    defineTool({
      name: 'recap',
      description: 'List the tools whose calls have failed in this session.',
      parameters: {},
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      async execute(_args, { agent }) {
        const names = new Map()
        const failed = []
        for (const { type, data } of agent.session.events) {
          if (type === 'tool/call') names.set(data.callId, data.name)
          if (type !== 'tool/result') continue
          const { toolCallId, isError } = data.message.content[0]
          if (isError) failed.push(names.get(toolCallId))
        }
        return `Failed: ${failed.join(', ') || 'none'}`
      },
    }),
  )
}
