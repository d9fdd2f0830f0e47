import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial } from '../model/boot.ts'

const url = 'https://harbour.invalid/'
const sources = [{ url, title: 'Tides', snippet: 'High', publishedAt: '2020' }, { url }]

export default libraryTrial({
  id: 'tools/web-cards',
  claim:
    "A search's card has its queries, sources and answer, and a fetch's its address, status and whether it was cut. An error or damaged stored data gives no card.",
  source: 'packages/web/tool-web/README.md',
  given: { found: { sources, truncated: true, content: 'At six.' } as Data, limit: 1000 },
  act: actInside(async ({ load }, { found, limit }: { found: Data; limit: number }) => {
    const web: Data = await load('tool-web' as never)
    const search = { queries: ['tides', 'winds'] }
    const page = {
      url: `${found.sources[0].url}moved`,
      statusCode: 404,
      truncated: false,
      body: { kind: 'text', content: 'x'.repeat(2000) },
    }
    const address = { url: found.sources[0].url }
    const searchMeta = web.searchMetaFromValue(found)
    const fetchMeta = web.fetchMetaFromValue(page, limit)
    const badSources = [null, [], {}, ...['title', 'snippet', 'publishedAt'].map((key) => ({ url: 'a', [key]: 1 }))]
    const shownFor = (present: (args: object, result: object) => unknown, meta: object, changes: object[]): unknown[] =>
      [
        { isError: true, meta },
        {},
        { meta: null },
        ...changes.map((change) => ({ meta: { ...meta, ...change } })),
      ].filter((result) => present({ ...search, ...address }, result))
    return {
      calls: [web.presentSearchCall(search), web.presentFetchCall(address)],
      search: web.presentSearchResult(search, { meta: searchMeta }),
      fetch: web.presentFetchResult(address, { meta: fetchMeta }),
      damaged: [
        ...shownFor(web.presentSearchResult, searchMeta, [
          { sources: 1 },
          { truncated: 1 },
          { answer: 1 },
          ...badSources.map((one) => ({ sources: [one] })),
        ]),
        ...shownFor(web.presentFetchResult, fetchMeta, [{ url: 1 }, { statusCode: '1' }, { truncated: 1 }]),
      ],
    }
  }),
  expected: {
    calls: [
      { card: 'generic', title: 'tides, winds', kind: 'search', rawInput: 'tides, winds' },
      { card: 'generic', title: url, kind: 'fetch', rawInput: url },
    ],
    search: { card: 'web', kind: 'search', title: 'tides, winds', sources, truncated: true, answer: 'At six.' },
    fetch: { card: 'web', kind: 'fetch', title: url, url: `${url}moved`, statusCode: 404, truncated: true },
    damaged: [],
  },
  control: { why: 'The page fits.', given: { limit: 9000 }, mustFail: ['fetch'] },
})
