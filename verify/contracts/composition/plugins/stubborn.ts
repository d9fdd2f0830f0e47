import type { Context } from '@deepseek-ai/cordis'

export function apply(ctx: Context): void {
  ctx.effect(() => () => new Promise<void>(() => console.log('holding')))
}
