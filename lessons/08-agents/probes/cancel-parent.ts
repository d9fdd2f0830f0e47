// A tool with which a child cancels its parent's turn, as a user might while the child is at work.
import { setTimeout as pause } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const inject = ['tools', 'agents']

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'cancel_parent',
      description: "Cancel the parent's turn.",
      parameters: {},
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      execute(_args, { agent }) {
        const parent = agent?.session.header.parentSession
        if (parent) ctx.agents.get(parent)?.cancel({ kind: 'user' })
        return pause(50, 'Cancelled.')
      },
    }),
  )
}
