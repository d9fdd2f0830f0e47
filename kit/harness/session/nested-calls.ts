// The tool calls that a session's own `tool/call` events do not show.
import { type SessionEvent, textOf, type ToolCall } from './events.ts'
import type { SessionLog } from './log.ts'

/** Later releases call Code Mode "ptc". */
const DISPATCH = /^tool\/(?:code|ptc)-dispatch(-start)?$/

/** The calls that Code Mode programs made. */
export function programCalls(events: readonly SessionEvent[]): ToolCall[] {
  const calls = new Map<string, ToolCall>()
  for (const { type, data } of events) {
    const [isDispatch, isStart] = DISPATCH.exec(type) ?? []
    if (!isDispatch) continue
    calls.set(data.subCallId, {
      id: data.subCallId,
      tool: data.name,
      input: data.arguments,
      result: isStart ? undefined : textOf(data.content),
      error: data.isError === true,
      ...(data.error?.code && { code: data.error.code }),
    })
  }
  return [...calls.values()]
}

/** What a session's subagents, at any depth, have logged since a time. */
export function delegatedEvents(logs: SessionLog[], sessionId: string, since = Infinity): SessionEvent[] {
  return logs
    .filter(({ header }) => header.parentSession === sessionId)
    .flatMap(({ header, events }) => [
      // A fork's log starts with a copy of its parent's.
      ...events.filter(({ time }) => time >= Math.max(since, header.createdAt)),
      ...delegatedEvents(logs, header.id, since),
    ])
}

/** Code Mode's one tool, whose name DSH reserves. */
export const CODE_TOOL = 'run_code'

/** Whether a stock tool of this name starts subagents. */
export function delegates(tool: string): boolean {
  return /^(?:subagent|workflow|ralph)/.test(tool)
}
