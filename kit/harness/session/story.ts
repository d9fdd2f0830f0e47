// A session's events as a person would follow them, the same on every line.
import { is, resultOf, type SessionEvent, textOf, type TurnEnd } from './events.ts'

type Told =
  | { kind: 'user' | 'reasoning' | 'assistant' | 'call' | 'command' | 'event'; text: string }
  | { kind: 'result'; text: string; failed: boolean }
  | { kind: 'end'; text: string; end: TurnEnd }

export type Happening = Told & { time: number }

/** Bookkeeping that would bury the story of a turn. */
const NOISE =
  /^(?:assistant\/(?:chunk|attempt)|step\/|turn\/start|request\/|system\/message|agent\/inbox|session\/|sandbox\/mode|approval\/policy|subagent\/catalog)/

export function storyOf(events: readonly SessionEvent[]): Happening[] {
  return events
    .flatMap((event) => tell(event).map((told) => ({ ...told, time: event.time })))
    .filter(({ text }) => text !== '')
}

function tell(event: SessionEvent): Told[] {
  if (is(event, 'user/message')) {
    const { source, content } = event.data
    if (source?.kind === 'user') return [{ kind: 'user', text: textOf(content) }]
    return [{ kind: 'event', text: `${source?.plugin ?? source?.kind}: ${textOf(content)}` }]
  }
  if (is(event, 'assistant/message')) {
    const { content } = event.data.message
    return [
      { kind: 'reasoning', text: textOf(content, 'reasoning') },
      { kind: 'assistant', text: textOf(content) },
    ]
  }
  if (is(event, 'tool/call')) return [{ kind: 'call', text: `${event.data.name} ${event.data.arguments}` }]
  if (is(event, 'tool/result')) {
    const { result, error } = resultOf(event)
    return [{ kind: 'result', text: result || '(empty)', failed: error }]
  }
  if (is(event, 'command/run')) return [{ kind: 'command', text: `/${event.data.name}${event.data.args ?? ''}` }]
  if (is(event, 'command/done'))
    return [{ kind: 'result', text: event.data.text || '(empty)', failed: event.data.kind === 'error' }]
  if (is(event, 'turn/end')) {
    const end = event.data.reason
    return [{ kind: 'end', text: [end.kind, end.error?.code, end.error?.message].filter(Boolean).join(': '), end }]
  }
  return NOISE.test(event.type) ? [] : [{ kind: 'event', text: `${event.type} ${JSON.stringify(event.data)}` }]
}
