import { insert, pluginRow } from '../../support/core/rows.ts'
import { logged } from '../../support/core/sessions.ts'
import { type Call, call, outcomeOf } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { FarEnd, sendJson, startWithFarEnd, type Visit } from './far-end.ts'

const source = 'packages/web/web-search-deepseek/README.md'
const toolSource = 'packages/web/tool-web/README.md'
const KEY = 'key-for-searching'

const trial = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['commands', 'web', 'web-search-deepseek', 'tool-web'],
    patches: [insert(pluginRow('web/providers'))],
    env: { SEARCH_KEY: KEY },
  },
  start: startWithFarEnd((baseURL) => ({
    patches: [[{ id: 'web-search-deepseek', config: { baseURL, apiKeyEnv: 'SEARCH_KEY' } }]],
  })),
})

const search = (...queries: string[]): Call => call('web_search', { queries })
const queryOf = ({ body }: Visit): string => JSON.parse(body).messages[0].content[0].text.split(': ').at(-1)
const found = (...items: object[]): object => ({
  type: 'web_search_tool_result',
  content: items.map((item) => ({ type: 'web_search_result', ...item })),
})

/** Each letter of a query is a page that it finds. */
function findLetters(farEnd: FarEnd): void {
  farEnd.answer((response, visit) =>
    sendJson(response, {
      content: [found(...[...queryOf(visit)].map((title) => ({ title, url: `https://${title}.test/` })))],
    }),
  )
}

/** The titles, then `+` if the model is told that there were more. */
const titlesIn = (told: string): string =>
  (told.match(/(?<=^- \[)\w/gm) ?? []).join('') + (told.includes('Showing the first') ? '+' : '')

export default [
  trial({
    id: 'web/search-request',
    claim:
      'A search is one request with the key, for at most 5 searches and 4,096 tokens. The session logs it without the key.',
    source,
    given: { query: 'tides' },
    async act({ desk, farEnd }, { query }) {
      findLetters(farEnd)
      const run = await desk.turn(search(query))
      const bodies = farEnd.visits.map(({ body }) => JSON.parse(body))
      return {
        sent: farEnd.visits.map((visit) => [visit.path, queryOf(visit), visit.headers['anthropic-version']]),
        key: farEnd.visits.map(({ headers }) => [headers['x-api-key'], headers.authorization]),
        options: bodies.map(({ model, max_tokens, tools, thinking }) => [model, max_tokens, tools, thinking?.type]),
        logged: [
          JSON.stringify(logged(run, 'web/deepseek-search-llm-request', 'body')) === JSON.stringify(bodies),
          JSON.stringify(run.events).includes(KEY),
        ],
      }
    },
    expected: (line) => ({
      sent: [['/messages', 'tides', '2023-06-01']],
      key: [[KEY, `Bearer ${KEY}`]],
      options: [
        [
          'deepseek-v4-flash',
          4096,
          [{ type: 'web_search_20250305', name: 'web_search', max_uses: 5 }],
          line.pick({ '0.2': 'disabled', '0.1': undefined }),
        ],
      ],
      logged: [true, false],
    }),
    control: { why: 'The query is blank.', given: { query: ' ' }, mustFail: ['sent', 'key', 'options'] },
  }),

  trial({
    id: 'web/search-sources',
    claim:
      "The model gets each source once, with its title or host, first quotation and date, but not the search model's own prose.",
    source,
    given: { second: 'https://b.test/x' },
    async act({ desk, farEnd }, { second }) {
      const url = 'https://a.test/'
      const citations = ['High at six', 'Low at noon'].map((cited_text) => ({ url, cited_text }))
      const content = [
        found({ url, title: 'Tides', page_age: 'May 1' }),
        found({ url, title: 'Again' }, { url: second }, { url: '' }),
        { type: 'text', text: 'Prose', citations },
      ]
      farEnd.answer((response) => sendJson(response, { content }))
      const run = await desk.turn(search('tides'))
      return { told: run.calls[0]?.result?.match(/^- .*|Prose|untrusted/gm), shown: logged(run, 'tool/result', 'meta') }
    },
    expected: (line) => ({
      told: [
        ...line.pick({ '0.2': ['untrusted'], '0.1': [] }),
        '- [Tides](https://a.test/) — High at six (May 1)',
        '- [b.test](https://b.test/x)',
      ],
      shown: [
        {
          sources: [
            { url: 'https://a.test/', title: 'Tides', snippet: 'High at six', publishedAt: 'May 1' },
            { url: 'https://b.test/x' },
          ],
          truncated: false,
        },
      ],
    }),
    control: { why: 'All sources are one.', given: { second: 'https://a.test/' }, mustFail: ['told', 'shown'] },
  }),

  trial({
    id: 'web/search-merging',
    claim:
      "A search gives at most 8 sources, and says when there were more. Several queries' sources take turns, each source once.",
    source: toolSource,
    given: { extra: 'i' },
    async act({ desk, farEnd }, { extra }) {
      findLetters(farEnd)
      const calls = [
        search('abcdefgh'),
        search(`abcdefgh${extra}`),
        search('abcd', 'eafgh'),
        search('abcd', `efgh${extra}`),
      ]
      return { titles: (await desk.told(...calls)).map(titlesIn) }
    },
    expected: { titles: ['abcdefgh', 'abcdefgh+', 'aebcfdgh', 'aebfcgdh+'] },
    control: { why: 'None finds over 8.', given: { extra: '' }, mustFail: ['titles'] },
  }),

  trial({
    id: 'web/search-queries',
    claim: 'A call takes 1 to 4 queries, none blank, and pays for a repeated one only once. It has 60 seconds.',
    source: toolSource,
    given: { tooMany: 'vwxyz' },
    async act({ desk, farEnd }, { tooMany }) {
      findLetters(farEnd)
      const outcomes = await desk.outcomes(search(), search(...tooMany), search('q', ' '), search(...'abca'))
      return {
        outcomes,
        sent: farEnd.visits.map(queryOf).toSorted(),
        deadline: await desk.query('/deadline web_search'),
      }
    },
    expected: { outcomes: ['error', 'error', 'error', 'ok'], sent: ['a', 'b', 'c'], deadline: 60_000 },
    control: { why: 'No call has over 4.', given: { tooMany: 'wxyz' }, mustFail: ['outcomes', 'sent'] },
  }),

  trial({
    id: 'web/search-failures',
    claim:
      'A refusal, an answer with no search in it and a redirect are errors, as is a batch with one of them. The key follows no redirect.',
    source,
    given: { status: 402 },
    async act({ desk, farEnd }, { status }) {
      using other = await FarEnd.start()
      farEnd.answer((response, visit) => {
        const query = queryOf(visit)
        if (query === 'moved') return response.writeHead(307, { location: other.origin }).end()
        const body = { content: query === 'prose' ? [] : [found()], error: { message: 'No credit' } }
        return sendJson(response, body, query === 'refused' ? status : 200)
      })
      const { calls } = await desk.turn(
        search('refused'),
        search('prose'),
        search('moved'),
        search('none', 'prose'),
        search('none'),
      )
      return {
        outcomes: calls.map(outcomeOf),
        told: [calls[0], calls[4]].map((one) => one?.result?.match(/No credit|No results/g)),
        elsewhere: other.visits.length,
      }
    },
    expected: {
      outcomes: [...Array(4).fill('WEB_PROVIDER_ERROR'), 'ok'],
      told: [['No credit'], ['No results']],
      elsewhere: 0,
    },
    control: { why: 'The first is not refused.', given: { status: 200 }, mustFail: ['outcomes', 'told'] },
  }),

  trial({
    id: 'web/provider-choice',
    claim:
      'The configured provider is used or the search fails: no other stands in. With none configured, exactly one must be usable.',
    source: 'packages/web/web/README.md',
    given: { configured: 'b' },
    async act({ desk }, { configured }) {
      const cases = [
        [configured, 'a', 'b'],
        ['c', 'a'],
        ['down', 'a', 'down'],
        [null, 'down', 'a'],
        [null, 'a', 'b'],
        [null, 'down'],
        [null, 'a', 'a'],
      ]
      const chosen = []
      for (const one of cases) chosen.push(await desk.query(`/choose ${JSON.stringify(one)}`))
      return { chosen }
    },
    expected: {
      chosen: [
        'b',
        'WEB_PROVIDER_CONFIGURED_MISSING',
        'WEB_PROVIDER_CONFIGURED_UNAVAILABLE',
        'a',
        'WEB_PROVIDER_AMBIGUOUS',
        'WEB_PROVIDER_UNAVAILABLE',
        'WEB_DUPLICATE_PROVIDER',
      ],
    },
    control: { why: 'Another is configured.', given: { configured: 'a' }, mustFail: ['chosen'] },
  }),
]
