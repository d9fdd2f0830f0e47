import { notesOf } from '../../support/core/notes.ts'
import type { Answer } from '../../support/trials/loopback.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'
import { ACCOUNT, CLIENT, Platform } from './platform.ts'
import { filledIn, loading, secretsOf } from './probes.ts'

const MODELS = 'dsh-llm-deepseek-account'
const provider = 'deepseek-account'

const listed = (id: string, more: object = {}, messages: object = {}): object => ({
  id,
  api_capabilities: { anthropic_messages: messages },
  client_requirements: { 'deepseek-harness': { min_version: '0.0.1' } },
  ...more,
})
const modelsOf = async (desk: PluginDesk): Promise<string[]> =>
  (await desk.ask('llm.listModels', provider)).map(({ name }: Data) => name)

export default [
  trial({
    id: 'model/account-defaults',
    claim:
      "By default an account is DeepSeek's, over HTTPS only, with 30 s for a request; its list of models gets 5 s, and lasts 10 minutes.",
    needs: ['account-models'],
    given: { config: {} },
    async act(desk, { config }) {
      const own = await filledIn(desk, ACCOUNT, config)
      const { modelsTimeoutMs, modelsMaxAgeMs } = await filledIn(desk, MODELS)
      return {
        origins: [own.platformOrigin, own.inferenceOrigin, own.allowLoopbackHttp, own.rewriteBrowserOrigin],
        waits: [own.requestTimeoutMs, own.balanceTimeoutMs, own.logoutMaxRetries, own.logoutRetryDelayMs],
        models: [modelsTimeoutMs, modelsMaxAgeMs],
        secrets: await secretsOf(desk, ACCOUNT),
      }
    },
    expected: {
      origins: ['https://platform.deepseek.com', 'https://api.deepseek.com', false, false],
      waits: [30_000, 30_000, 5, 1000],
      models: [5000, 600_000],
      secrets: ['requestHeaders', 'accountRequestHeaders'],
    },
    control: { why: 'HTTP is allowed.', given: { config: { allowLoopbackHttp: true } }, mustFail: ['origins'] },
  }),

  trial({
    id: 'model/bad-account-config',
    claim:
      'The account does not load with an origin that is more than one, plain HTTP unless it is loopback and allowed, or a reserved header.',
    needs: ['account-models'],
    given: { allowLoopbackHttp: false },
    async act(desk, { allowLoopbackHttp }) {
      const { origin } = await Platform.start(desk)
      const flawed = [`${origin}/a`, `${origin}?a`, `${origin}#a`, origin.replace('//', '//me@'), 'ftp://localhost']
      const headers = ['Authorization', 'x-dsh-auth-token', 'host', 'content-type'].map((name) => ({ [name]: 'a' }))
      const configs = [
        {},
        { allowLoopbackHttp },
        ...[...flawed, 'http://site.invalid'].map((platformOrigin) => ({ platformOrigin })),
        ...flawed.map((inferenceOrigin) => ({ inferenceOrigin })),
        ...[...headers, { a: 'a', A: 'b' }, { a: 'a\nb' }].map((requestHeaders) => ({ requestHeaders })),
        { accountRequestHeaders: headers[0] },
      ]
      const overrides = [{ a: { id: 'b' } }, { a: { name: '' } }, { '': {} }].map((all) => ({ modelOverrides: all }))
      return {
        account: await loading(desk, ACCOUNT, configs, { platformOrigin: origin, allowLoopbackHttp: true }),
        models: await loading(desk, MODELS, [{}, { models: [] }, ...overrides], { baseURL: origin }),
      }
    },
    expected: { account: [{}], models: [{}] },
    control: { why: 'Loopback is allowed.', given: { allowLoopbackHttp: true }, mustFail: ['account'] },
  }),

  trial({
    id: 'model/account-headers',
    claim:
      "Each request to the platform names the client. `accountRequestHeaders` and the token go with an account's details, not with a sign-in.",
    needs: ['account-models'],
    given: { cookie: 'b=account' },
    async act(desk, { cookie }) {
      const platform = await Platform.start(desk, 'own-token', {
        requestHeaders: { Cookie: 'a=all; b=all', 'x-all': '1' },
        accountRequestHeaders: { cookie, 'x-account': '1' },
      })
      await platform.ask('getProfile', CLIENT)
      await platform.begin()
      const [details, start] = platform.server.seen.map(({ headers }) =>
        Object.fromEntries(Object.entries(headers).filter(([name]) => /^x-|cookie/.test(name))),
      )
      return { details, start }
    },
    expected() {
      const always = {
        'x-all': '1',
        'x-client-bundle-id': '',
        'x-client-locale': 'en_US',
        'x-client-platform': 'web',
        'x-client-timezone-offset': '3600',
        'x-client-version': '1.2.3',
      }
      return {
        details: { ...always, cookie: 'a=all; b=account', 'x-account': '1', 'x-dsh-auth-token': 'own-token' },
        start: { ...always, cookie: 'a=all; b=all' },
      }
    },
    control: { why: 'The cookie is another.', given: { cookie: 'c=account' }, mustFail: ['details'] },
  }),

  trial({
    id: 'model/account-listing-rows',
    claim:
      "A row of an account's list of models is left out if it is repeated, nameless or unreadable. The rest keep their names and prompt rules.",
    needs: ['account-models'],
    given: { context_window: 0 },
    async act(desk, window) {
      const platform = await Platform.start(desk, 'own-token')
      const needing = (own: unknown): object => ({ client_requirements: { 'deepseek-harness': own } })
      const data = [
        listed('deepseek-flash', { name: 'First' }, { system_prompt_update: 'never' }),
        listed('deepseek-flash', { name: 'Second' }),
        listed('deepseek-v4-pro', needing({}), { system_prompt_update: 'in-history' }),
        listed(''),
        null,
        listed('windowless', window),
        listed('mute', { max_output_tokens: 0.5 }),
        listed('deaf', { input_modalities: ['audio'] }),
        listed('other-wire', { api_capabilities: {} }),
        listed('vague', needing({ min_version: 'soon' })),
        listed('odd', needing('1.0.0')),
      ]
      platform.answers.models = () => ({ body: { data } })
      await desk.mount(MODELS, { baseURL: platform.origin, modelOverrides: { typo: { maxTokens: 9 } } })
      const infos = await inTurn(['deepseek-flash', 'deepseek-v4-pro'], (id) =>
        desk.ask('llm.resolveModelInfo', provider, id),
      )
      return {
        offered: await modelsOf(desk),
        updates: infos.map(({ systemPromptUpdate }) => systemPromptUpdate),
        reported: (await desk.ask('llm.listConfigurableProviders')).at(-1).error?.match(/typo/g),
      }
    },
    expected: { offered: ['First', 'DeepSeek-V4-Pro'], updates: [undefined, 'in-history'], reported: ['typo'] },
    control: { why: 'One row is mended.', given: { context_window: 9 }, mustFail: ['offered'] },
  }),

  trial({
    id: 'model/account-listing-renewed',
    claim:
      "After `modelsMaxAgeMs` an account's models are fetched anew behind the old list, which stays if that fails or is redirected.",
    needs: ['account-models'],
    given: { modelsMaxAgeMs: 1000 },
    async act(desk, config) {
      const platform = await Platform.start(desk, 'own-token')
      const listing = (id: string): Answer => ({ body: { data: [listed(id)] } })
      const moved = { status: 307, headers: { location: `${platform.origin}/logout` } }
      platform.server.queue.push(listing('old'), moved, { body: { data: [] } }, listing('new'))
      await desk.mount(MODELS, { baseURL: platform.origin, ...config })
      // The clock moves on with each look, until the new list has come.
      await desk.plugin(
        ['llm'],
        `let now = Date.UTC(2040, 0)
        Date.now = () => now
        const look = async () => (await ctx.llm.listModels('${provider}'))[0].id
        const deadline = performance.now() + 20000, seen = new Set([await look()])
        now += 1000
        const stale = await look()
        while (!seen.has('new') && performance.now() < deadline) {
          await new Promise((resolve) => setTimeout(resolve, 5))
          now += 1000
          seen.add(await look())
        }
        note('renewed', [stale, ...seen])`,
      )
      return { seen: notesOf(desk.dsh)('renewed')[0], followed: platform.sent('logout').length }
    },
    expected: { seen: ['old', 'old', 'new'], followed: 0 },
    control: { why: 'The list lasts for ever.', given: { modelsMaxAgeMs: 1e15 }, mustFail: ['seen'] },
  }),
]
