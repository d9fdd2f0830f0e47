// A DSH plugin: one tool that runs a child under a persona of its own, and gives the child's answer.
// The stock row tool-subagent does neither: it gives an id at once, and takes a persona only from an agent preset.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { SessionId } from '@deepseek-ai/dsh-session'
import { defineTool } from '@deepseek-ai/dsh-tools'

export interface Config {
  toolName: string
  description: string
  persona: string
}

export const name = 'harness-sub-agent'
export const inject = ['subagents', 'tools']

export function apply(ctx: Context, { toolName, description, persona }: Config): void {
  const children = new Set<string>()

  // A section on one agent's own context takes the place of the shared one of that name.
  ctx.on('agent/created', ({ agent }) => {
    if (!children.has(agent.id)) return
    const section = { name: 'deployment:persona-prefix', order: 0, text: persona, interpolate: false }
    agent.ctx.get('systemPrompt')?.section(section)
  })

  ctx.tools.register(
    defineTool({
      name: toolName,
      description,
      parameters: {
        description: { type: 'string', required: true, description: 'The task in a few words.' },
        prompt: { type: 'string', required: true, description: 'The whole task. The child sees nothing else.' },
      },
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      async execute({ description: label, prompt }, { agent: parent, signal }) {
        if (!parent) throw new Error('only an agent can delegate')
        const childId = SessionId(randomUUID())
        children.add(childId)
        // A child has this tool too, and `maxDepth` keeps it from starting children without end.
        const request = { prompt: [{ type: 'text' as const, text: prompt }], parent, maxDepth: 1 }
        const activation = { provider: 'spawn', label, childId, request, delivery: 'caller' as const, signal }
        const child = await ctx.subagents.startActivation(activation)
        signal.addEventListener('abort', () => void child.dispose(), { once: true })
        const { output, stopReason } = await child.result
        if (stopReason !== 'completed') throw new Error(`the child stopped early: ${stopReason}`)
        return output.map((block) => (block.type === 'text' ? block.text : '')).join('')
      },
    }),
  )
}
