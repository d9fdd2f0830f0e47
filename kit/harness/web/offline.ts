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
