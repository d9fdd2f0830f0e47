// Which credential a search or a fetch is paid with. Each trial mounts the providers against a server of its own.
import { call } from '../../support/trials/desk.ts'
import type { Loopback } from '../../support/trials/loopback.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from '../model/boot.ts'
import { Platform } from '../model/platform.ts'
import { filledIn, ownCredentials, routeTo, secretsOf } from '../model/probes.ts'

const source = 'packages/web/web-search-deepseek/README.md'
const [SEARCH, API] = ['dsh-web-search-deepseek', 'dsh-web-deepseek-api']
/** An empty result for either provider. */
const NOTHING = { body: { content: [{ type: 'web_search_tool_result', content: [] }], results: [] } }

/** Searches with each config, and gives the key that was sent, or else the error's code. */
async function keysSent(desk: PluginDesk, provider: string, stored: string): Promise<unknown[]> {
  const { url, seen } = await desk.serve(() => NOTHING)
  await desk.mount('dsh-web')
  const sent = async (config: object): Promise<unknown> => {
    await desk.mount(provider, { baseURL: url, ...config })
    const code = await codeOf(desk.ask('web.search', { query: 'tides' }))
    return seen.pop()?.headers.authorization ?? code
  }
  const apiKeyEnv = 'STORED_KEY'
  const without = await sent({ apiKeyEnv })
  await ownCredentials(desk)
  await desk.ask('credentials.set', apiKeyEnv, stored)
  const configs = [{ apiKeyEnv }, { apiKeyEnv, apiKey: 'literal' }, { apiKeyEnv, apiKey: '' }, { apiKeyEnv: 'UNSET' }]
  return [without, ...(await inTurn(configs, sent))]
}

const MISSING = 'WEB_PROVIDER_CREDENTIAL_MISSING'
const KEYS = [MISSING, 'Bearer stored', 'Bearer literal', 'Bearer stored', MISSING]

async function api(desk: PluginDesk, config: object = {}): Promise<Loopback> {
  const server = await desk.serve(() => NOTHING)
  await desk.mount('dsh-web')
  await desk.mount(API, { baseURL: server.url, ...config })
  return server
}

export default [
  trial({
    id: 'web/search-key',
    claim:
      'A search uses `apiKey`, or else the stored credential that `apiKeyEnv` names. With neither, nothing is sent.',
    source,
    given: { stored: 'stored' },
    act: async (desk, { stored }) => ({ sent: await keysSent(desk, SEARCH, stored) }),
    expected: { sent: KEYS },
    control: { why: 'Another key is stored.', given: { stored: 'other' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/api-key',
    claim:
      'The search API gets `apiKey`, or else the stored credential that `apiKeyEnv` names. With neither, nothing is sent.',
    needs: ['web-tools-api'],
    given: { stored: 'stored' },
    act: async (desk, { stored }) => ({ sent: await keysSent(desk, API, stored) }),
    expected: { sent: KEYS },
    control: { why: 'Another key is stored.', given: { stored: 'other' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/search-on-account',
    claim:
      "A session on the account searches with its token and no key, at the account's origin only. Other sessions use the key, even when signed in.",
    needs: ['account-models', 'web-tools-api'],
    given: { provider: 'deepseek-account' },
    async act(desk, { provider }) {
      const platform = await Platform.start(desk, 'own-token')
      const elsewhere = await desk.serve(() => NOTHING)
      await desk.mount('dsh-llm-deepseek-account', { baseURL: platform.origin })
      await routeTo(desk, provider)
      for (const name of ['dsh-web', 'dsh-tool-web']) await desk.mount(name)
      const isSearch = ({ path }: { path: string }): boolean => path.startsWith('/web')
      platform.answers.search = platform.answers.messages = (request) => (isSearch(request) ? NOTHING : undefined)
      const cases: [PluginDesk, Loopback][] = [
        [desk, platform.server],
        [desk, elsewhere],
        [desk.another('key'), platform.server],
      ]
      const [search, tools] = await inTurn([SEARCH, API], async (name) => {
        const sent = await inTurn(cases, async ([own, { url, seen }]) => {
          await desk.mount(name, { baseURL: `${url}/web`, apiKey: 'literal' })
          await own.play([call('web_search', { queries: ['tides'] })])
          const headers = seen.splice(0).find(isSearch)?.headers
          return [headers?.['x-dsh-auth-token'], headers?.authorization].join()
        })
        await desk.order('unmount', `@deepseek-ai/${name}`)
        return sent
      })
      return { search, tools }
    },
    expected() {
      const sent = ['own-token,', ',Bearer literal', ',Bearer literal']
      return { search: sent, tools: sent }
    },
    control: { why: 'No session is on it.', given: { provider: 'deepseek-official' }, mustFail: ['search', 'tools'] },
  }),

  trial({
    id: 'web/api-options',
    claim:
      "The search API is DeepSeek's by default, and is asked for the lesser of `count` and the tool's limit. `sendOriginalQuestion: false` keeps the task back.",
    needs: ['web-tools-api'],
    given: { sendOriginalQuestion: false },
    async act(desk, config) {
      const { seen } = await api(desk, { count: 3, ...config })
      await desk.mount('dsh-tool-web')
      await desk.play([call('web_search', { queries: ['tides'] })], 'A private task.')
      const { baseURL, count, apiKeyEnv } = await filledIn(desk, API)
      return {
        sent: seen.map(({ body }) => JSON.parse(String(body))),
        defaults: [baseURL, count, apiKeyEnv],
        secrets: await secretsOf(desk, API),
      }
    },
    expected: {
      sent: [{ query: 'tides', count: 3, need_content: false }],
      defaults: ['https://api.deepseek.com/v1/tools', 10, 'DEEPSEEK_API_KEY'],
      secrets: ['apiKey'],
    },
    control: { why: 'The task may be sent.', given: { sendOriginalQuestion: true }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/api-results',
    claim:
      "The search API's empty fields are left out, and a result with a field of the wrong type fails the search or fetch.",
    needs: ['web-tools-api'],
    given: { date: 7 as unknown },
    async act(desk, { date }) {
      const { url, queue } = await api(desk)
      const bare = { url: 'https://a.test/', title: '', snippet: '', date: '' }
      const search = (body: object): Promise<Data> => (queue.push({ body }), desk.ask('web.search', { query: 'a' }))
      const flaws = [{ url: 1 }, { title: 1 }, { snippet: null }, { date }]
      const bodies = [{}, { results: [null] }, ...flaws.map((flaw) => ({ results: [{ ...bare, ...flaw }] }))]
      return {
        bare: await search({ results: [bare, { ...bare, date: null }] }),
        flawed: [
          ...(await inTurn(bodies, (body) => codeOf(search(body)))),
          await codeOf(desk.ask('web.fetch', { url })),
        ],
      }
    },
    expected: {
      bare: { sources: [{ url: 'https://a.test/' }, { url: 'https://a.test/' }], truncated: false },
      flawed: Array(7).fill('WEB_PROVIDER_ERROR'),
    },
    control: { why: 'The date is sound.', given: { date: 'May' }, mustFail: ['flawed'] },
  }),

  trial({
    id: 'web/provider-from-environment',
    claim:
      '`DSH_WEB_SEARCH_PROVIDER` and `DSH_WEB_FETCH_PROVIDER` choose the providers unless the config does. One that has left is missing.',
    given: { chosen: 'b' },
    async act(desk, { chosen }) {
      await desk.plugin(
        [],
        `Object.assign(process.env, { DSH_WEB_SEARCH_PROVIDER: '${chosen}', DSH_WEB_FETCH_PROVIDER: 'c' })
        ctx.effect(() => () => { delete process.env.DSH_WEB_SEARCH_PROVIDER; delete process.env.DSH_WEB_FETCH_PROVIDER })`,
      )
      const used = await inTurn([{}, { searchProvider: 'a', fetchProvider: 'b' }], async (config) => {
        await desk.mount('dsh-web', config)
        const providers = await desk.plugin(
          ['web'],
          `for (const id of 'abc') {
            const provider = { id, available: () => true, search: async () => ({ id, sources: [] }), fetch: async () => ({ id }) }
            ctx.web.registerSearchProvider(provider)
            ctx.web.registerFetchProvider(provider)
          }`,
        )
        const answers = await inTurn(['search', 'fetch'], (method) => desk.ask(`web.${method}`, {}))
        await desk.order('unmount', providers)
        return answers.map(({ id }) => id).join('')
      })
      return { used, left: await codeOf(desk.ask('web.search', {})) }
    },
    expected: { used: ['bc', 'ab'], left: 'WEB_PROVIDER_CONFIGURED_MISSING' },
    control: { why: 'The variable names another.', given: { chosen: 'a' }, mustFail: ['used'] },
  }),

  trial({
    id: 'web/search-options',
    claim:
      "A search is made with the configured model, version and limits. The provider's `apiKey` is marked as a secret.",
    source,
    given: { maxUses: 2 },
    async act(desk, uses) {
      const { url, seen } = await desk.serve(() => NOTHING)
      await desk.mount('dsh-web')
      await desk.mount(SEARCH, { baseURL: url, model: 'cheap', apiVersion: 'next', maxTokens: 77, ...uses })
      await desk.ask('web.search', { query: 'tides' })
      const { model, max_tokens, tools } = JSON.parse(String(seen[0]?.body))
      return {
        sent: [model, seen[0]?.headers['anthropic-version'], max_tokens, tools[0].max_uses],
        secrets: await secretsOf(desk, SEARCH),
      }
    },
    expected: { sent: ['cheap', 'next', 77, 2], secrets: ['apiKey'] },
    control: { why: 'More searches are allowed.', given: { maxUses: 5 }, mustFail: ['sent'] },
  }),
]
