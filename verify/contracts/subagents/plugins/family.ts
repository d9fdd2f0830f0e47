// `raise_family` starts a child and a grandchild, lets both get busy in the tool `hold`, and notes what reaches whom.
import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CallId } from '@deepseek-ai/dsh-llm'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-subagent'
import { note } from '../../../support/core/plugins/note.ts'
import { textTool } from '../../../support/core/plugins/text-tool.ts'
import { startInBackground } from './start.ts'

type Member = 'parent' | 'child' | 'grandchild'

/** Who does each thing, and to whom. */
export type Plan = Record<'message' | 'deepMessage' | 'interrupt' | 'upwardInterrupt', [from: Member, to: Member]> & {
  lists: Member
  wakes: Member
  /** Who sends a message to a second child, which is then interrupted. */
  parks: Member
}

export const inject = ['tools', 'subagents', 'agents']

export function apply(ctx: Context): void {
  const news = new EventEmitter()
  const holds = new Map<string, AbortSignal>()
  const release = new AbortController()
  ctx.on('subagent/end', ({ id, stopReason }) => void news.emit(`ended ${id}`, stopReason))
  const ended = async (id: SessionId): Promise<unknown> => (await once(news, `ended ${id}`))[0]

  ctx.tools.register(
    textTool('hold', async (_text, { agent, signal }) => {
      holds.set(agent?.id ?? '', signal)
      news.emit(`holding ${agent?.id}`)
      const over = AbortSignal.any([signal, release.signal])
      if (!over.aborted) await once(over, 'abort')
      return 'released'
    }),
  )

  async function startBusy(
    parent: Agent,
    label: string,
    signal: AbortSignal,
  ): Promise<{ agent: Agent; end: Promise<unknown> }> {
    const childId = await startInBackground(ctx, { provider: 'spawn', task: 'Hold.', parent, signal }, { label })
    const end = ended(childId)
    if (!holds.has(childId)) await Promise.race([once(news, `holding ${childId}`), end])
    const agent = ctx.agents.get(childId)
    if (!agent) throw new Error(`the ${label} ended before it was busy`)
    note(label, childId)
    return { agent, end }
  }

  async function raise(parent: Agent, plan: Plan, signal: AbortSignal): Promise<void> {
    const schema = ctx.tools.get('send_message', parent)?.parameters as { properties?: object } | undefined
    const receiverArgument = Object.keys(schema?.properties ?? {}).find((name) => name.endsWith('_id')) ?? ''
    const child = await startBusy(parent, 'child', signal)
    const grandchild = await startBusy(child.agent, 'grandchild', signal)
    const members = { parent, child: child.agent, grandchild: grandchild.agent }
    async function call(from: Member, name: string, input: object): Promise<string> {
      const result = await ctx.tools.execute({
        callId: randomUUID() as string as CallId,
        name,
        arguments: input,
        agent: members[from],
        signal,
      })
      return result.isError ? (result.error.info?.code ?? result.error.message) : 'accepted'
    }
    const send = ([from, to]: Plan['message'], message: string): Promise<string> =>
      call(from, 'send_message', { [receiverArgument]: members[to].id, message })
    const interrupt = ([from, to]: Plan['message']): Promise<string> =>
      call(from, 'interrupt_agent', { agent_id: members[to].id })
    const stopped = (): Member[] =>
      (['child', 'grandchild'] as const).filter((who) => holds.get(members[who].id)?.aborted)

    note('listed', await ctx.subagents.listChildren(members[plan.lists].id))
    note('descendants', await ctx.subagents.listDescendants(members[plan.lists].id))
    note('message', await send(plan.message, 'Queued task.'))
    note('upward interrupt', { outcome: await interrupt(plan.upwardInterrupt), stopped: stopped() })
    note('interrupt', { outcome: await interrupt(plan.interrupt), stopped: stopped() })
    // After the interrupt, which would park a message that got through and keep the grandchild from ending.
    note('deep message', await send(plan.deepMessage, 'Deep task.'))

    const sibling = await startBusy(parent, 'sibling', signal)
    await call(plan.parks, 'send_message', { [receiverArgument]: sibling.agent.id, message: 'Parked task.' })
    await call('parent', 'interrupt_agent', { agent_id: sibling.agent.id })
    release.abort()
    await sibling.agent.whenIdle()
    await call('parent', 'send_message', { [receiverArgument]: sibling.agent.id, message: 'Waking task.' })
    await sibling.end
    note('ends', await Promise.all([child.end, grandchild.end]))

    note('listed later', await ctx.subagents.listChildren(parent.id))
    note('descendants later', await ctx.subagents.listDescendants(parent.id))
    const endsAgain = ended(members[plan.wakes].id)
    if ((await send(['parent', plan.wakes], 'Late task.')) === 'accepted') await endsAgain
  }

  ctx.tools.register(
    textTool('raise_family', async (json, { agent, signal }) => {
      await raise(agent as Agent, JSON.parse(json), signal).finally(() => release.abort())
      return 'raised'
    }),
  )
}
