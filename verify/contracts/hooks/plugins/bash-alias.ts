// The Codex bridge that DSH 0.1 gets injects `bash`, the earlier name of the service `shell`.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-shell'

export const inject = ['shell']

export function apply(ctx: Context): void {
  const { shell } = ctx
  ctx.provide('bash', { resolve: shell.resolve.bind(shell), run: shell.run.bind(shell) })
}
