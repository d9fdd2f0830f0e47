// Fails the first model call at its very end, after its usage has come, in a way that is tried again.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'

export function apply(ctx: Context): void {
  const failure = { code: 'EMPTY_RESPONSE', message: 'stumbled' }
  let calls = 0
  ctx.on('llm/stream', async function* (_request, next) {
    const isFirst = ++calls === 1
    for await (const chunk of next())
      yield isFirst && chunk.type === 'finish' ? { type: 'finish', reason: { kind: 'error', failure } } : chunk
  })
}
