import type { Wire } from '../../../mock-llm/index.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { js } from '../home/patch.ts'
import { findStockRow } from '../home/stock-rows.ts'

export interface ModelSelection {
  provider: string
  model: string
}

/** How a runtime reaches the scripted model over one wire. */
export interface Adapter {
  /** The id of its row. */
  row: string
  package: string
  selection: ModelSelection
  /** The row's whole config, given the settings for the provider. */
  config(settings: Record<string, unknown>): Record<string, unknown>
}

export function adaptersOf(runtime: Runtime, stockWire: Wire): Record<Wire, Adapter> {
  const stock = stockAdapter(runtime)
  return stockWire === 'chat'
    ? { chat: stock, messages: generalAdapter('anthropic-messages') }
    : { messages: stock, chat: generalAdapter('openai-completions') }
}

/** DSH's own adapter, with the model that its base bundle selects. It finds the mock through DEEPSEEK_BASE_URL. */
function stockAdapter(runtime: Runtime): Adapter {
  const row = 'llm-deepseek'
  return {
    row,
    package: findStockRow(runtime, row)?.name ?? row,
    selection: findStockRow(runtime, 'agent-default-model')?.config as ModelSelection,
    config: (settings) => settings,
  }
}

/** The adapter for other providers, which every line ships, for the wire that the stock one does not speak. */
function generalAdapter(api: 'anthropic-messages' | 'openai-completions'): Adapter {
  const selection = { provider: 'mock', model: 'mock-model' }
  const provider = {
    api,
    baseURL: js('process.env.DEEPSEEK_BASE_URL'),
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    models: [{ id: selection.model }],
  }
  return {
    row: 'llm-pi-ai',
    package: '@deepseek-ai/dsh-llm-pi-ai',
    selection,
    config: (settings) => ({ providers: { [selection.provider]: { ...provider, ...settings } } }),
  }
}
