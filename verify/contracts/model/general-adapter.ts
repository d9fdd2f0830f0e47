import { codeOf } from '../../support/core/outcomes.ts'
import { type Data, type PluginDesk, userMessage } from '../../support/trials/plugin-desk.ts'
import { failure } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { imageBlock, png } from '../attachments/pictures.ts'
import { generalTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-pi-ai/README.md'
const ROW = 'llm-pi-ai'
const ROUTE = { provider: 'mine', model: 'plain' }

/** The row's config for one provider on the chat wire, which is the mock unless the settings name a server. */
function provider(desk: PluginDesk, settings: object = {}): object {
  const usual = {
    api: 'openai-completions',
    baseURL: desk.dsh.model.url,
    apiKeyEnv: 'OTHER_KEY',
    models: [{ id: 'plain' }],
  }
  return { providers: { mine: { ...usual, ...settings } } }
}

export default [
  trial({
    id: 'model/general-model-limits',
    claim:
      'On the general adapter a model takes text, with a window of 262,144 tokens and replies of 32,768, unless its entry says otherwise.',
    source,
    given: { settings: {} },
    async act(desk, { settings }) {
      const own = { id: 'own', name: 'Own', contextWindow: 90_000, maxTokens: 700, input: ['text', 'image'] }
      await desk.mount(ROW, provider(desk, { displayName: 'My gateway', models: [{ id: 'plain' }, own], ...settings }))
      const infos = await inTurn(['plain', 'own'], (id) => desk.ask('llm.resolveModelInfo', 'mine', id))
      const asked = [{}, { model: 'own' }, { model: 'own', maxTokens: 50 }]
      return {
        listed: [
          (await desk.ask('llm.listProviders')).at(-1),
          (await desk.ask('llm.listModels', 'mine')).map(({ name }: Data) => name),
        ],
        models: infos.map(({ context, inputModalities, defaultMaxTokens }) => [
          context.contextWindow,
          inputModalities,
          defaultMaxTokens,
        ]),
        sent: await inTurn(
          asked,
          async (options) => (await desk.generate({ ...ROUTE, ...options })).request?.maxTokens,
        ),
      }
    },
    expected: {
      listed: [{ id: 'mine', name: 'My gateway' }, ['plain', 'Own']],
      models: [
        [262_144, ['text'], undefined],
        [90_000, ['text', 'image'], 700],
      ],
      sent: [32_768, 700, 50],
    },
    control: {
      why: 'Other defaults are set.',
      given: { settings: { defaultContextWindow: 99_000, defaultMaxTokens: 99 } },
      mustFail: ['models', 'sent'],
    },
  }),

  trial({
    id: 'model/general-request-settings',
    claim:
      "The general adapter sends the provider's own key and headers, but keeps DSH's user agent, and passes the temperature on.",
    source,
    given: { apiKeyEnv: 'OTHER_KEY' },
    async act(desk, { apiKeyEnv }) {
      const { url, seen } = await desk.serve()
      await desk.mount(
        ROW,
        provider(desk, { baseURL: url, apiKeyEnv, headers: { 'X-Team': 'tides', 'User-Agent': 'mine' } }),
      )
      const { request } = await desk.generate({ ...ROUTE, temperature: 0, system: 'Be brief.' })
      const headers = seen[0]?.headers
      return {
        headers: [headers?.authorization, headers?.['x-team'], headers?.['user-agent']?.split('/')[0]],
        body: [request?.params.temperature, request?.system],
      }
    },
    expected: { headers: ['Bearer other', 'tides', 'deepseek-harness'], body: [0, 'Be brief.'] },
    control: { why: 'The usual key is named.', given: { apiKeyEnv: 'DEEPSEEK_API_KEY' }, mustFail: ['headers'] },
  }),

  trial({
    id: 'model/general-refusals',
    claim:
      'The general adapter sends nothing for an unlisted model, stop sequences, an effort that the model lacks, or a key that is not set.',
    source,
    given: { model: 'unlisted' },
    async act(desk, { model }) {
      const { url, seen } = await desk.serve()
      await desk.mount(ROW, provider(desk, { baseURL: url }))
      const replies = await inTurn([{ model }, { stop: ['END'] }, { reasoningEffort: 'high' }], (options) =>
        desk.generate({ ...ROUTE, ...options }),
      )
      await desk.mount(ROW, provider(desk, { baseURL: url, apiKeyEnv: 'UNSET_KEY' }))
      return { codes: [...replies, await desk.generate(ROUTE)].map(({ outcome }) => outcome), sent: seen.length }
    },
    expected: {
      codes: ['UNKNOWN_MODEL', 'UNSUPPORTED_OPTION', 'UNSUPPORTED_REASONING_EFFORT', 'MISSING_CREDENTIAL'],
      sent: 0,
    },
    control: { why: 'The model is listed.', given: { model: 'plain' }, mustFail: ['codes', 'sent'] },
  }),

  trial({
    id: 'model/general-efforts',
    claim:
      "A model offers the efforts of its `reasoningEfforts`, each sent under the provider's own word, and `reasoning` is the default.",
    source,
    given: { reasoning: 'low' },
    async act(desk, { reasoning }) {
      const models = [{ id: 'plain', reasoningEfforts: { off: null, low: 'light', max: 'deep' } }]
      await desk.mount(ROW, provider(desk, { models, reasoning, compat: { supportsReasoningEffort: true } }))
      const info = await desk.ask('llm.resolveModelInfo', 'mine', 'plain')
      return {
        offered: [info.reasoning.efforts.map(({ id }: Data) => id), info.reasoning.defaultEffort],
        sent: await inTurn([undefined, 'max', 'off'], async (reasoningEffort) => {
          const { outcome, request } = await desk.generate({ ...ROUTE, reasoningEffort })
          return [outcome, request?.params.reasoning_effort]
        }),
      }
    },
    expected: {
      offered: [['off', 'low', 'max'], 'low'],
      sent: [
        ['stop', 'light'],
        ['stop', 'deep'],
        ['stop', undefined],
      ],
    },
    control: { why: 'The default is another.', given: { reasoning: 'max' }, mustFail: ['offered', 'sent'] },
  }),

  trial({
    id: 'model/general-compat',
    claim: "A provider's `compat` switches shape each request, and a model's own win over them.",
    source,
    given: { maxTokensField: 'max_completion_tokens' },
    async act(desk, own) {
      const { url, seen } = await desk.serve()
      const compat = { maxTokensField: 'max_tokens', supportsUsageInStreaming: false }
      await desk.mount(
        ROW,
        provider(desk, { baseURL: url, compat, models: [{ id: 'plain' }, { id: 'own', compat: own }] }),
      )
      for (const model of ['plain', 'own']) await desk.generate({ ...ROUTE, model })
      return {
        fields: seen.map(({ body }) =>
          Object.keys(JSON.parse(String(body))).filter((key) => /^(?:max|stream)_/.test(key)),
        ),
      }
    },
    expected: { fields: [['max_tokens'], ['max_completion_tokens']] },
    control: {
      why: 'The model agrees with its provider.',
      given: { maxTokensField: 'max_tokens' },
      mustFail: ['fields'],
    },
  }),

  trial({
    id: 'model/general-error-wordings',
    claim:
      "The general adapter judges an error by its status and words, and makes one request for it, with no retries of its library's.",
    source,
    given: { last: failure(418, 'No.') },
    async act(desk, { last }) {
      const { url, seen, queue } = await desk.serve()
      await desk.mount(ROW, provider(desk, { baseURL: url }))
      queue.push(
        failure(413, 'No.'),
        ...[502, 529, 599].map((status) => failure(status, 'No.')),
        failure(408, 'Timed out.'),
        failure(422, 'Rate limit.'),
        failure(422, 'Input is too long for this model.'),
        last,
      )
      return {
        codes: await inTurn([...queue], async () => (await desk.generate(ROUTE)).outcome),
        requests: seen.length,
      }
    },
    expected: {
      codes: [
        'INVALID_REQUEST',
        ...Array(3).fill('SERVER'),
        'TIMEOUT',
        'RATE_LIMIT',
        'CONTEXT_WINDOW_EXCEEDED',
        'PI_AI_ERROR',
      ],
      requests: 8,
    },
    control: { why: 'The last error is a known one.', given: { last: failure(401, 'No.') }, mustFail: ['codes'] },
  }),

  trial({
    id: 'model/general-images',
    claim:
      'The general adapter sends an image inline to a model that takes images, while the images fit `maxRequestImageBytes`.',
    source,
    given: { tooFew: 95 },
    async act(desk, { tooFew }) {
      await desk.mount('attachment-local')
      const messages = [userMessage('Look.', await imageBlock(desk, png(1, 1)))]
      const [fits, over] = await inTurn([96, tooFew], async (maxRequestImageBytes) => {
        await desk.mount(ROW, provider(desk, { defaultInput: ['text', 'image'], maxRequestImageBytes }))
        const { outcome, request } = await desk.generate({ ...ROUTE, messages })
        return [
          outcome,
          request?.messages.flatMap(({ images = [] }) => images.map(({ mediaType, bytes }) => `${mediaType} ${bytes}`)),
        ]
      })
      return { fits, over }
    },
    expected: (line) => ({
      fits: ['stop', ['image/png 72']],
      over: line.pick({ '0.2': ['IMAGE_OFFLOAD_REQUIRED', undefined], '0.1': ['stop', []] }),
    }),
    control: { why: 'The image fits both times.', given: { tooFew: 96 }, mustFail: ['over'] },
  }),

  trial({
    id: 'model/discovery',
    claim:
      "Discovery lists an endpoint's models once each with their limits, using the provider's stored key unless another is given.",
    source,
    given: { apiKey: 'typed' as string | undefined },
    async act(desk, { apiKey }) {
      const data = [
        { id: 'a', display_name: 'A', context_length: 9000, max_tokens: 70 },
        { id: 'b', name: 'B', context_window: 0, max_output_tokens: 80 },
        { id: 'a' },
        { name: 'Nameless' },
      ]
      const { url, seen, queue } = await desk.serve(() => ({ body: { data } }))
      await desk.mount(ROW, provider(desk))
      const { settingsNs } = (await desk.ask('llm.listConfigurableProviders')).find(
        (one: Data) => one.provider === 'mine',
      )
      const discover = (request: object = {}): Promise<Data> =>
        desk.ask('llm.discoverModels', settingsNs, { baseURL: `${url}/v1/`, ...request })
      const models = await discover({ provider: 'mine' })
      await inTurn([{ provider: 'mine', apiKey }, {}], discover)
      const requests = seen.map(({ path, headers }) => [path, headers.authorization])
      queue.push(
        { status: 401, body: { data } },
        { body: 'Not JSON.' },
        { body: {} },
        { body: { data, padding: 'x'.repeat(4 * 1024 * 1024) } },
      )
      return { models, requests, failures: await inTurn([...queue], () => codeOf(discover())) }
    },
    expected: {
      models: [
        { id: 'a', name: 'A', contextWindow: 9000, maxTokens: 70 },
        { id: 'b', name: 'B', maxTokens: 80 },
      ],
      requests: [
        ['/v1/models', 'Bearer other'],
        ['/v1/models', 'Bearer typed'],
        ['/v1/models', undefined],
      ],
      failures: Array(4).fill('DISCOVERY_FAILED'),
    },
    control: { why: 'No key is given.', given: { apiKey: undefined }, mustFail: ['requests'] },
  }),
]
