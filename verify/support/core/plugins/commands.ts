// The way into a running DSH: a plugin offers commands that answer in JSON, and `desk.query` runs them.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { createUserMessage } from '@deepseek-ai/dsh-llm'

type Handler = (agent: Agent, input: string) => unknown

export function offerCommands(
  ctx: Context,
  handlers: Record<string, Handler>,
  options?: { recordInput: boolean },
): void {
  for (const [name, handle] of Object.entries(handlers))
    ctx.commands.register({
      name,
      description: 'A command for contracts.',
      ...options,
      async handler({ agent, rawInput }) {
        const value = await handle(agent, rawInput.trim())
        return { kind: 'success', text: JSON.stringify(value) ?? 'null' }
      },
    })
}

export function blocks(text: string): { type: 'text'; text: string }[] {
  return [{ type: 'text', text }]
}

export function fromUser(text: string): ReturnType<typeof createUserMessage> {
  return createUserMessage({ content: blocks(text), source: { kind: 'user' } })
}

/** What the web app shows of a session under this key. */
export function shown(ctx: Context, { session }: Agent, key: string): unknown {
  const projections = ctx.get('sessionProjections') as { snapshot(of: object): { values: object } } | undefined
  return Reflect.get(projections?.snapshot(session).values ?? {}, key)
}
