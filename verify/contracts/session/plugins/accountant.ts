// Notes each session's token totals as DSH keeps them, at the end of each turn.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-session-projection'
import type {} from '@deepseek-ai/dsh-token-meter'
import { note } from '../../../support/core/plugins/note.ts'

export const inject = ['sessionProjections']

export function apply(ctx: Context): void {
  ctx.on('agent/turn-stopping', ({ agent }) => {
    note(`totals ${agent.id}`, ctx.sessionProjections.snapshot(agent.session).values.tokenUsage)
  })
}
