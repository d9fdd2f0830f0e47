// A provider of its own, `echo`, and a tool that starts a one-shot run on any provider and notes how it went.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import { note } from '../../../support/core/plugins/note.ts'
import { textTool } from '../../../support/core/plugins/text-tool.ts'
import { startForCaller } from './start.ts'

export const inject = ['tools', 'subagents']

export function apply(ctx: Context): void {
  ctx.subagents.registerProvider({
    name: 'echo',
    capabilities: { outputSchema: false, depthLimit: false, toolFilter: false, persona: false },
    inheritsParentContext: false,
    start: async ({ prompt }) => ({
      id: SessionId(randomUUID()),
      localAgent: undefined,
      result: Promise.resolve({ output: [...prompt], stopReason: 'completed' }),
      dispose: async () => {},
    }),
  })
  ctx.on('subagent/start', ({ id, provider }) => note(`events ${id}`, `start ${provider}`))
  ctx.on('subagent/end', ({ id, stopReason }) => note(`events ${id}`, `end ${stopReason}`))

  ctx.tools.register(
    textTool('delegate', async (json, { agent, signal }) => {
      const { provider, task, ...options } = JSON.parse(json)
      const run = await startForCaller(ctx, { provider, task, parent: agent as Agent, signal }, options)
      const { output, stopReason } = await run.result
      await run.dispose()
      note(`child ${agent?.id}`, run.id)
      return `${stopReason}: ${output.map((block) => (block.type === 'text' ? block.text : '')).join('')}`
    }),
  )
}
