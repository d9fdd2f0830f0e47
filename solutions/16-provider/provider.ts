import type { Context } from '@deepseek-ai/cordis'
import { type GenerateOptions, LlmAdapter, LlmError, type ModelInfo, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { ask, linesOf, modelsAt } from './gull.ts'

export const name = 'gull'
export const inject = ['llm']

const FINISHES = { end: 'stop', calls: 'tool-calls', length: 'max-tokens' } as const

function codeOf(status: number): string {
  if (status === 401) return 'AUTH'
  if (status === 429) return 'RATE_LIMIT'
  return status >= 500 ? 'SERVER' : 'INVALID_REQUEST'
}

class GullAdapter extends LlmAdapter {
  private readonly url: string

  constructor(url: string) {
    super()
    this.url = url
  }

  override async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const response = await ask(this.url, options)
    const { ok, status } = response
    if (!ok) throw new LlmError(`Gull answered ${status}.`, codeOf(status), { status })

    // Gull sends all of its text before its calls, so the text is block 0.
    let text = ''
    let index = 0
    for await (const line of linesOf(response)) {
      if (line.type === 'text') {
        if (text === '') yield { type: 'block-start', index, blockType: 'text' }
        text += line.text
        yield { type: 'text-delta', index, text: line.text }
        continue
      }
      if (text !== '') yield { type: 'block-end', index: index++, block: { type: 'text', text } }
      text = ''
      if (line.type === 'call') {
        const call = { id: line.id, name: line.tool, arguments: JSON.stringify(line.input) }
        yield { type: 'block-start', index, blockType: 'tool-call' }
        yield { type: 'block-end', index: index++, block: { type: 'tool-call', ...call } }
        continue
      }
      yield { type: 'usage', usage: { inputTokens: line.tokens.in, outputTokens: line.tokens.out } }
      yield { type: 'finish', reason: { kind: FINISHES[line.why] } }
      return
    }
    throw new LlmError('Gull stopped in the middle of its answer.', 'TRANSPORT')
  }

  override async listModels(provider: string): Promise<ModelInfo[]> {
    return (await modelsAt(this.url)).map(({ slug, label }) => ({ provider, id: slug, name: label }))
  }
}

export function apply(ctx: Context, { url }: { url: string }): void {
  ctx.llm.registerAdapter(['gull'], new GullAdapter(url))
}
