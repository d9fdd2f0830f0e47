// The command `/experiment` runs one experiment with Cordis, in a plugin of its own, and answers with what it saw.
import type { Context } from '@deepseek-ai/cordis'
import { offerCommands } from '../../../support/core/plugins/commands.ts'
import { envFiles } from './experiments/env.ts'
import * as fibers from './experiments/fibers.ts'
import * as services from './experiments/services.ts'
import { signIn } from './experiments/sign-in.ts'

type Experiment = (ctx: Context, given: never) => Promise<object>

const EXPERIMENTS: Record<string, Experiment> = { ...fibers, ...services, envFiles, signIn }

export const inject = ['commands']

export function apply(ctx: Context): void {
  offerCommands(ctx, {
    async experiment(_agent, input) {
      const { name, given } = JSON.parse(input)
      const fiber = await ctx.inject(['timer', 'loader'], () => {})
      try {
        return await EXPERIMENTS[name]?.(fiber.ctx, given as never)
      } finally {
        await fiber.dispose()
      }
    },
  })
}
