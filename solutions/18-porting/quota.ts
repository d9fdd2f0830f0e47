import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import Schema from '@deepseek-ai/schemastery'

export const name = 'quota'
export const inject = ['tools', 'commands']

export interface Config {
  limits: Record<string, number>
}

export const Config: Schema<Config> = Schema.object({ limits: Schema.dict(Schema.natural()).default({}) })

/** How many calls of the tool have succeeded. It comes from the log, so it is one session's, and survives a restart. */
function usesOf(tool: string, session: Session): number {
  const calls = new Set<string>()
  const succeeded = new Set<string>()
  for (const { type, data } of session.snapshotEvents()) {
    if (type === 'tool/call' && data.name === tool) calls.add(data.callId)
    if (type === 'tool/result' && !data.message.isError) succeeded.add(data.message.toolCallId)
  }
  return calls.intersection(succeeded).size
}

export function apply(ctx: Context, config: Config): void {
  const limits = new Map(Object.entries(config.limits))

  ctx.tools.guard(({ name: tool, agent }) => {
    const limit = limits.get(tool)
    if (limit === undefined || !agent || usesOf(tool, agent.session) < limit) return undefined
    return `${tool} has used its quota of ${limit}`
  })

  ctx.commands.register({
    name: 'quota',
    description: "Show how much of each tool's quota is used",
    handler({ agent }) {
      const lines = [...limits].map(([tool, limit]) => `${tool}: ${usesOf(tool, agent.session)}/${limit}`)
      return { kind: 'success', text: lines.toSorted().join('\n') }
    },
  })
}
