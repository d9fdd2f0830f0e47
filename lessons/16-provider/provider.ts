import type { Context } from '@deepseek-ai/cordis'
import { type GenerateOptions, LlmAdapter, LlmError, type ModelInfo, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { ask, linesOf, modelsAt } from './gull.ts'

export const name = 'gull'
export const inject = ['llm']

class GullAdapter extends LlmAdapter {
  private readonly url: string

  constructor(url: string) {
    super()
    this.url = url
  }

  override async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const response = await ask(this.url, options)
    // TODO (part 3): for an error status, throw an LlmError with the right code.

    for await (const line of linesOf(response)) {
      // TODO (part 1): pass each piece of text on. At `done`, end the block, and give the usage and the finish.
      // TODO (part 2): make each call a block of its own.
    }
    // TODO (part 3): what does it mean to get here with no `done`?
    yield { type: 'finish', reason: { kind: 'stop' } }
  }

  // TODO (part 4): override listModels.
}

export function apply(ctx: Context, { url }: { url: string }): void {
  ctx.llm.registerAdapter(['gull'], new GullAdapter(url))
}
