// DSH's fetch provider with limits and a resolver of the contract's, which reach only its own servers.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { adapterTrial as trial } from '../model/boot.ts'
import { filledIn, loading, returned } from '../model/probes.ts'
import { FarEnd } from './far-end.ts'

const FETCHER = 'dsh-web-fetch-http'

/** What this body returns. Its `get(url, limits, signal)` uses DSH's provider, to which every name means `addresses`. */
function fetching(desk: PluginDesk, body: string): Promise<Data> {
  return returned(
    desk,
    [],
    `let addresses = [{ address: '127.0.0.1', family: 4 }]
    const get = (url, limits, signal) => new HttpFetchProvider(Config(limits), async () => addresses).fetch({ url }, signal)
    ${body}`,
    `import { Config, HttpFetchProvider } from '@deepseek-ai/${FETCHER}'`,
  )
}

export default [
  trial({
    id: 'web/fetch-provider-limits',
    claim:
      'A fetch is cut at `maxResponseBytes`, and ends at `timeoutMs`, 30 s by default, or when cancelled, each with its code. Bad limits are refused.',
    needs: ['web-fetch'],
    given: { maxResponseBytes: 5 },
    async act(desk, limit) {
      using farEnd = await FarEnd.start()
      farEnd.answer((response, { path }) => {
        if (path === '/lost') return response.writeHead(302).end()
        response.writeHead(200, { 'content-type': 'text/plain' }).write(path.slice(1))
        return path === '/stalled' || response.end()
      })
      const seen = await fetching(
        desk,
        `const at = '${farEnd.origin}/', cut = []
        for (const text of ['12345', '123456']) cut.push(await get(at + text, ${JSON.stringify(limit)}))
        return { cut: cut.map(({ body, truncated }) => [body.content, truncated]), codes: [
          await code(() => get(at + 'stalled', { timeoutMs: 20 })),
          await code(() => get(at + 'stalled', {}, AbortSignal.timeout(20))),
          await code(() => get(at + 'lost', {})),
        ] }`,
      )
      await desk.mount('dsh-web')
      const configs = [{ maxRedirects: 0 }, { maxRedirects: -1 }, { maxResponseBytes: 0 }, { maxBodyChars: 0 }]
      return {
        cut: seen.cut,
        codes: seen.codes,
        agent: farEnd.visits[0]?.headers['user-agent']?.split('/')[0],
        wait: (await filledIn(desk, FETCHER)).timeoutMs,
        loaded: await loading(desk, FETCHER, [...configs, { timeoutMs: 0 }, { timeoutMs: 2 ** 31 }]),
      }
    },
    expected: {
      cut: [
        ['12345', false],
        ['12345', true],
      ],
      codes: ['WEB_FETCH_TIMEOUT', 'WEB_ABORTED', 'WEB_PROVIDER_ERROR'],
      agent: 'deepseek-harness',
      wait: 30_000,
      loaded: [{ maxRedirects: 0 }],
    },
    control: { why: 'One byte more is allowed.', given: { maxResponseBytes: 6 }, mustFail: ['cut'] },
  }),

  trial({
    id: 'web/fetch-pinned',
    claim: 'A fetch connects only to the addresses that were judged, and does not look the name up again.',
    needs: ['web-fetch'],
    given: { judged: '[]' },
    async act(desk, { judged }) {
      using farEnd = await FarEnd.start()
      farEnd.answer((response) => response.writeHead(200, { 'content-type': 'text/plain' }).end())
      const url = farEnd.origin.replace('127.0.0.1', 'localhost')
      const codes = await fetching(
        desk,
        `const first = await code(() => get('${url}/first', {}))
        addresses = ${judged}
        return [first, await code(() => get('${url}/second', {}))]`,
      )
      return { codes, visits: farEnd.visits.map(({ path }) => path) }
    },
    expected: { codes: ['ok', 'WEB_PROVIDER_ERROR'], visits: ['/first'] },
    control: {
      why: 'The address is judged both times.',
      given: { judged: 'addresses' },
      mustFail: ['codes', 'visits'],
    },
  }),

  trial({
    id: 'web/fetch-through-proxy',
    claim:
      'With a proxy set, `fetch` and the fetch provider go through it, and log in to it. Undoing it restores the variables.',
    needs: ['proxy', 'web-fetch'],
    given: { no_proxy: '' },
    async act(desk, { no_proxy }) {
      const asked: string[] = []
      const server = createServer()
      for (const event of ['request', 'connect'])
        server.on(event, ({ headers, socket }) => {
          asked.push(`${headers.host?.split(':')[0]} ${headers['proxy-authorization']}`)
          socket.end('HTTP/1.1 403 Forbidden\r\nconnection: close\r\ncontent-length: 0\r\n\r\n')
        })
      await once(server.listen(0, '127.0.0.1'), 'listening')
      try {
        const env = { http_proxy: `http://me:pass@127.0.0.1:${(server.address() as AddressInfo).port}`, no_proxy }
        // No name can be looked up meanwhile, so a request reaches the server above or nothing.
        const variables = await fetching(
          desk,
          `const proxy = await import('@deepseek-ai/dsh-http-proxy'), { default: dns } = await import('node:dns')
          const env = ${JSON.stringify(env)}, { lookup } = dns, isSet = () => process.env.HTTPS_PROXY === env.http_proxy
          const undo = await proxy.installProxyFromEnvironment({ get: (name) => name in env ? { value: env[name] } : undefined }, () => {})
          dns.lookup = (...args) => args.at(-1)(new Error('No lookups.'))
          addresses = []
          const during = isSet()
          try {
            await code(() => fetch('http://plain.invalid/'))
            await code(() => get('http://page.invalid/', {}))
          } finally {
            dns.lookup = lookup
            await undo()
          }
          return [during, isSet(), proxy.proxyRouteFor(new URL('http://plain.invalid')).proxied]`,
        )
        return { asked, variables }
      } finally {
        server.close().closeAllConnections()
      }
    },
    expected: {
      asked: ['plain.invalid Basic bWU6cGFzcw==', 'page.invalid Basic bWU6cGFzcw=='],
      variables: [true, false, false],
    },
    control: { why: 'The names are exempt.', given: { no_proxy: 'invalid' }, mustFail: ['asked'] },
  }),

  trial({
    id: 'web/fetch-redirect-targets',
    claim:
      'A redirect on the same port is not followed to another host name or scheme, or to an address with a password.',
    needs: ['web-fetch'],
    given: { host: 'localhost' },
    async act(desk, { host }) {
      using farEnd = await FarEnd.start()
      const { origin } = farEnd
      const targets = [
        origin.replace('127.0.0.1', host),
        origin.replace('http', 'https'),
        origin.replace('//', '//a:b@'),
      ]
      farEnd.answer((response, { path }) =>
        path === '/'
          ? response.writeHead(200, { 'content-type': 'text/plain' }).end()
          : response.writeHead(302, { location: targets[Number(path.slice(1))] }).end(),
      )
      return {
        codes: await fetching(desk, `return Promise.all([0, 1, 2].map((n) => code(() => get('${origin}/' + n, {}))))`),
      }
    },
    expected: { codes: ['WEB_REDIRECT_BLOCKED', 'WEB_REDIRECT_BLOCKED', 'WEB_BLOCKED_URL'] },
    control: { why: 'The host stays.', given: { host: '127.0.0.1' }, mustFail: ['codes'] },
  }),
]
