import type { SessionEvent } from 'dsh-kit'
import { Failure } from './failure.ts'

/** The arguments of the last call of `tool` that DSH accepted. Throws a `Failure` if there is none. */
export function submission(events: SessionEvent[], tool: string): unknown {
  // TODO (step 7): if the turn ended in an error, throw a Failure of kind `provider`.

  // TODO (step 4): find the `tool/call` event of `tool`, and return its parsed arguments.
  // TODO (step 5): count a call only if its `tool/result` is not an error.
  throw new Failure('unsubmitted', `no accepted call of ${tool}`)
}

/** DSH 0.1 nests a result in a content block; 0.2 has it on the message. */
function resultOf({ data: { message } }: SessionEvent): { toolCallId: string; isError?: boolean } {
  return 'toolCallId' in message ? message : message.content[0]
}
