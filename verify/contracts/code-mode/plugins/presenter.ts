// Puts one session into Code Mode, with the row that the web app's agent presets use for it.
import type { Context } from '@deepseek-ai/cordis'
import * as presentation from '@deepseek-ai/dsh-agent-tool-presentation'
import { offerCommands } from '../../../support/core/plugins/commands.ts'

export const inject = ['commands']

export function apply(ctx: Context, { mode }: { mode: 'code' }): void {
  offerCommands(ctx, { 'code-mode': async (agent) => void (await agent.ctx.plugin(presentation, { mode })) })
}
