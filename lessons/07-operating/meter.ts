import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm-retry'
import type { SessionEvent } from '@deepseek-ai/dsh-session'

export const name = 'meter'

interface Reading {
  inputTokens: number
  outputTokens: number
  retries: number
  /** From the start of each step to the model's answer, summed. */
  modelMs: number
}

function readingOf(turn: readonly SessionEvent[]): Reading {
  const reading = { inputTokens: 0, outputTokens: 0, retries: 0, modelMs: 0 }
  // TODO (part 1): fill it in from the events step/start, llm/retry and assistant/message.
  return reading
}

export function apply(ctx: Context): void {
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'turn/end') return
    const events = session.snapshotEvents()
    const turn = events.slice(events.findLastIndex(({ type }) => type === 'turn/start'))
    // On stderr, since stdout is the answer.
    console.error(`[meter] ${JSON.stringify(readingOf(turn))}`)
  })
}
