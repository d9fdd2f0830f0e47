// Runs many sessions in one DSH process, on orders that arrive over Node's IPC channel.
import type { Context } from '@deepseek-ai/cordis'
import type { AgentHandle } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-cmdline'
import { type Added, AGENT_SERVICES, createAgent, resumeAgent, runTask } from './agents.ts'
import { afterBoot } from './loader.ts'

export type Order =
  | { do: 'create'; sessionId: string; cwd: string }
  | { do: 'resume'; sessionId: string }
  | { do: 'run'; sessionId: string; task: string }
  | { do: 'release'; sessionId: string }
  | { do: 'exit' }

/** The answer with id 0 says that the process is ready. */
export interface Answer {
  id: number
  events?: unknown[]
  delegated?: unknown[]
  error?: string
}

export const name = 'kit-warm-driver'
export const inject = [...AGENT_SERVICES, 'appExit']

export function apply(ctx: Context): void {
  const handles = new Map<string, AgentHandle>()
  const send = (answer: Answer): void => void (process.connected && process.send?.(answer))

  async function carryOut(order: Order): Promise<Added | undefined> {
    if (order.do === 'exit') return void ctx.appExit?.(0)
    const { sessionId } = order
    if (order.do === 'create') return void handles.set(sessionId, await createAgent(ctx, order.cwd, sessionId))
    if (order.do === 'resume') return void handles.set(sessionId, await resumeAgent(ctx, sessionId))
    const handle = handles.get(sessionId)
    if (!handle) throw new Error(`session "${sessionId}" is not open in this process`)
    if (order.do === 'run') return runTask(ctx, handle.agent, order.task)
    handles.delete(sessionId)
    return void (await handle.dispose())
  }

  function onOrder({ id, order }: { id: number; order: Order }): void {
    carryOut(order).then(
      (added) => send({ id, ...added }),
      (error: Error) => send({ id, error: error.message }),
    )
  }

  ctx.effect(() => {
    process.on('message', onOrder)
    return () => void process.off('message', onOrder)
  })
  afterBoot(ctx, () => send({ id: 0 }))
}
