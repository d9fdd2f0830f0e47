// On SIGUSR2 it asks DSH to exit. Its cleanup moves a stopped clock on by each of `steps`, so nothing is waited for.
import { mock } from 'node:test'
import type { Context } from '@deepseek-ai/cordis'
import { note } from '../../../support/core/plugins/note.ts'

export function apply(ctx: Context, { steps }: { steps: number[] }): void {
  ctx.effect(() => () => {
    let elapsed = 0
    for (const step of steps) {
      mock.timers.tick(step)
      note('cleaning', (elapsed += step))
    }
    mock.timers.reset()
  })
  process.once('SIGUSR2', () => {
    mock.timers.enable({ apis: ['setTimeout'] })
    ctx.get('appExit')?.(7)
  })
  console.log('listening')
}
