// Does one thing that a careless plugin does to its process.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-cmdline'
import type {} from '@deepseek-ai/dsh-session'

const DEEDS = {
  nothing() {},
  'leaves a timer': () => void setInterval(() => {}, 1000),
  'clears its timer'(ctx) {
    const timer = setInterval(() => {}, 1000)
    ctx.effect(() => () => clearInterval(timer))
  },
  throws: (ctx) =>
    inTurn(ctx, () => {
      throw new Error('out of the blue')
    }),
  rejects: (ctx) => inTurn(ctx, () => void Promise.reject(new Error('out of the blue'))),
  'exits early'(ctx) {
    const exit = ctx.get('appExit')
    const watches = (): boolean => process.getActiveResourcesInfo().includes('FSEventWrap')
    const poll = (): void => void (watches() ? exit?.(0) : setImmediate(poll).unref())
    poll()
  },
} satisfies Record<string, (ctx: Context) => void>

export type Deed = keyof typeof DEEDS

/** Outside any call of DSH's, which would catch the error. */
function inTurn(ctx: Context, act: () => void): void {
  ctx.on('session/event', (_session, { type }) => void (type === 'turn/start' && setImmediate(act)))
}

export function apply(ctx: Context, { deed }: { deed: Deed }): void {
  DEEDS[deed](ctx)
}
