// Starts and prompts agents the way DSH's own headless runner does.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { type Agent, type AgentHandle, installModelSelection } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-default-model'
import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { type SessionEvent, SessionId } from '@deepseek-ai/dsh-session'

export const AGENT_SERVICES = ['agents', 'sessions', 'agentDefaultModel']

interface Presets {
  resolve(id?: string): Promise<{ id: string }>
  mount(ctx: Context, id: string): Promise<unknown>
}

export async function createAgent(ctx: Context, cwd: string, id = `session-${randomUUID()}`): Promise<AgentHandle> {
  const { agentPreset, ...options } = await agentOptions(ctx)
  return ctx.agents.create({ sessionId: SessionId(id), meta: { cwd, ...(agentPreset && { agentPreset }) }, ...options })
}

export async function resumeAgent(ctx: Context, id: string): Promise<AgentHandle> {
  const { agentPreset: _default, ...options } = await agentOptions(ctx)
  return ctx.agents.resume({ resumeSessionId: SessionId(id), ...options })
}

interface AgentOptions {
  agentPreset: string | undefined
  agentOptions: { provider: string; model: string }
  setup(ctx: Context): Promise<void>
}

/** Where a profile has agent presets, as web does, the stock tools come from the default one. */
async function agentOptions(ctx: Context): Promise<AgentOptions> {
  const current = ctx.agentDefaultModel.currentSelection()
  const presets = ctx.get('agentPresets') as Presets | undefined
  const agentPreset = (await presets?.resolve())?.id
  return {
    agentPreset,
    agentOptions: { provider: current.provider, model: current.model },
    async setup(agentCtx) {
      installModelSelection(agentCtx, { current, assembled: undefined })
      if (agentPreset) await presets?.mount(agentCtx, agentPreset)
    },
  }
}

/** The events that a task added to its session, and to those of its subagents. */
export type Added = Record<'events' | 'delegated', SessionEvent[]>

export function runTask(ctx: Context, agent: Agent, task: string): Promise<Added> {
  const message = createUserMessage({ content: [{ type: 'text', text: task }], source: { kind: 'user' } })
  return runToIdle(ctx, agent, () => agent.followup(message))
}

/** Calls `start`, and waits until the agent is idle and, where the stock runner waits for them, its subagents are done. */
export async function runToIdle(ctx: Context, agent: Agent, start: () => unknown): Promise<Added> {
  // After a signal the context is disposed and hands out no more services.
  const { sessions } = ctx
  const subagents = ctx.get('subagents') as { waitForChildren?(agent: Agent): Promise<boolean> } | undefined
  await agent.whenIdle()
  // The lines differ in how a session gives its past events, but not in this feed.
  const added: Added = { events: [], delegated: [] }
  const family = new Set<SessionId | undefined>([agent.session.id])
  const stopListening = ctx.on('session/event', ({ id, header }, event) => {
    if (id === agent.session.id) added.events.push(event)
    else if (family.has(header.parentSession)) {
      family.add(id)
      added.delegated.push(event)
    }
  })
  await start()
  for (let isOver = false; !isOver;) {
    await agent.whenIdle()
    const idleAt = agent.session.seq
    const hasWaited = await subagents?.waitForChildren?.(agent)
    isOver = !subagents?.waitForChildren || (!hasWaited && agent.status === 'idle' && agent.session.seq === idleAt)
  }
  await sessions.flush(agent.session)
  stopListening()
  return added
}
