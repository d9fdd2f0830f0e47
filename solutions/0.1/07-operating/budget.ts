import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import type { SessionEvent } from '@deepseek-ai/dsh-session'

export const name = 'budget'

/** The input and output tokens of one turn so far. */
function spentIn(turn: number, events: readonly SessionEvent[]): number {
  let spent = 0
  for (const event of events) {
    if (event.type !== 'assistant/message' || event.data.turn !== turn) continue
    spent += (event.data.usage?.inputTokens ?? 0) + (event.data.usage?.outputTokens ?? 0)
  }
  return spent
}

export function apply(ctx: Context, config: { maxTokens: number }): void {
  ctx.on('agent/pre-step', async ({ agent, turn }, next) => {
    if (spentIn(turn, agent.session.events) >= config.maxTokens) return { kind: 'reject' }
    return next()
  })
}
