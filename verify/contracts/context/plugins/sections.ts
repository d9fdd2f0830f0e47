import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { textTool } from '../../../support/core/plugins/text-tool.ts'

export const inject = ['systemPrompt', 'tools']

export function apply(ctx: Context, { sections }: { sections: { name: string; order: number; text: string }[] }): void {
  let mood = 'calm'
  for (const section of sections) ctx.systemPrompt.section(section)
  ctx.systemPrompt.variable('mood', () => mood)
  ctx.systemPrompt.context({ name: 'kit:mood', order: 0, text: () => `The room is ${mood}.` })
  ctx.tools.register(textTool('set_mood', (text) => (mood = text)))
  for (const [tool, extra] of Object.entries({ add_section: {}, add_literal: { interpolate: false } })) {
    ctx.tools.register(
      textTool(tool, (text, { agent }) => {
        agent?.ctx.systemPrompt.section({ name: 'kit:own', order: 500, text, ...extra })
        return 'added'
      }),
    )
  }
}
