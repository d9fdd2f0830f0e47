import type { Context } from '@deepseek-ai/cordis'
import type { Entry } from '@deepseek-ai/cordis-plugin-loader'
import { ACTIVE } from './loader.ts'
import type { RowState } from './settings.ts'

const PENDING = 0
const DISPOSED = 4

/** What has become of each row. */
export function rowStates(ctx: Context): Promise<RowState[]> {
  return Promise.all([...(ctx.get('loader')?.entries() ?? [])].filter(({ options }) => !options.group).map(stateOf))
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
    // It was still starting, as is a row that has waited for the end of the boot.
    if (Number(fiber?.state) === ACTIVE) return { ...row, state: 'active' }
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
