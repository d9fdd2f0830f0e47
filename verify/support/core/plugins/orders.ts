// Does for a `PluginDesk` what a plugin's own code would. Orders and their results lie in a file, as JSON has no bytes.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import type { Context } from '@deepseek-ai/cordis'
import { interpolate } from '@deepseek-ai/cordis-plugin-loader'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { SessionId } from '@deepseek-ai/dsh-session'
import { offerCommands } from './commands.ts'

export const inject = ['commands', 'loader', 'agents']

export type OrderName = 'mount' | 'unmount' | 'ask' | 'use' | 'send' | 'stopClock' | 'reset'

function ordersOn(ctx: Context): Record<OrderName, (...args: never[]) => unknown> {
  const mounted = new Map<string, { dispose(): unknown }>()
  const undoings: (() => unknown)[] = []
  const realNow = Date.now
  const agentOf = (id: string): Agent => ctx.agents.get(SessionId(id)) as Agent

  async function unmount(name: string): Promise<void> {
    await mounted.get(name)?.dispose()
    mounted.delete(name)
  }

  /** A stream gives its items. A function is taken to undo a registration, and is kept for the reset. */
  async function settle(result: unknown): Promise<unknown> {
    const value = typeof result === 'function' ? result : await result
    if (typeof value === 'function') return void undoings.push(value as () => unknown)
    if (!(Symbol.asyncIterator in Object(value))) return value
    const items = []
    for await (const item of value as AsyncIterable<unknown>) items.push(item)
    return items
  }

  function invoke(owner: object, member: string, args: unknown[]): Promise<unknown> {
    const found = Reflect.get(owner, member)
    const live = args.map((arg) => (Object(arg).$session ? agentOf(Object(arg).$session).session : arg))
    return settle(typeof found === 'function' ? Reflect.apply(found, owner, live) : found)
  }

  return {
    unmount,
    /** `name` is a module, or the id of a row, whose module and config are then used. */
    async mount(name: string, config: object): Promise<void> {
      await unmount(name)
      const row = [...ctx.loader.entries()].find(({ options }) => options.id === name)?.options
      const plugin = ctx.loader.unwrapExports(await import(row?.name ?? name))
      const fiber = ctx.plugin(plugin, { ...interpolate(ctx, row?.config), ...config })
      mounted.set(name, fiber)
      await fiber
    },
    ask(service: string, member: string, args: unknown[], sessionId?: string): Promise<unknown> {
      return invoke((sessionId ? agentOf(sessionId).ctx : ctx).get(service), member, args)
    },
    async use(module: string, member: string, args: unknown[]): Promise<unknown> {
      return invoke(await import(module), member, args)
    },
    send(sessionId: string, message: Parameters<typeof createUserMessage>[0]): Promise<void> {
      agentOf(sessionId).followup(createUserMessage(message))
      return agentOf(sessionId).whenIdle()
    },
    stopClock(at: number): void {
      Date.now = () => at
    },
    async reset(): Promise<void> {
      Date.now = realNow
      for (const undo of undoings.splice(0).toReversed()) await undo()
      for (const name of [...mounted.keys()].toReversed()) await unmount(name)
    },
  }
}

export function apply(ctx: Context): void {
  const orders = ordersOn(ctx)
  const file = join(process.env.DSH_HOME ?? '', 'order')
  offerCommands(ctx, {
    async order() {
      const [name, ...args] = deserialize(readFileSync(file)) as [OrderName, ...unknown[]]
      try {
        writeFileSync(file, serialize({ value: await Reflect.apply(orders[name], undefined, args) }))
      } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException
        writeFileSync(file, serialize({ error: { message, code } }))
      }
    },
  })
}
