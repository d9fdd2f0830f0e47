import { Recent } from '../conversation/recent.ts'
import type { ModelRequest } from '../request.ts'
import { asObject } from '../wire/json.ts'

const REMEMBERED = 5000

/** In thinking mode, DeepSeek wants the reasoning that led to a tool call back in every later request. */
export class SentReasoning {
  /** By a reply's first call id. Clients rightly drop what another model thought. */
  readonly #models = new Recent<string>(REMEMBERED)

  note(firstCallId: string, { model }: ModelRequest, reasoning: string | undefined): void {
    if (reasoning?.trim()) this.#models.set([firstCallId], model, 1)
  }

  complaint({ wire, model, params, messages }: ModelRequest): string | undefined {
    if (asObject(params.thinking).type === 'disabled') return undefined
    for (const { calls, reasoning } of messages) {
      const call = reasoning === undefined && calls?.find(({ id }) => this.#models.get(id) === model)
      if (!call) continue
      const field = wire === 'chat' ? '"reasoning_content"' : '"thinking" block'
      return `The ${field} that came with the tool call "${call.id}" (${call.tool}) must be passed back in its assistant message.`
    }
    return undefined
  }
}
