// Runs many sessions in one DSH process, on orders that arrive over Node's IPC channel.
import type { Context } from '@deepseek-ai/cordis'
import type { AgentHandle } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-cmdline'
import { AGENT_SERVICES, createAgent, resumeAgent, runTask, runToIdle } from './agents.ts'
import { afterBoot } from './loader.ts'
import { Feed } from './agent-feed.ts'
import { type CommandOutcome, runCommand } from './commands.ts'
import { inThisMoment } from './stubs.ts'
import { type Inspections, inspections } from './inspect.ts'

export type Order =
  | { do: 'create'; sessionId: string; cwd: string }
  | { do: 'resume'; sessionId: string }
  | { do: 'run'; sessionId: string; task: string }
  | { do: 'command'; sessionId: string; line: string }
  | { do: 'wait'; sessionId: string; event: string }
  | { do: 'inspect'; sessionId: string; name: keyof Inspections; args: unknown[] }
  | { do: 'release'; sessionId: string }
  | { do: 'overhear' }
  | { do: 'heard' }
  | { do: 'exit' }

/** The answer with id 0 says that the process is ready. */
export interface Answer {
  id: number
  events?: unknown[]
  delegated?: unknown[]
  command?: CommandOutcome
  /** What an inspection gave. */
  value?: unknown
  error?: string
}

export const name = 'kit-warm-driver'
export const inject = [...AGENT_SERVICES, 'appExit']

export function apply(ctx: Context): void {
  const handles = new Map<string, AgentHandle>()
  const feed = new Feed(ctx)
  const send = (answer: Answer): void => void (process.connected && process.send?.(answer))

  async function carryOut(order: Order): Promise<Omit<Answer, 'id'> | undefined> {
    if (order.do === 'exit') return void ctx.appExit?.(0)
    if (order.do === 'overhear') return void feed.overhear()
    if (order.do === 'heard') return feed.heard()
    const { sessionId } = order
    if (order.do === 'create') return void handles.set(sessionId, await createAgent(ctx, order.cwd, sessionId))
    if (order.do === 'resume') return void handles.set(sessionId, await resumeAgent(ctx, sessionId))
    const handle = handles.get(sessionId)
    if (!handle) throw new Error(`session "${sessionId}" is not open in this process`)
    const { agent } = handle
    if (order.do === 'run') return feed.during(sessionId, () => runTask(ctx, agent, order.task))
    if (order.do === 'inspect')
      return { value: await Reflect.apply(inspections[order.name], undefined, [agent, ...order.args]) }
    if (order.do === 'command') {
      let command: CommandOutcome | undefined
      const start = async (): Promise<unknown> => (command = await runCommand(ctx, agent, order.line))
      return { ...(await feed.during(sessionId, () => runToIdle(ctx, agent, start))), command }
    }
    if (order.do === 'wait') {
      const events = await feed.until(sessionId, order.event)
      const { delegated } = await runToIdle(ctx, agent, () => {})
      return feed.during(sessionId, async () => ({ events, delegated }))
    }
    feed.forget(sessionId)
    handles.delete(sessionId)
    return void (await handle.dispose())
  }

  function onOrder({ id, order }: { id: number; order: Order }): void {
    inThisMoment(() => carryOut(order), { isShutdown: order.do === 'exit' }).then(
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
