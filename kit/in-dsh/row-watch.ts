// Reports what became of each row at boot. On DSH 0.2 a broken one is only left out, so no exit code tells.
import module from 'node:module'
import type { Context } from '@deepseek-ai/cordis'
import { afterLoad } from './loader.ts'
import { rowStates } from './row-state.ts'
import { report } from './settings.ts'

export const name = 'kit-row-watch'

export function apply(ctx: Context): void {
  // Node stores compiled code as a process exits, and many of ours are killed.
  afterLoad(ctx, () => module.flushCompileCache())
  afterLoad(ctx, async () => report({ type: 'rows', rows: await rowStates(ctx) }))
}
