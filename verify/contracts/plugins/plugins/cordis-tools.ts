// Tools that try out Cordis inside a running DSH. Each answers with what happened, in order.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { note } from '../../../support/core/plugins/note.ts'
import { textTool } from '../../../support/core/plugins/text-tool.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    supply: string
  }
  interface Events {
    'kit/wrap'(text: string, next: () => string): string
    'kit/ask'(): string | undefined
  }
}

export const inject = ['tools']

/** Registers one of each kind of thing, and has a child of its own. */
const guest = {
  inject: ['tools', 'systemPrompt'],
  apply(ctx: Context): void {
    ctx.tools.register(textTool('guest', () => 'here'))
    ctx.systemPrompt.section({ name: 'kit:guest', order: 10, text: 'A guest is here.' })
    ctx.on('tools/result', ({ name }) => void note('guest heard', name))
    ctx.plugin((child: Context) => void child.effect(() => () => note('guest child', 'disposed')))
  },
}

async function swapProvider(ctx: Context, mode: string): Promise<string[]> {
  const steps: string[] = []
  const provide = (value: string): ReturnType<Context['plugin']> =>
    ctx.plugin((own: Context) => void own.provide('supply', value))
  const first = await provide('old')
  const consumer = await ctx.plugin({
    inject: mode === 'optional' ? [] : ['supply'],
    apply(own: Context) {
      const value = own.get('supply')
      steps.push(`loads with ${value}`)
      own.effect(() => () => void steps.push(`unloads from ${value}`))
    },
  })
  await first.dispose()
  await provide('new')
  await consumer.await()
  return steps
}

function reach(ctx: Context, service: string): string[] {
  const optional = `get: ${typeof ctx.get(service)}, ${typeof ctx.get('teapot')}`
  try {
    return [optional, `property: ${typeof Reflect.get(ctx, service)}`]
  } catch (error) {
    return [optional, (error as Error).message]
  }
}

async function dispatch(ctx: Context, text: string): Promise<unknown[]> {
  ctx.on('kit/wrap', (given, next) => (given === 'veto' ? 'vetoed' : `inner(${next()})`))
  ctx.on('kit/wrap', (_text, next) => `outer(${next()})`, { prepend: true })
  for (const answer of [undefined, 'second', 'third']) ctx.on('kit/ask', () => answer)
  const wrap = (given: string): string => ctx.waterfall('kit/wrap', given, () => 'default')
  return [wrap('pass'), wrap(text), await ctx.serial('kit/ask')]
}

export function apply(ctx: Context): void {
  let visit: ReturnType<Context['plugin']> | undefined
  const experiments: Record<string, (text: string) => unknown> = {
    load: async () => void (await (visit = ctx.plugin(guest))),
    unload: () => visit?.dispose(),
    swap: (mode) => swapProvider(ctx, mode),
    reach: (service) => reach(ctx, service),
    dispatch: (text) => dispatch(ctx, text),
  }
  for (const [name, experiment] of Object.entries(experiments)) {
    ctx.tools.register(textTool(name, async (text) => [(await experiment(text)) ?? 'done'].flat().join('; ')))
  }
}
