// `hire` starts a continuable child. `stop` interrupts it, and gives the stop reason that DSH reports.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import { textTool } from '../../../support/core/plugins/text-tool.ts'
import { startInBackground } from './start.ts'

export const inject = ['tools', 'subagents']

export function apply(ctx: Context): void {
  const childId = SessionId('hired')
  const [spoke, ended] = [Promise.withResolvers<void>(), Promise.withResolvers<string>()]
  ctx.on('session/event', ({ id }, { type }) => void (id === childId && type === 'assistant/chunk' && spoke.resolve()))
  ctx.on('subagent/end', ({ stopReason }) => ended.resolve(stopReason))

  ctx.tools.register(
    textTool('hire', async (task, { agent, signal }) => {
      await startInBackground(
        ctx,
        { provider: 'spawn', task, parent: agent as Agent, signal },
        { label: 'hired', childId },
      )
      return 'hired'
    }),
  )
  ctx.tools.register(
    textTool('stop', async (when, { agent }) => {
      if (when === 'once it speaks') await spoke.promise
      if (when === 'once it ends') return ended.promise
      ctx.subagents.interrupt(childId, { kind: 'ancestor', agent: agent as Agent })
      return ended.promise
    }),
  )
}
