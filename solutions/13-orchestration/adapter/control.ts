// Reaching a child. A message adds content, so DSH allows it only from the direct parent.
// An interrupt adds none, so any ancestor may send it.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { SessionId } from '@deepseek-ai/dsh-session'
import { SubagentError } from '@deepseek-ai/dsh-subagent'
import { type AgentRecord, Refusal } from './orchestrator.ts'
import { blocksOf } from './text.ts'

export async function sendTo(ctx: Context, lead: Agent, target: AgentRecord, text: string): Promise<void> {
  const { signal } = new AbortController()
  try {
    await ctx.subagents.sendMessage(lead, SessionId(target.sessionId), blocksOf(text), { signal })
  } catch (error) {
    const code = error instanceof SubagentError ? error.code : undefined
    if (code === 'NOT_RESUMABLE') throw new Refusal('not_continuable', `${target.agentId} takes no messages.`)
    if (code === 'UNAUTHORIZED') {
      throw new Refusal('not_direct_child', `Only ${target.parentId} may send a message to ${target.agentId}.`)
    }
    throw error
  }
}

export function interruptBelow(ctx: Context, lead: Agent, target: AgentRecord): void {
  ctx.subagents.interrupt(SessionId(target.sessionId), { kind: 'ancestor', agent: lead })
}
