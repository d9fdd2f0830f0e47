// A tool that runs one experiment with Cordis, in a plugin of its own, and answers with what it saw.
import type { Context } from '@deepseek-ai/cordis'
import { textTool } from '../../../support/core/plugins/text-tool.ts'
import { envFiles } from './lab-env.ts'
import * as fibers from './lab-fibers.ts'
import * as services from './lab-services.ts'
import { signIn } from './lab-sign-in.ts'

type Experiment = (ctx: Context, given: never) => Promise<object>

const EXPERIMENTS: Record<string, Experiment> = { ...fibers, ...services, envFiles, signIn }

export const inject = ['tools']

export function apply(ctx: Context): void {
  async function experiment(text: string): Promise<string> {
    const { name, given } = JSON.parse(text)
    const bench = await ctx.inject(['timer', 'loader'], () => {})
    try {
      return JSON.stringify(await EXPERIMENTS[name]?.(bench.ctx, given as never))
    } finally {
      await bench.dispose()
    }
  }
  ctx.tools.register(textTool('lab', experiment))
}
