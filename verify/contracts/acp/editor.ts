// What the scenes of this area share.
import type { AcpDriver } from 'dsh-kit'

export const SOURCE = 'packages/acp/acp/README.md'

/** The text of each `agent_message_chunk` that a session has sent. */
export function chunksOf(acp: AcpDriver, session: string): unknown[] {
  return acp.updates
    .filter(({ sessionId, update }) => sessionId === session && update.sessionUpdate === 'agent_message_chunk')
    .map(({ update }) => (update.content as { text?: string }).text)
}
