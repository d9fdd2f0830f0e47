// Reaching a continuable child. A message adds content, so DSH allows it only from the direct parent.
// An interrupt adds none, so any ancestor may send it.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { SessionId } from '@deepseek-ai/dsh-session'
import { SubagentError } from '@deepseek-ai/dsh-subagent'
import { type AgentRecord, Refusal } from './orchestrator.ts'
import { blocksOf } from './text.ts'

export async function sendTo(ctx: Context, lead: Agent, target: AgentRecord, text: string): Promise<void> {
  const source = { kind: 'coordinator', form: 'relay', senderSessionId: lead.id } as const
  const { signal } = new AbortController()
  try {
    await ctx.subagents.followup(lead, SessionId(target.sessionId), blocksOf(text), { source, signal })
  } catch (error) {
    const code = error instanceof SubagentError ? error.code : undefined
    if (code === 'NOT_RESUMABLE') throw new Refusal('not_continuable', `${target.agentId} takes no messages.`)
    // TODO (part 5): DSH refuses a message to a grandchild. Pass that on as the Refusal `not_direct_child`.
    throw error
  }
}

export function interruptBelow(ctx: Context, lead: Agent, target: AgentRecord): void {
  // TODO (part 5): this authority reaches the lead's own children only.
  ctx.subagents.interrupt(SessionId(target.sessionId), { kind: 'user', parentSessionId: lead.id })
}
