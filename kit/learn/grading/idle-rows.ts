// Stock rows that are slow to load, offer the model nothing, and that no lesson uses. Grading goes without them.
import { disable, type Patch } from '../../harness/home/patch.ts'
import type { Line } from '../../harness/lines/line.ts'

/** No row of any profile waits for these. */
export function withoutIdleRows(line: Line): Patch {
  // Where Messages is not the stock wire, lesson 09 speaks it through the general adapter.
  const adapter = line.stockWire === 'messages' ? [line.adapters.chat.row] : []
  return disable('plugin-package-inventory-deepseek', 'session-log-deepseek', ...adapter)
}

/** Only the web profile has rows that wait for these. */
export const WITHOUT_ACCOUNTS: Patch = disable(
  'otel',
  'session-telemetry-otel',
  'plugin-manager',
  'deepseek-account',
  'llm-deepseek-account',
)
