// Turns session events into the lines of DSH 0.2's `--json` output.
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'

export type JsonLine = { type: string } & Record<string, unknown>
type Usage = Record<string, number>

const STRING_BYTES = 8 * 1024
const LINE_BYTES = 32 * 1024
const DEPTH = 64

export function textOf(blocks: readonly ContentBlock[]): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')
}

/** The result keeps count of usage between calls, so use one for each run. */
export function createProjection(): (event: SessionEvent) => JsonLine[] {
  let attempts: (Usage | undefined)[] = []
  let reported: Usage | undefined

  return (event) => {
    // Later releases log no chunks, but each attempt whole, with its stream.
    const { stream } = event.data as { stream?: { chunk?: { type: string; usage?: Usage } }[] }
    if (stream) attempts.push(stream.findLast(({ chunk }) => chunk?.type === 'usage')?.chunk?.usage)
    switch (event.type) {
      case 'turn/start':
        return [{ type: 'status', phase: 'turn_start', turn: event.data.turn }]
      case 'step/start':
        attempts = []
        return [{ type: 'status', phase: 'step_start', turn: event.data.turn, step: event.data.step }]
      case 'assistant/chunk': {
        const { chunk } = event.data
        if (chunk.type === 'usage') reported = { ...chunk.usage }
        if (chunk.type === 'finish') {
          attempts.push(reported)
          reported = undefined
        }
        return []
      }
      case 'assistant/message':
        return event.data.message.content.flatMap((block) => {
          if (block.type === 'reasoning') return { type: 'thinking', text: block.text }
          return block.type === 'text' ? { type: 'text', text: block.text } : []
        })
      case 'tool/call':
        return [
          { type: 'tool_call', callId: event.data.callId, tool: event.data.name, input: inputOf(event.data.arguments) },
        ]
      case 'tool/result': {
        // Compaction rewrites old results under another operation.
        if (event.surfaceOp !== 'append') return []
        const [{ toolCallId, isError, content }] = event.data.message.content
        return [
          { type: 'tool_result', callId: toolCallId, status: isError ? 'error' : 'completed', result: textOf(content) },
        ]
      }
      case 'step/end':
        return [
          { type: 'status', phase: 'step_end', turn: event.data.turn, step: event.data.step, usage: sum(attempts) },
        ]
      case 'turn/end':
        return [{ type: 'status', phase: 'turn_end', turn: event.data.turn, reason: event.data.reason }]
      default:
        return []
    }
  }
}

function inputOf(json: string): unknown {
  try {
    // A number such as 1e400 would be printed as null, so it counts as invalid too.
    return JSON.parse(json || '{}', (_key, value: unknown) => {
      if (value === Infinity || value === -Infinity) throw new RangeError('not a finite number')
      return value
    })
  } catch {
    return json
  }
}

/** A figure is given only if every attempt of the step reported it. */
function sum(attempts: (Usage | undefined)[]): Usage | undefined {
  const [first] = attempts
  if (!first || attempts.includes(undefined)) return undefined
  const keys = Object.keys(first).filter((key) => attempts.every((usage) => usage?.[key] !== undefined))
  return Object.fromEntries(keys.map((key) => [key, attempts.reduce((total, usage) => total + (usage?.[key] ?? 0), 0)]))
}

/** One line of output, cut to 0.2's bounds. `final` alone is never cut. */
export function serialize(line: JsonLine): string {
  if (line.type === 'final') return JSON.stringify(line)
  let truncated = false

  function cut(text: string): string {
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(STRING_BYTES))
    truncated ||= read < text.length
    return text.slice(0, read)
  }

  function bound(value: unknown, depth: number): unknown {
    if (typeof value === 'string') return cut(value)
    if (value === null || typeof value !== 'object') return value
    if (depth >= DEPTH) {
      truncated = true
      return '[truncated: depth]'
    }
    if (Array.isArray(value)) return value.map((item) => bound(item, depth + 1))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [cut(key), bound(item, depth + 1)]))
  }

  const bounded = bound(line, 0) as JsonLine
  const scalars = Object.entries(bounded).filter(([, value]) => value === null || typeof value !== 'object')
  const forms = [truncated ? { ...bounded, truncated } : bounded, { ...Object.fromEntries(scalars), truncated: true }]
  const fitting = forms.map((form) => JSON.stringify(form)).find((text) => Buffer.byteLength(text) < LINE_BYTES)
  return fitting ?? JSON.stringify({ type: line.type, truncated: true })
}
