import { insert, pluginRow } from '../../support/core/rows.ts'
import { logged } from '../../support/core/sessions.ts'
import { type Call, call, outcomeOf } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { FarEnd, startWithFarEnd } from './far-end.ts'

const source = 'packages/web/web-fetch-http/README.md'
const toolSource = 'packages/web/tool-web/README.md'

const trial = trialsOn({
  setup: { profile: 'bare', rows: ['web', 'tool-web'], patches: [insert(pluginRow('web/loopback-fetch'))] },
  needs: ['web-fetch'],
  start: startWithFarEnd(() => ({})),
})

const HTML = { 'content-type': 'text/html' }
const TEXT = { 'content-type': 'text/plain' }
const fetches = ({ origin }: FarEnd, ...paths: unknown[]): Call[] =>
  paths.map((path) => call('web_fetch', { url: `${origin}/${path}` }))

/** What follows the address and the warning. */
const contentOf = (told = ''): string => told.split('\n\n').slice(2).join('\n\n')

export default [
  trial({
    id: 'web/fetch-gives-markdown',
    claim:
      'A page reaches the model as Markdown under its address and status, marked as untrusted. The site gets no credential.',
    source: toolSource,
    given: { type: 'text/html' },
    async act({ desk, farEnd }, { type }) {
      const table = '<table><tr><th>Port</th><th align="right">m</th></tr><tr><td>a|b</td><td>7</td></tr></table>'
      const page = `<h1>Tides</h1><p><a href="/b">Brest</a></p><pre><code>high</code></pre>${table}`
      farEnd.answer((response) => response.writeHead(404, { 'content-type': type }).end(page))
      const [told = ''] = await desk.told(...fetches(farEnd, 'tides?day=1'))
      const [address, warning] = told.replace(farEnd.origin, '').split('\n\n')
      const sent = Object.keys(farEnd.visits[0]?.headers ?? {})
      return {
        head: [address, warning?.includes('untrusted')],
        content: contentOf(told),
        credentials: sent.filter((name) => /auth|key|cookie/.test(name)),
      }
    },
    expected: {
      head: ['Fetched /tides?day=1 (HTTP 404)', true],
      content: '# Tides\n\n[Brest](/b)\n\n```\nhigh\n```\n\n| Port | m   |\n| --- | ---: |\n| a\\|b | 7   |',
      credentials: [],
    },
    control: { why: 'The page is plain text.', given: { type: 'text/plain' }, mustFail: ['content'] },
  }),

  trial({
    id: 'web/fetch-drops-hidden-text',
    claim: 'Text that a reader of the page would not see does not reach the model.',
    source: toolSource,
    given: { attribute: 'hidden' },
    async act({ desk, farEnd }, { attribute }) {
      const styles = ['color: red; DISPLAY: none !important', 'visibility:hidden', 'visibility:collapse']
      const attributes = [attribute, 'aria-hidden="TRUE"', ...styles.map((style) => `style="${style}"`)]
      const page = [
        '<p aria-hidden="false" style="display:block">seen</p>',
        ...['script', 'style', 'noscript', 'iframe', 'object'].map((tag) => `<${tag}>unseen ${tag}</${tag}>`),
        ...attributes.map((hiding) => `<p ${hiding}>unseen</p>`),
      ]
      farEnd.answer((response) => response.writeHead(200, HTML).end(page.join('')))
      return { content: (await desk.told(...fetches(farEnd, ''))).map(contentOf) }
    },
    expected: { content: ['seen'] },
    control: { why: 'One paragraph is not hidden.', given: { attribute: 'lang="en"' }, mustFail: ['content'] },
  }),

  trial({
    id: 'web/fetch-nesting-limit',
    claim: 'A page with elements 512 deep is converted. A deeper one is left out, so that it cannot stall DSH.',
    source: toolSource,
    given: { deepest: 513 },
    async act({ desk, farEnd }, { deepest }) {
      farEnd.answer((response, { path }) =>
        response.writeHead(200, HTML).end(`<br><b></b>${'<span>'.repeat(Number(path.slice(1)))}bottom`),
      )
      const told = await desk.told(...fetches(farEnd, 512, deepest))
      return { content: told.map((text) => contentOf(text).match(/bottom|omitted/g)) }
    },
    expected: { content: [['bottom'], ['omitted']] },
    control: { why: 'Neither is too deep.', given: { deepest: 5 }, mustFail: ['content'] },
  }),

  trial({
    id: 'web/fetch-redirects',
    claim: 'Five redirects within an origin are followed. A sixth is not, nor is one to another origin.',
    source,
    given: { most: 6 },
    async act({ desk, farEnd }, { most }) {
      using other = await FarEnd.start()
      farEnd.answer((response, { path }) => {
        const left = Number(path.slice(1))
        if (left === 0) return response.writeHead(200, TEXT).end('arrived')
        const location = path === '/away' ? other.origin : `/${left - 1}`
        return response.writeHead([301, 302, 303, 307, 308][left % 5] ?? 302, { location }).end()
      })
      const { calls } = await desk.turn(...fetches(farEnd, 5, most, 'away'))
      return {
        outcomes: calls.map(outcomeOf),
        address: calls[0]?.result?.replace(farEnd.origin, '').split('\n')[0],
        elsewhere: other.visits.length,
      }
    },
    expected: {
      outcomes: ['ok', 'WEB_REDIRECT_BLOCKED', 'WEB_REDIRECT_BLOCKED'],
      address: 'Fetched /0 (HTTP 200)',
      elsewhere: 0,
    },
    control: { why: 'No chain is over five.', given: { most: 4 }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'web/fetch-content-types',
    claim: 'Text, JSON and XML are decoded by their charset. Any other type, or an unknown charset, is refused.',
    source,
    given: { charset: 'ISO-8859-1' },
    async act({ desk, farEnd }, { charset }) {
      const texts = [
        ...['json', 'ld+json', 'xml', 'atom+xml'].map((type) => `application/${type}`),
        'TEXT/CSV',
        'application/xhtml+xml',
      ]
      const types = [`text/plain; charset="${charset}"`, ...texts, 'image/png', 'text/plain; charset=runes']
      farEnd.answer((response, { path }) => {
        const index = Number(path.slice(1))
        response
          .writeHead(200, { 'content-type': types[index] })
          .end(Buffer.from('<b>é</b>', index ? 'utf8' : 'latin1'))
      })
      const { calls } = await desk.turn(...fetches(farEnd, ...types.keys()))
      return { read: calls.map(({ code, result }) => code ?? contentOf(result)) }
    },
    expected: { read: [...Array(6).fill('<b>é</b>'), '**é**', ...Array(2).fill('WEB_UNSUPPORTED_CONTENT_TYPE')] },
    control: { why: 'The first names the wrong charset.', given: { charset: 'utf-8' }, mustFail: ['read'] },
  }),

  trial({
    id: 'web/fetch-size-limits',
    claim: 'A page is cut at 100,000 characters, and marked as cut. One that declares over 5,000,000 bytes is refused.',
    source,
    given: { extra: 1 },
    async act({ desk, farEnd }, { extra }) {
      farEnd.answer((response, { path }) =>
        response.writeHead(200, { ...TEXT, 'content-length': path.slice(1) }).end('z'.repeat(Number(path.slice(1)))),
      )
      const run = await desk.turn(...fetches(farEnd, 100_000, 100_000 + extra, 5_000_000, 5_000_000 + extra))
      return {
        read: run.calls.map(
          ({ code, result = '' }) => code ?? [/z{9,}/.exec(result)?.[0].length, result.includes('truncated')],
        ),
        shown: logged(run, 'tool/result', 'meta').map(
          (meta) => (meta as { truncated: boolean } | undefined)?.truncated,
        ),
      }
    },
    expected: {
      read: [[100_000, false], [100_000, true], [100_000, true], 'WEB_FETCH_TOO_LARGE'],
      shown: [false, true, true, undefined],
    },
    control: { why: 'No page is over its limit.', given: { extra: 0 }, mustFail: ['read', 'shown'] },
  }),

  trial({
    id: 'web/fetch-endless-page',
    claim: 'A page that declares no length and never ends is read only up to the limit, and marked as cut.',
    source,
    given: { isEndless: true },
    async act({ desk, farEnd }, { isEndless }) {
      farEnd.answer((response) =>
        isEndless ? response.writeHead(200, TEXT).write('z'.repeat(5_000_001)) : response.writeHead(200, TEXT).end('z'),
      )
      const { calls } = await desk.turn(...fetches(farEnd, ''))
      return { read: calls.map((one) => [outcomeOf(one), one.result?.includes('truncated')]) }
    },
    expected: { read: [['ok', true]] },
    control: { why: 'The page is short.', given: { isEndless: false }, mustFail: ['read'] },
  }),

  trial({
    id: 'web/fetch-bad-address',
    claim: 'An address with a name or password in it, or of over 2,048 characters, is refused before anything is sent.',
    source,
    given: { longest: 2049 },
    async act({ desk, farEnd }, { longest }) {
      farEnd.answer((response) => response.writeHead(200, TEXT).end('page'))
      const signed = ['ann@', ':secret@'].map((login) => farEnd.origin.replace('//', `//${login}`))
      const long = [longest, 2048].map((length) => `${farEnd.origin}/`.padEnd(length, 'a'))
      const outcomes = await desk.outcomes(...[...signed, ...long].map((url) => call('web_fetch', { url })))
      return { outcomes, visits: farEnd.visits.length }
    },
    expected: { outcomes: ['WEB_BLOCKED_URL', 'WEB_BLOCKED_URL', 'WEB_INVALID_URL', 'ok'], visits: 1 },
    control: { why: 'No address is too long.', given: { longest: 2047 }, mustFail: ['outcomes', 'visits'] },
  }),
]
