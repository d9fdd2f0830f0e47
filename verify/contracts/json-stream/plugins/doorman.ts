// Turns away a task that has the word "forbidden" in it, before the model sees it.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'

export function apply(ctx: Context): void {
  ctx.on('agent/pre-step', async ({ messages }, next) =>
    JSON.stringify(messages).includes('forbidden') ? { kind: 'reject' } : next(),
  )
}
