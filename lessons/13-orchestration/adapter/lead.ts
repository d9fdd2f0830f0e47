// ctx.subagents needs a live agent as the parent of each child. The lead is that agent.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-default-model'
import { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-persistence'
import { finalAssistantOutput } from '@deepseek-ai/dsh-subagent'
import type {} from '@deepseek-ai/dsh-tools'
import type { Ledger } from './ledger.ts'
import { LEAD, type Outcome } from './orchestrator.ts'
import { errorOf, tell, textOf } from './text.ts'

/** The same session after a restart, since a child takes messages only from the session that started it. */
export async function openLead(ctx: Context, ledger: Ledger): Promise<Agent> {
  const known = ledger.agent(LEAD)
  const sessionId = SessionId(known?.sessionId ?? randomUUID())
  const { provider, model } = ctx.agentDefaultModel.currentSelection()
  const options = {
    agentOptions: { provider, model },
    setup: (scope: Context): void => void scope.tools.restrict({ allow: [] }),
  }
  // DSH stores a session only once it has an event.
  const isStored = known && (await ctx.sessionPersistence.stat(sessionId)) !== undefined
  const { agent: lead } = await (isStored
    ? ctx.agents.resume({ resumeSessionId: sessionId, ...options })
    : ctx.agents.create({ sessionId, meta: { cwd: process.cwd() }, ...options }))
  if (known) ledger.addLink({ kind: 'resume', from: LEAD, to: LEAD })
  else ledger.addAgent({ agentId: LEAD, sessionId, parentId: null })

  // DSH wakes a parent whenever a child reports, or settles after a message. Here the caller decides, so that costs no model request.
  ctx.on('agent/pre-step', async ({ agent, messages }, next) =>
    agent === lead && !messages.some(({ source }) => source.kind === 'user') ? { kind: 'reject' } : next(),
  )
  return lead
}

export async function brief(ctx: Context, lead: Agent, text: string): Promise<Outcome> {
  await lead.whenIdle()
  const firstSeq = lead.session.seq
  await tell(lead, text)
  await ctx.sessions.flush(lead.session)
  const events = lead.session.snapshotEvents(firstSeq)
  const turnEnd = events.find((event) => event.type === 'turn/end')?.data.reason
  return { stopReason: turnEnd?.kind ?? 'lost', output: textOf(finalAssistantOutput(events)), error: errorOf(turnEnd) }
}
