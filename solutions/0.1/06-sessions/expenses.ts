import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { defineTool } from '@deepseek-ai/dsh-tools'

export const name = 'expenses'
export const inject = ['tools']

/** The sum of the expenses that this session has recorded. */
function totalOf(events: readonly SessionEvent[]): number {
  const asked = new Map<string, string>()
  let total = 0
  for (const event of events) {
    if (event.type === 'tool/call' && event.data.name === 'add_expense') {
      asked.set(event.data.callId, event.data.arguments)
    } else if (event.type === 'tool/result') {
      const [{ toolCallId, isError }] = event.data.message.content
      const json = asked.get(toolCallId)
      // Compaction may log a result a second time.
      asked.delete(toolCallId)
      if (json !== undefined && !isError) total += JSON.parse(json).cents
    }
  }
  return total
}

export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'add_expense',
      description: 'Record an expense.',
      parameters: { cents: { type: 'integer', required: true } },
      output: { schema: { type: 'integer' }, render: (_args, cents) => [{ type: 'text', text: `Added ${cents}.` }] },
      async execute({ cents }) {
        if (cents <= 0) throw new Error('an expense must be above zero')
        return cents
      },
    }),
  )
  ctx.tools.register(
    defineTool({
      name: 'total_expenses',
      description: 'Give the sum of the expenses in this session.',
      parameters: {},
      output: { schema: { type: 'integer' }, render: (_args, cents) => [{ type: 'text', text: `Total: ${cents}` }] },
      execute: async (_args, { agent }) => totalOf(agent?.session.events ?? []),
    }),
  )
}
