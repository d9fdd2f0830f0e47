// A tool that waits for so many calls to run at once, since those of a program may arrive slowly. It gives the most that did.
import { setTimeout as pause } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { textTool } from '../../../support/core/plugins/text-tool.ts'

const PATIENCE_MS = 10_000
const POLL_MS = 50

export const inject = ['tools']

export function apply(ctx: Context): void {
  let running = 0
  let most = 0
  let giveUpAt: number | undefined
  const muster = textTool('muster', async (wanted) => {
    most = Math.max(most, ++running)
    giveUpAt ??= Date.now() + PATIENCE_MS
    do await pause(POLL_MS)
    while (most < Number(wanted) && Date.now() < giveUpAt)
    running--
    return String(most)
  })
  ctx.tools.register({ ...muster, isConcurrencySafe: () => true })
}
