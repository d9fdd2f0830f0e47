// The web tools with configs of their own, on providers of the contract's.
import { logged, offered } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import type { PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from '../model/boot.ts'
import { loading, returned } from '../model/probes.ts'

const source = 'packages/web/tool-web/README.md'
const TOOLS = 'dsh-tool-web'

/** The tools, on providers whose `search` and `fetch` are these functions. */
async function toolsOn(desk: PluginDesk, functions: string, config: object = {}): Promise<void> {
  await desk.mount('dsh-web')
  await desk.plugin(
    ['web'],
    `const provider = { id: 'mine', available: () => true, ${functions} }
    ctx.web.registerSearchProvider(provider)
    ctx.web.registerFetchProvider(provider)`,
  )
  await desk.mount(TOOLS, config)
}

export default [
  trial({
    id: 'web/tool-switches',
    claim:
      'Each web tool can be turned off, with its part of the prompt. By default each has 30 s and may run beside others; a limit of 0 is refused.',
    source,
    given: { off: false },
    async act(desk, { off }) {
      await desk.mount('dsh-web')
      const shown = await inTurn([{ search: off }, { fetch: off }], async (config) => {
        await desk.mount(TOOLS, config)
        const [request] = (await desk.another(Object.keys(config).join()).run('Go.')).requests
        return [offered(request)?.filter((name) => name !== 'look'), [...new Set(request?.system.match(/web_\w+/g))]]
      })
      await desk.mount(TOOLS)
      const rules = await returned(
        desk,
        ['tools'],
        `return ['web_search', 'web_fetch'].map((name) => ctx.tools.get(name))
          .map((tool) => [tool.timeoutMs, tool.isConcurrencySafe({ queries: ['a'], url: 'a' })])`,
      )
      const limits = [
        'searchMaxResults',
        'searchMaxQueries',
        'searchTimeoutMs',
        'fetchTimeoutMs',
        'fetchMaxOutputChars',
      ]
      const configs = [{ searchMaxResults: 1 }, { searchMaxResults: 1.5 }, ...limits.map((key) => ({ [key]: 0 }))]
      return { shown, rules, loaded: await loading(desk, TOOLS, configs) }
    },
    expected: (line) => ({
      shown: [
        [['web_fetch'], ['web_fetch', ...line.pick({ '0.2': [], '0.1': ['web_search'] })]],
        [['web_search'], ['web_search']],
      ],
      rules: [
        [30_000, true],
        [30_000, true],
      ],
      loaded: [{ searchMaxResults: 1 }],
    }),
    control: { why: 'Neither is off.', given: { off: true }, mustFail: ['shown'] },
  }),

  trial({
    id: 'web/search-answers',
    claim:
      "A provider's answer reaches the model and the page, under its query if there are several. When one query fails, the others are cancelled.",
    source,
    given: { failing: 'bad' },
    async act(desk, { failing }) {
      await toolsOn(
        desk,
        `async search({ query }, signal) {
          if (query === 'bad') throw new Error('Broken')
          if (query === 'slow') await new Promise((resolve) => { signal.onabort = resolve; setTimeout(resolve, 3000).unref() })
          if (query === 'slow') note('${desk.sessionId}', signal.aborted)
          return { content: 'At ' + query, sources: [], truncated: query === 'six' }
        }`,
      )
      const run = await desk.turn(
        ...[['noon'], ['one', 'six'], ['slow', failing]].map((queries) => call('web_search', { queries })),
      )
      return {
        told: run.calls.map(({ result }) => result?.match(/### \w+|At \w+|No results|Broken/g)),
        shown: logged(run, 'tool/result', 'meta').slice(0, 2),
        cancelled: desk.noted(),
      }
    },
    expected: {
      told: [['At noon'], ['### one', 'At one', '### six', 'At six'], ['Broken']],
      shown: [
        { answer: 'At noon', sources: [], truncated: false },
        { answer: '### one\n\nAt one\n\n### six\n\nAt six', sources: [], truncated: true },
      ],
      cancelled: [true],
    },
    control: { why: 'No query fails.', given: { failing: 'fine' }, mustFail: ['told', 'cancelled'] },
  }),

  trial({
    id: 'web/fetch-output-limit',
    claim:
      "`web_fetch` gives any provider's text up to 200,000 characters in all, with a note when it is cut, and shows the page its address and status.",
    source,
    given: { config: {} },
    async act(desk, { config }) {
      await toolsOn(
        desk,
        `fetch: async ({ url }) => ({ url: 'final', statusCode: 203, truncated: false, body: { kind: 'text', content: 'z'.repeat(url) } })`,
        config,
      )
      const fetch = (size: unknown): ReturnType<typeof call> => call('web_fetch', { url: `${size}` })
      const [empty = ''] = await desk.told(fetch(0))
      const run = await desk.turn(fetch(200_000 - empty.length), fetch(200_001 - empty.length), fetch(' '))
      return {
        told: run.calls.map(({ error, result = '' }) => error || [result.length, result.includes('truncated')]),
        shown: logged(run, 'tool/result', 'meta').slice(0, 2),
      }
    },
    expected: {
      told: [[200_000, false], [200_000, true], true],
      shown: [false, true].map((truncated) => ({ url: 'final', statusCode: 203, truncated })),
    },
    control: {
      why: 'The limit is lower.',
      given: { config: { fetchMaxOutputChars: 900 } },
      mustFail: ['told', 'shown'],
    },
  }),

  trial({
    id: 'web/fetch-nesting-disguised',
    claim:
      'Deep nesting is noticed when closing tags hide in comments, attributes or scripts, and closed or void tags do not count.',
    needs: ['web-fetch'],
    given: { times: 513 },
    async act(desk, { times }) {
      const pieces = [
        '<i><!-- </i> -->',
        '<i title="></i>">',
        '<i><script></i></script>',
        '<i></u>',
        '<i></i>',
        '<br>',
        '<script>"<i>"</script>',
      ]
      await toolsOn(
        desk,
        `fetch: async ({ url }) => ({ url: 'a', statusCode: 200, truncated: false, body: { kind: 'html', content: url.repeat(${times}) } })`,
      )
      const told = await desk.told(...pieces.map((url) => call('web_fetch', { url })))
      return { omitted: told.map((text) => text.includes('omitted')) }
    },
    expected: { omitted: [true, true, true, true, false, false, false] },
    control: { why: 'No page is deep.', given: { times: 5 }, mustFail: ['omitted'] },
  }),

  trial({
    id: 'web/tool-cards',
    claim:
      'The card of a search shows its queries and sources, and that of a fetch its address and status. A failure has no such card.',
    source,
    given: { isError: true },
    async act(desk, { isError }) {
      await toolsOn(desk, '')
      return returned(
        desk,
        ['tools'],
        `const cards = (name, args, meta) => {
          const tool = ctx.tools.get(name), result = { content: [], isError: false, meta }
          const others = [{ isError: ${isError} }, { meta: { ...meta, truncated: 1 } }]
          return [tool.presentCall(args).title, tool.presentResult(args, result), others.filter((other) => tool.presentResult(args, { ...result, ...other }))]
        }
        return {
          search: cards('web_search', { queries: ['a', 'b'] }, { sources: [{ url: 'u' }], truncated: true, answer: 'Six.' }),
          fetch: cards('web_fetch', { url: 'asked' }, { url: 'final', statusCode: 404, truncated: true }),
        }`,
      )
    },
    expected: {
      search: [
        'a, b',
        { card: 'web', kind: 'search', title: 'a, b', sources: [{ url: 'u' }], truncated: true, answer: 'Six.' },
        [],
      ],
      fetch: [
        'asked',
        { card: 'web', kind: 'fetch', title: 'asked', url: 'final', statusCode: 404, truncated: true },
        [],
      ],
    },
    control: { why: 'Neither call failed.', given: { isError: false }, mustFail: ['search', 'fetch'] },
  }),
]
