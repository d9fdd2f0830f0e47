// Reports what became of each row at boot. On DSH 0.2 a broken one is only left out, so no exit code tells.
import type { Context } from '@deepseek-ai/cordis'
import type { Entry } from '@deepseek-ai/cordis-plugin-loader'
import { ACTIVE, afterLoad } from './loader.ts'
import { report, type RowState } from './settings.ts'

const PENDING = 0
const DISPOSED = 4

export const name = 'kit-row-watch'

export function apply(ctx: Context): void {
  afterLoad(ctx, () => {
    const entries = [...(ctx.get('loader')?.entries() ?? [])].filter(({ options }) => !options.group)
    void Promise.all(entries.map(stateOf)).then((rows) => report({ type: 'rows', rows }))
  })
}

async function stateOf(entry: Entry): Promise<RowState> {
  const { fiber, options } = entry
  const row = { id: options.id, name: options.name }
  try {
    if (entry.disabled) return { ...row, state: 'disabled' }
    if (fiber?.state === ACTIVE) return { ...row, state: 'active' }
    if (fiber?.state === PENDING) {
      const waitsFor = Object.keys(fiber.inject).filter((service) => fiber.ctx.get(service) === undefined)
      return { ...row, state: 'pending', waitsFor }
    }
    if (fiber && fiber.state !== DISPOSED) await fiber.await()
    // The loader keeps no error of an import. Node does, and throws it again without running the module twice.
    const plugin = entry.loader.unwrapExports(await entry.parent.tree.import(options.name))
    const isPlugin = typeof plugin === 'function' || typeof plugin?.apply === 'function'
    const error = isPlugin ? 'it ended during the boot' : 'invalid plugin, expect a function or an "apply" export'
    return { ...row, state: 'failed', error, trace: '' }
  } catch (error) {
    return {
      ...row,
      state: 'failed',
      error: error instanceof Error ? error.message : String(error),
      trace: traceOf(error),
    }
  }
}

function traceOf(error: unknown, depth = 0): string {
  if (!(error instanceof Error) || depth > 8) return ''
  const inner = [error.cause, ...(error instanceof AggregateError ? error.errors : [])]
  return [error.stack, ...inner.map((cause) => traceOf(cause, depth + 1))].filter(Boolean).join('\n')
}
