import { type SessionEvent, toolCalls } from '../harness/session/events.ts'
import { redactDeep, rememberSecrets } from '../secrets/redact.ts'

/** The events with no secret in them. A value that a call passed as a password or key is hidden everywhere. */
export function withoutSecrets(events: SessionEvent[]): SessionEvent[] {
  for (const { input } of toolCalls(events)) rememberSecrets(input, 'field')
  return redactDeep(events)
}
