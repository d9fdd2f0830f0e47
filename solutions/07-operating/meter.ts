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
  let stepStartedAt = 0
  for (const event of turn) {
    if (event.type === 'step/start') stepStartedAt = event.time
    if (event.type === 'llm/retry') reading.retries += 1
    if (event.type === 'assistant/message') {
      reading.inputTokens += event.data.usage?.inputTokens ?? 0
      reading.outputTokens += event.data.usage?.outputTokens ?? 0
      reading.modelMs += event.time - stepStartedAt
    }
  }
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
