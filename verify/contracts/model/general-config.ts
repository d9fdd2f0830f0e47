import { codeOf } from '../../support/core/outcomes.ts'
import { streamOf } from '../../support/trials/loopback.ts'
import { type Data, type PluginDesk, userMessage } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { generalTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-pi-ai/README.md'
const ROW = 'llm-pi-ai'
const ROUTE = { provider: 'mine', model: 'plain' }

function mount(desk: PluginDesk, settings: object = {}): Promise<void> {
  const usual = { api: 'openai-completions', baseURL: desk.dsh.model.url, apiKeyEnv: 'OTHER_KEY' }
  return desk.mount(ROW, { providers: { mine: { ...usual, models: [{ id: 'plain' }], ...settings } } })
}

const model = (more: object): object => ({ models: [{ id: 'plain', ...more }] })
const piece = (delta: object, finish_reason?: string): object => ({ choices: [{ delta, finish_reason }] })

const FLAWS: Record<string, object> = {
  'no wire': { api: undefined },
  'no address': { baseURL: undefined },
  'blank address': { baseURL: '' },
  'blank name': { displayName: '' },
  'no models': { models: [] },
  'model twice': { models: [{ id: 'plain' }, { id: 'plain' }] },
  'no input': { defaultInput: [] },
  'own retries': { maxRetries: 2 },
  'override of no known model': { modelOverrides: { plain: { maxTokens: 9 } } },
  'only off': model({ reasoningEfforts: { off: null } }),
  'effort without a word': model({ reasoningEfforts: { low: null } }),
  'blank effort': model({ reasoningEfforts: { low: '' } }),
  'unknown switch': { compat: { supportsTea: true } },
  "other wire's switch": { compat: { supportsTemperature: false } },
  "other wire's switch on a model": model({ compat: { supportsTemperature: false } }),
}

export default [
  trial({
    id: 'model/bad-general-config',
    claim:
      'The general adapter serves no model of a provider that lacks a wire, address or models, or has unusable efforts or a switch of another wire.',
    source,
    given: { mended: {} },
    async act(desk, { mended }) {
      const served = await inTurn(Object.entries({ sound: {}, ...FLAWS, ...mended }), async ([name, settings]) => {
        const outcome = await codeOf(async () => {
          await mount(desk, settings)
          await desk.ask('llm.resolveModelInfo', 'mine', 'plain')
        })
        return outcome === 'ok' ? [name] : []
      })
      return { served: served.flat() }
    },
    expected: { served: ['sound'] },
    control: { why: 'One flaw is mended.', given: { mended: { 'no wire': {} } }, mustFail: ['served'] },
  }),

  trial({
    id: 'model/general-pieces',
    claim:
      "The general adapter passes each piece on under its block's index, and takes a reply whose input fills the window as an overflow.",
    source,
    given: { contextWindow: 9000 },
    async act(desk, window) {
      const { url, queue } = await desk.serve()
      await mount(desk, { baseURL: url, ...model(window) })
      const calling = { tool_calls: [{ index: 0, id: 'c', function: { name: 'look', arguments: '{"a":1}' } }] }
      const usage = { prompt_tokens: 9001, completion_tokens: 1 }
      queue.push(
        streamOf(piece({ reasoning_content: 'Hm' }), piece({ content: 'Hi' }), piece(calling, 'tool_calls'), '[DONE]'),
        streamOf({ ...piece({ content: 'Hi' }, 'stop'), usage }, '[DONE]'),
      )
      const { chunks, outcome } = await desk.generate(ROUTE)
      const all = (kind: string): Data[] => chunks.filter(({ type }) => type.endsWith(kind))
      return {
        starts: all('start').map(({ index, blockType }) => `${index} ${blockType}`),
        pieces: all('delta'),
        ends: all('end').map(({ index, block }) => `${index} ${block.text ?? block.arguments}`),
        outcomes: [outcome, (await desk.generate(ROUTE)).outcome],
      }
    },
    expected: {
      starts: ['0 reasoning', '1 text', '2 tool-call'],
      pieces: [
        { type: 'reasoning-delta', index: 0, text: 'Hm' },
        { type: 'text-delta', index: 1, text: 'Hi' },
        { type: 'tool-call-delta', index: 2, id: 'c', name: 'look', argumentsDelta: '{"a":1}' },
      ],
      ends: ['0 Hm', '1 Hi', '2 {"a":1}'],
      outcomes: ['tool-calls', 'CONTEXT_WINDOW_EXCEEDED'],
    },
    control: { why: 'The window holds it.', given: { contextWindow: 9001 }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'model/general-budgets',
    claim: "On the Messages wire, a provider's `thinkingBudgets` and `cacheRetention` shape each request.",
    source,
    given: { cacheRetention: 'none' },
    async act(desk, retention) {
      const { url, seen } = await desk.serve()
      const usual = { api: 'anthropic-messages', baseURL: url, ...model({ reasoningEfforts: { low: 'low' } }) }
      for (const settings of [{}, { thinkingBudgets: { low: 1234 }, ...retention }]) {
        await mount(desk, { ...usual, ...settings })
        await desk.generate({ ...ROUTE, reasoningEffort: 'low', messages: [userMessage('Hi.')] })
      }
      return {
        budget: JSON.parse(String(seen[1]?.body)).thinking.budget_tokens,
        cached: seen.map(({ body }) => body.includes('cache_control')),
      }
    },
    expected: { budget: 1234, cached: [true, false] },
    control: { why: 'The cache is in use.', given: { cacheRetention: 'short' }, mustFail: ['cached'] },
  }),

  trial({
    id: 'model/discovery-shapes',
    claim:
      "Discovery reads the usual spellings of limits, and a map of models. On the Messages wire it sends that wire's key, with the provider's headers.",
    source,
    needs: ['stock-messages'],
    given: { api: 'anthropic-messages' },
    async act(desk, { api }) {
      const models = {
        a: { displayName: 'A', contextWindow: 1, maxOutputTokens: 2 },
        b: { max_input_tokens: 3, maxTokens: 4 },
        c: { limit: { context: 5, output: 6 } },
        d: { context_window: 7, top_provider: { max_completion_tokens: 8 } },
        e: null,
      }
      const { url, seen } = await desk.serve(() => ({ body: { models } }))
      await mount(desk, { headers: { 'x-team': 'tides' } })
      const { settingsNs } = (await desk.ask('llm.listConfigurableProviders')).at(-1)
      const discover = (more: object): Promise<Data> =>
        desk.ask('llm.discoverModels', settingsNs, { provider: 'mine', baseURL: `${url}/v1`, api, ...more })
      return {
        found: (await discover({})).map((one: Data) => `${one.name} ${one.contextWindow} ${one.maxTokens}`),
        refused: await inTurn([{ api: 'other' }, { apiKey: 'my key' }], (more) => codeOf(discover(more))),
        sent: seen.map(({ path, headers }) => [path, headers['x-api-key'], headers.authorization, headers['x-team']]),
      }
    },
    expected: {
      found: ['A 1 2', 'b 3 4', 'c 5 6', 'd 7 8'],
      refused: ['DISCOVERY_UNSUPPORTED', 'INVALID_CREDENTIAL'],
      sent: [['/v1/models?limit=1000', 'other', undefined, 'tides']],
    },
    control: { why: 'The wire is chat.', given: { api: 'openai-completions' }, mustFail: ['sent'] },
  }),
]
