import type { SessionEvent } from 'dsh-kit'
import { Failure } from './failure.ts'

/** The arguments of the last call of `tool` that DSH accepted. Throws a `Failure` if there is none. */
export function submission(events: SessionEvent[], tool: string): unknown {
  // A failed turn does not reject: it resolves, and only this event tells.
  const reason = events.findLast(({ type }) => type === 'turn/end')?.data.reason
  if (reason?.kind === 'error') throw new Failure('provider', `${reason.error.code}: ${reason.error.message}`)

  // A call is logged before it is validated, so its result decides whether it counts.
  const results = events.filter(({ type }) => type === 'tool/result').map(({ data }) => data.message)
  const accepted = new Set(results.filter(({ isError }) => !isError).map(({ toolCallId }) => toolCallId))
  const call = events.findLast(
    ({ type, data }) => type === 'tool/call' && data.name === tool && accepted.has(data.callId),
  )
  if (!call) throw new Failure('unsubmitted', `the turn ended (${reason?.kind}) with no accepted call of ${tool}`)
  return JSON.parse(call.data.arguments)
}
