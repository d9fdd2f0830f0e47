// Routes that answer with their own names.
import type { Context } from '@deepseek-ai/cordis'
import { serverOf } from './server.ts'

export const inject = ['webServer']

export function apply(ctx: Context): void {
  const server = serverOf(ctx)
  const route = (kind: 'exact' | 'prefix', path: string, answer = (): string => `${kind} ${path}`): (() => void) =>
    ctx.effect(() => server.register({ kind, path, handler: (_request, response) => response.end(answer()) }))

  route('prefix', '/kit')
  route('prefix', '/kit/deep/er')
  route('prefix', '/kit/deep')
  route('exact', '/kit/deep')
  const remove = route('exact', '/kit/once', () => (remove(), 'once'))
  route('exact', '/kit/clash', () => (route('exact', '/kit/deep', () => 'usurper'), 'registered'))
}
