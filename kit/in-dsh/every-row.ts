// Ends DSH if a row that was given by its path has not started. DSH 0.2 would run on without it.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import { afterLoad } from './loader.ts'
import { rowStates } from './row-state.ts'

export const name = 'kit-every-row'

export function apply(ctx: Context): void {
  const verdict = Promise.withResolvers<void>()
  // No turn may slip through between the end of the boot and the verdict.
  ctx.on('agent/pre-step', (_step, next) => verdict.promise.then(next), { prepend: true })

  afterLoad(ctx, async () => {
    const own = (await rowStates(ctx)).filter((row) => /^(?:file:|[./])/.test(row.name))
    const broken = own.find(({ state }) => state === 'failed') ?? own.find(({ state }) => state === 'pending')
    if (!broken) return verdict.resolve()
    const reason = broken.error ?? `it waits for ${broken.waitsFor?.join(', ')}`
    console.error(`Error: dsh: the row "${broken.id}" (${broken.name}) did not start: ${reason}`)
    // Whoever else watches the boot gets to finish first.
    setTimeout(() => process.exit(1), 50)
  })
}
