// The API of Gull, a model service that was made up for this lesson. It is finished.
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import type { GenerateOptions } from '@deepseek-ai/dsh-llm'

/** One line of an answer. The last is `done`. */
export type GullLine =
  | { type: 'text'; text: string }
  | { type: 'call'; id: string; tool: string; input: object }
  | { type: 'done'; why: 'end' | 'calls' | 'length'; tokens: { in: number; out: number } }

/** Sends the conversation. It rejects if the service cannot be reached; an error status is a response like any other. */
export function ask(url: string, { model, messages, tools = [], signal }: GenerateOptions): Promise<Response> {
  const turns = messages.map(({ role, content }) => ({
    role,
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    calls: content.filter((block) => block.type === 'tool-call'),
  }))
  return fetch(`${url}/chat`, { method: 'POST', body: JSON.stringify({ model, turns, tools }), signal })
}

/** The lines of an answer, each as soon as it has arrived. */
export async function* linesOf({ body }: Response): AsyncIterable<GullLine> {
  if (!body) return
  for await (const line of createInterface({ input: Readable.fromWeb(body) })) yield JSON.parse(line)
}

export async function modelsAt(url: string): Promise<{ slug: string; label: string }[]> {
  return (await fetch(`${url}/models`)).json() as Promise<{ slug: string; label: string }[]>
}
