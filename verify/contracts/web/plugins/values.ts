import type { Context } from '@deepseek-ai/cordis'
import { valuesInForce } from '../../composition/plugins/values.ts'
import { serverOf } from './server.ts'

export const inject = ['webServer']

export function apply(ctx: Context): void {
  ctx.effect(() =>
    serverOf(ctx).register({
      kind: 'exact',
      path: '/values',
      handler: (_request, response) => response.end(JSON.stringify(valuesInForce(ctx))),
    }),
  )
}
