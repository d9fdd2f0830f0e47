import type { Runtime } from '../../runtimes/runtime.ts'
import { disable, js, type Patch } from '../home/patch.ts'
import { findStockRow } from '../home/stock-rows.ts'

/** Keeps the web app from outside addresses, and from the user's own Documents folder. */
export function offlineWeb(runtime: Runtime): Patch {
  const wanted = [
    ...disable('deepseek-account', 'llm-deepseek-account', 'account-controller', 'ui-settings-account'),
    ...disable('product-analytics', 'desktop-product-telemetry'),
    { id: 'ui-plugin-manager', config: { registryProbeEnabled: false } },
    { id: 'workspace-controller', config: { documentsDirectory: js('process.env.HOME') } },
  ]
  return wanted.filter(({ id }) => id && findStockRow(runtime, id))
}

const A_DAY_MS = 86_400_000

/**
 * DSH reloads a script in an open page when its file's change time moves, as it does whenever a package manager makes
 * another hard link to it. When that hits DSH's own scripts, the page falls apart in the middle of a test.
 */
export function steadyPage(runtime: Runtime): Patch {
  return findStockRow(runtime, 'client-hmr') ? [{ id: 'client-hmr', config: { pollIntervalMs: A_DAY_MS } }] : []
}
