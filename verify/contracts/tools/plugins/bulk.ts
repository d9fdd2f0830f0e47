// Tools that are large: in what they give, or in how many run at once.
import { setTimeout as pause } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { TEXT_OUTPUT, textTool } from '../../../support/core/plugins/text-tool.ts'

export const inject = ['tools']

export function apply(ctx: Context): void {
  let running = 0
  let most = 0
  ctx.tools.register(textTool('dump', (length) => `HEAD${'x'.repeat(Number(length) - 8)}TAIL`))
  ctx.tools.register(
    defineTool({
      name: 'crowd',
      description: 'Give the most calls that have run at once.',
      parameters: { place: { type: 'integer' } },
      output: TEXT_OUTPUT,
      isConcurrencySafe: () => true,
      async execute() {
        most = Math.max(most, ++running)
        // Until no further call has started for a while.
        for (let before = 0; before !== most; await pause(100)) before = most
        running--
        return String(most)
      },
    }),
  )
  ctx.tools.register(
    textTool('register', (name) => (ctx.tools.register(textTool(name, () => 'the newcomer')), 'registered')),
  )
  ctx.tools.register(
    textTool('give_up', (name, { agent }) => (agent?.ctx.tools.restrict({ deny: [name] }), 'restricted')),
  )
}
