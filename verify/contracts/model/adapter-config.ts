import { ADAPTER, type Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const effortOf = ({ thinking, output_config, reasoning_effort }: Data = {}): unknown[] => [
  thinking?.type,
  output_config?.effort ?? reasoning_effort,
]
const limitsOf = (info: Data): unknown[] => [info.context.contextWindow, info.defaultMaxTokens, info.inputModalities]

export default [
  trial({
    id: 'model/stock-models',
    claim:
      'The stock adapter lists two models, and gives them and any unlisted one a window of 1,000,000 tokens and replies of 256,000.',
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await desk.adapter(config)
      const listed = (await desk.ask('llm.listModels', desk.route.provider)).map(({ id }: Data) => id)
      const infos = await inTurn([...listed, 'unlisted'], (id) =>
        desk.ask('llm.resolveModelInfo', desk.route.provider, id),
      )
      return { listed, limits: infos.map(limitsOf), efforts: infos[0]?.reasoning.efforts.map(({ id }: Data) => id) }
    },
    expected: (line) => ({
      listed: [line.pick({ '0.2': 'deepseek-flash', '0.1': 'deepseek-v4-flash' }), 'deepseek-v4-pro'],
      limits: [
        [1_000_000, 256_000, line.pick({ '0.2': ['text', 'image'], '0.1': ['text'] })],
        [1_000_000, 256_000, ['text']],
        [1_000_000, 256_000, ['text']],
      ],
      efforts: ['off', 'low', 'high', 'max'],
    }),
    control: { why: 'Replies are limited.', given: { config: { maxTokens: 9 } }, mustFail: ['limits'] },
  }),

  trial({
    id: 'model/limit-precedence',
    claim:
      "A request's own output limit wins over its model's, and that over the adapter's; a model's window likewise.",
    source,
    given: { small: { id: 'small', contextWindow: 5000, maxTokens: 200 } as object },
    async act(desk, { small }) {
      await desk.adapter({ maxTokens: 300, defaultContextWindow: 7000, models: [small, { id: 'plain' }] })
      const asked = [{ model: 'small', maxTokens: 100 }, { model: 'small' }, { model: 'plain' }]
      const infos = await inTurn(['small', 'plain'], (id) => desk.ask('llm.resolveModelInfo', desk.route.provider, id))
      return {
        sent: await inTurn(asked, async (options) => (await desk.generate(options)).request?.maxTokens),
        windows: infos.map(({ context }) => context.contextWindow),
      }
    },
    expected: { sent: [100, 200, 300], windows: [5000, 7000] },
    control: { why: 'The model has no limits.', given: { small: { id: 'small' } }, mustFail: ['sent', 'windows'] },
  }),

  trial({
    id: 'model/reasoning-efforts',
    claim:
      "The effort of a request, or else the adapter's, is sent as it is; one that the model lacks is refused, and nothing is sent.",
    source,
    given: { configured: ['low', 'max'] },
    async act(desk, { configured }) {
      const effortSent = async (reasoningEffort?: string): Promise<unknown> => {
        const { request, outcome } = await desk.generate({ reasoningEffort })
        return request ? effortOf(request.params) : outcome
      }
      const asked = await inTurn(['off', 'low', 'high', 'max', 'medium'], effortSent)
      const byDefault = await inTurn(configured, async (reasoningEffort) => {
        await desk.adapter({ reasoningEffort })
        return effortSent()
      })
      await desk.adapter({ thinking: 'disabled' })
      return { asked, 'by-default': byDefault, 'thinking-disabled': await inTurn([undefined, 'low'], effortSent) }
    },
    expected: {
      asked: [
        ['disabled', undefined],
        ['enabled', 'low'],
        ['enabled', 'high'],
        ['enabled', 'max'],
        'UNSUPPORTED_REASONING_EFFORT',
      ],
      'by-default': [
        ['enabled', 'low'],
        ['enabled', 'max'],
      ],
      'thinking-disabled': [['disabled', undefined], 'UNSUPPORTED_REASONING_EFFORT'],
    },
    control: { why: 'Other efforts are set.', given: { configured: ['high', 'off'] }, mustFail: ['by-default'] },
  }),

  trial({
    id: 'model/sampling-options',
    claim:
      "A plugin's system text, temperature, even of 0, and stop sequences reach the provider; by default none is sent.",
    source,
    given: { options: { system: 'Be brief.', temperature: 0, stop: ['END'] } as object },
    async act(desk, { options }) {
      const [set, unset] = await inTurn([options, {}], async (own) => {
        const { system, params } = (await desk.generate(own)).request ?? {}
        return [system, params?.temperature, params?.[desk.line.stockWire === 'chat' ? 'stop' : 'stop_sequences']]
      })
      return { set, unset }
    },
    expected: { set: ['Be brief.', 0, ['END']], unset: ['', undefined, undefined] },
    control: { why: 'No option is given.', given: { options: {} }, mustFail: ['set'] },
  }),

  trial({
    id: 'model/base-url',
    claim: {
      '0.2':
        'The `baseURL` of the adapter wins over `DEEPSEEK_BASE_URL`, keeps its path, and gets `/v1` only if it lacks it.',
      '0.1': 'The `baseURL` of the adapter wins over `DEEPSEEK_BASE_URL`, and keeps its path.',
    },
    source,
    given: { paths: ['/team', '/team/v1'] },
    async act(desk, { paths }) {
      const server = await desk.serve()
      for (const path of paths) {
        await desk.adapter({ baseURL: server.url + path })
        await desk.generate()
      }
      return { paths: server.seen.map(({ path }) => path) }
    },
    expected: (line) => ({
      paths: line.pick({
        '0.2': ['/team/v1/messages', '/team/v1/messages'],
        '0.1': ['/team/chat/completions', '/team/v1/chat/completions'],
      }),
    }),
    control: { why: 'The URLs have no path.', given: { paths: ['', ''] }, mustFail: ['paths'] },
  }),

  trial({
    id: 'model/base-url-refused',
    claim:
      'The stock adapter does not load with a `baseURL` that holds credentials, a query or a fragment, or is not HTTP.',
    source,
    needs: ['stock-messages'],
    given: { user: 'me' },
    async act(desk, { user }) {
      const { host } = new URL(desk.dsh.model.url)
      const urls = [
        `http://${host}/`,
        `http://${user}@${host}`,
        `http://:pw@${host}`,
        `http://${host}?a`,
        `http://${host}#a`,
        `ftp://${host}`,
      ]
      return {
        loads: await desk.accepts(
          ADAPTER,
          urls.map((baseURL) => ({ baseURL })),
        ),
      }
    },
    expected: { loads: [true, false, false, false, false, false] },
    control: { why: 'The URL names no user.', given: { user: '' }, mustFail: ['loads'] },
  }),

  trial({
    id: 'model/bad-adapter-config',
    claim:
      'The stock adapter does not load with a model listed twice, a limit of 0, or an effort while thinking is disabled.',
    source,
    given: { second: 'a' },
    async act(desk, { second }) {
      const sound = [{ models: [{ id: 'a' }, { id: 'b' }] }, { thinking: 'disabled', reasoningEffort: 'off' }]
      const unsound = [
        { models: [{ id: 'a' }, { id: second }] },
        { models: [{ id: '' }] },
        { models: [{ id: 'a', inputModalities: ['text', 'text'] }] },
        { maxTokens: 0 },
        { streamIdleTimeoutMs: 0 },
        { thinking: 'disabled', reasoningEffort: 'high' },
      ]
      return { sound: await desk.accepts(ADAPTER, sound), unsound: await desk.accepts(ADAPTER, unsound) }
    },
    expected: { sound: [true, true], unsound: Array(6).fill(false) },
    control: { why: 'The two models differ.', given: { second: 'b' }, mustFail: ['unsound'] },
  }),

  trial({
    id: 'model/key-variable',
    claim:
      'The key comes from `apiKeyEnv` alone, trimmed. A blank or spaced one is `INVALID_CREDENTIAL`, and is neither sent nor quoted.',
    source,
    given: { first: 'OTHER_KEY' },
    async act(desk, { first }) {
      const server = await desk.serve()
      const replies = await inTurn([first, 'SPACED_KEY', 'BLANK_KEY', 'UNSET_KEY'], async (apiKeyEnv) => {
        await desk.adapter({ baseURL: server.url, apiKeyEnv })
        return desk.generate()
      })
      return {
        outcomes: replies.map(({ outcome }) => outcome),
        sent: server.seen.map(({ headers }) => headers[desk.line.core.stockKeyHeader]),
        message: ['SPACED_KEY', 'my key'].map((part) => replies[1]?.failure?.message.includes(part)),
      }
    },
    expected: (line) => ({
      outcomes: ['stop', 'INVALID_CREDENTIAL', 'INVALID_CREDENTIAL', 'MISSING_CREDENTIAL'],
      sent: [line.pick({ '0.2': 'other', '0.1': 'Bearer other' })],
      message: [true, false],
    }),
    control: { why: 'The usual variable is named.', given: { first: 'DEEPSEEK_API_KEY' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'model/user-id-file',
    claim:
      "The user id that is sent is the random UUID in the home's `.anonymous-user-id`. A sound file is reused, and a broken one replaced.",
    source: 'packages/identity/anonymous-user-id/README.md',
    given: { kept: '11111111-2222-4333-8444-555555555555' },
    async act(desk, { kept }) {
      const sent = (await desk.generate()).request?.headers['x-deepseek-harness-user-id']
      desk.write({ 'kept/.anonymous-user-id': ` ${kept}\n`, 'broken/.anonymous-user-id': 'someone@example.test' })
      const [reused, ...made] = await inTurn(['kept', 'broken', 'new'], (home) =>
        desk.order('use', '@deepseek-ai/dsh-anonymous-user-id', 'getOrCreateAnonymousUserId', [
          { env: { DSH_HOME: desk.at(home) } },
        ]),
      )
      return {
        sent: desk.dsh.home.read('.anonymous-user-id') === `${sent}\n`,
        reused,
        stored: ['broken', 'new'].map((home, index) => desk.read(`${home}/.anonymous-user-id`) === `${made[index]}\n`),
        distinct: new Set([sent, ...made].filter((id) => /^[\da-f-]{36}$/.test(String(id)))).size,
      }
    },
    expected: { sent: true, reused: '11111111-2222-4333-8444-555555555555', stored: [true, true], distinct: 3 },
    control: { why: 'The file holds no UUID.', given: { kept: 'me' }, mustFail: ['reused'] },
  }),
]
