import type { SdkNotification, SessionEvent } from 'dsh-kit'
import { ofType, textOf } from '../core/events.ts'

const MILESTONES = new Set(['turn/start', 'assistant/message', 'tool/call', 'tool/result', 'turn/end'])

/** The statuses and main events of an SDK feed, in order. How many others lie between them varies. */
export function outlineOf(notifications: readonly SdkNotification[]): string[] {
  return notifications.flatMap(({ method, params: { status, event } }) => {
    if (method === 'session.status') return String(status)
    return method === 'session.event' && event && MILESTONES.has(event.type) ? event.type : []
  })
}

export function eventsOf(notifications: readonly SdkNotification[]): SessionEvent[] {
  return notifications.flatMap(({ method, params }) => (method === 'session.event' && params.event) || [])
}

/** The last assistant text that is not empty. */
export function finalText(events: readonly SessionEvent[]): string {
  return (
    ofType(events, 'assistant/message')
      .map(({ data }) => textOf(data.message?.content))
      .findLast(Boolean) ?? ''
  )
}
