// A rig is a command with which a contract uses a service's API for one session. `rig()` runs it.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { createUserMessage } from '@deepseek-ai/dsh-llm'

export type Rig = (agent: Agent, input: string) => unknown

export function offerRigs(ctx: Context, rigs: Record<string, Rig>): void {
  for (const [name, rig] of Object.entries(rigs))
    ctx.commands.register({
      name,
      description: `The ${name} rig.`,
      async handler({ agent, rawInput }) {
        const value = await rig(agent, rawInput.trim())
        return { kind: 'success', text: JSON.stringify(value) ?? 'null' }
      },
    })
}

/** `ok`, or the error's code, or `error` if it has none. */
export async function attempt(work: () => unknown): Promise<string> {
  try {
    await work()
    return 'ok'
  } catch (error) {
    return (error as { code?: string }).code ?? 'error'
  }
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
