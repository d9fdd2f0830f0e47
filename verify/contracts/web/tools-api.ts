import { call } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { FarEnd, sendJson, startWithFarEnd } from './far-end.ts'

const source = 'packages/web/web-deepseek-api/README.md'

const trial = trialsOn({
  setup: { profile: 'bare', rows: ['web', 'web-deepseek-api', 'tool-web'], env: { TOOLS_KEY: 'key-for-tools' } },
  needs: ['web-tools-api'],
  start: startWithFarEnd((origin) => ({
    patches: [
      [
        { id: 'web', config: { searchProvider: 'deepseek-search-api', fetchProvider: 'deepseek-fetch-api' } },
        { id: 'web-deepseek-api', config: { baseURL: `${origin}/tools/`, apiKeyEnv: 'TOOLS_KEY' } },
      ],
    ],
  })),
})

export default [
  trial({
    id: 'web/api-search',
    claim:
      "The search API gets the query and the first 128 characters of the user's last message, and its results reach the model.",
    source,
    given: { task: ` When\n is ${'🌊'.repeat(200)}` },
    async act({ desk, farEnd }, { task }) {
      const results = [{ url: 'https://a.test/', title: 'Tides', snippet: 'At six', date: 'May 1' }]
      farEnd.answer((response) => sendJson(response, { results }))
      await desk.turn()
      const { calls } = await desk.play([call('web_search', { queries: ['tides'] })], task)
      return {
        sent: farEnd.visits.map(({ path, headers, body }) => [path, headers.authorization, JSON.parse(body)]),
        told: calls[0]?.result?.match(/^- .*/gm),
      }
    },
    expected: {
      sent: [
        [
          '/tools/search',
          'Bearer key-for-tools',
          { query: 'tides', count: 8, need_content: false, ori_question: `When is ${'🌊'.repeat(120)}` },
        ],
      ],
      told: ['- [Tides](https://a.test/) — At six (May 1)'],
    },
    control: { why: 'The message is short.', given: { task: 'When?' }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/api-fetch',
    claim:
      'The fetch API gets only the address. Its text reaches the model up to 200,000 characters, and is marked when cut.',
    source,
    given: { length: 200_000 },
    async act({ desk, farEnd }, { length }) {
      const url = `${farEnd.origin}/page`
      farEnd.answer((response) => sendJson(response, { content: '<b>'.padEnd(length, 'z') }))
      const [result = ''] = (await desk.turn(call('web_fetch', { url }))).calls.map((one) => one.result)
      return {
        sent: farEnd.visits.map(({ path, body }) => [path, body.replace(farEnd.origin, '')]),
        told: [result.length, result.match(/<b>z|truncated/g)],
      }
    },
    expected: { sent: [['/tools/fetch', '{"url":"/page"}']], told: [200_000, ['<b>z', 'truncated']] },
    control: { why: 'The text is short.', given: { length: 100 }, mustFail: ['told'] },
  }),

  trial({
    id: 'web/api-failures',
    claim:
      'A refusal, a malformed result or a redirect from the search API is an error, and the key follows no redirect.',
    source,
    given: { status: 402 },
    async act({ desk, farEnd }, { status }) {
      using other = await FarEnd.start()
      farEnd.answer((response, { body }) => {
        const { query } = JSON.parse(body)
        if (query === 'moved') return response.writeHead(307, { location: other.origin }).end()
        if (query === 'refused') return sendJson(response, { results: [], error: 'No credit' }, status)
        return sendJson(response, { results: [{ url: '', title: 'A', snippet: 'B', date: null }] })
      })
      const { calls } = await desk.turn(
        ...['refused', 'malformed', 'moved'].map((query) => call('web_search', { queries: [query] })),
      )
      return {
        codes: calls.map(({ code }) => code),
        told: calls[0]?.result?.match(/HTTP \d+|No credit/g),
        elsewhere: other.visits.length,
      }
    },
    expected: { codes: Array(3).fill('WEB_PROVIDER_ERROR'), told: ['HTTP 402', 'No credit'], elsewhere: 0 },
    control: { why: 'The first is not refused.', given: { status: 200 }, mustFail: ['codes', 'told'] },
  }),
]
