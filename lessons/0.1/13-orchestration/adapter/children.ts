// The Orchestrator, over ctx.subagents.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { SessionId } from '@deepseek-ai/dsh-session'
import type { Audit } from './audit.ts'
import { interruptBelow, sendTo } from './control.ts'
import { brief } from './lead.ts'
import type { Ledger } from './ledger.ts'
import { newAgentId, recordChild, watchLineage } from './lineage.ts'
import { createOnce } from './once.ts'
import { type AgentRecord, LEAD, type Listing, type Orchestrator, Refusal, type StartRequest } from './orchestrator.ts'
import { watchRuns } from './runs.ts'
import { blocksOf } from './text.ts'

type Request = StartRequest & { from?: string }

export function createOrchestrator(parts: { ctx: Context; lead: Agent; ledger: Ledger; audit: Audit }): Orchestrator {
  const { ctx, lead, ledger, audit } = parts
  const runs = watchRuns(ctx, ledger, audit)
  const once = createOnce(ledger)
  /** The agent ids that are being started. */
  const reserved = new Set<string>()
  /** By session id. `ctx.subagents.interrupt` ignores a one-shot child: its signal is the only way to stop it. */
  const oneShots = new Map<string, AbortController>()
  watchLineage(ctx, ledger)

  function child(agentId: string): AgentRecord {
    const record = ledger.agent(agentId)
    if (record?.parentId) return record
    throw new Refusal('unknown_agent', `No child has the id "${agentId}". See list.`)
  }

  async function promptOf({ prompt, from }: Request): Promise<string> {
    if (from === undefined) return prompt
    const { stopReason, output } = await runs.outcomeOf(child(from).sessionId)
    if (stopReason === 'completed') return `${prompt}\n\nHanded over by ${from}:\n${output}`
    throw new Refusal('not_completed', `${from} has nothing to hand off: its run ended as ${stopReason}.`)
  }

  /** Gives the session id. */
  async function launch(label: string, request: Request): Promise<string> {
    const provider = request.fork ? 'fork' : 'spawn'
    const task = { prompt: blocksOf(await promptOf(request)), parent: lead }
    const controller = new AbortController()
    const { signal } = controller
    if (request.mode === 'continuable') {
      return (await ctx.subagents.startContinuable({ provider, label, request: task, signal })).childId
    }
    const run = await ctx.subagents.start(provider, { ...task, label, signal })
    oneShots.set(run.id, controller)
    // Whoever starts a one-shot run must dispose of it.
    run.result
      .finally(() => {
        oneShots.delete(run.id)
        return run.dispose()
      })
      .catch((error) => audit('run.broken', { sessionId: run.id, message: String(error) }))
    return run.id
  }

  async function startNew(request: Request): Promise<string> {
    const { agentId = newAgentId(), fork, from } = request
    if (reserved.has(agentId) || ledger.agent(agentId))
      throw new Refusal('agent_exists', `The id "${agentId}" is taken.`)
    reserved.add(agentId)
    try {
      const sessionId = await launch(agentId, request)
      recordChild(ledger, { agentId, sessionId, parentId: LEAD }, { fork, handOffFrom: from })
      return agentId
    } finally {
      reserved.delete(agentId)
    }
  }

  async function start(request: Request): Promise<AgentRecord> {
    const { idempotencyKey, prompt, mode = 'one-shot', agentId, fork = false, from } = request
    if (idempotencyKey === undefined) return child(await startNew(request))
    const asked = JSON.stringify([prompt, mode, agentId, fork, from])
    return child(await once(idempotencyKey, asked, () => startNew(request)))
  }

  async function list(): Promise<Listing> {
    const entries = await ctx.subagents.listDescendants(lead.id)
    const modes = new Map<string, string>(entries.map((one) => [one.id, one.kind === 'child' ? one.mode : one.reason]))
    const agents = ledger.agents().map((record) => ({
      ...record,
      mode: record.agentId === LEAD ? LEAD : (modes.get(record.sessionId) ?? 'unavailable'),
      running: runs.isRunning(record.sessionId),
    }))
    return { agents, links: ledger.links() }
  }

  async function isOthersOneShot({ agentId, parentId }: AgentRecord): Promise<boolean> {
    if (parentId === LEAD) return false
    return (await list()).agents.some((one) => one.agentId === agentId && one.running && one.mode === 'one-shot')
  }

  return {
    start,
    handOff: start,
    list,
    brief: ({ text }) => brief(ctx, lead, text),
    wait: async ({ agentId }) => runs.outcomeOf(child(agentId).sessionId),
    async send({ agentId, text }) {
      await sendTo(ctx, lead, child(agentId), text)
      return child(agentId)
    },
    async interrupt({ agentId }) {
      const target = child(agentId)
      const own = oneShots.get(target.sessionId)
      if (own) own.abort()
      else if (await isOthersOneShot(target))
        throw new Refusal('not_interruptible', `Interrupt ${target.parentId}, which holds this one-shot child.`)
      else interruptBelow(ctx, lead, target)
      // DSH parks queued messages until the next one comes, and the child would never settle.
      ctx.agents.get(SessionId(target.sessionId))?.inbox.clear()
      return target
    },
  }
}
