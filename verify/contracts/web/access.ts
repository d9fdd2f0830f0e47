import { randomBytes } from 'node:crypto'
import { type Site, webTrial as trial } from '../../support/trials/web.ts'

const source = 'packages/client/connection/README.md'
type Headers = Record<string, string>

/** Makes a harmless call, signed in unless the headers say otherwise. */
async function statusOf(site: Site, headers: Headers, body?: string): Promise<number | undefined> {
  const method = 'settings/describe'
  const all = { 'content-type': 'application/json', cookie: await site.signIn(), ...headers }
  const post = (name: string, payload: object): ReturnType<Site['knock']> =>
    site.knock({
      path: `/api/${name}`,
      method: 'POST',
      headers: all,
      body: body ?? JSON.stringify({ type: 'client-request', rpcId: '1', method: name, payload }),
    })
  const isSlashed = await site.web.api(method, { args: {} }).then(
    () => true,
    () => false,
  )
  return (await (isSlashed ? post(method, { args: {} }) : post(method.replace('/', '.'), {}))).status
}

const statuses = (site: Site, each: Headers[]): Promise<unknown[]> =>
  Promise.all(each.map((headers) => statusOf(site, headers)))

export default [
  trial({
    id: 'web/foreign-host',
    claim:
      'The API answers 403 to a `Host` that is not loopback, however much it looks like it, so DNS rebinding gets nothing.',
    source,
    given: { names: ['other.invalid', 'localhost.invalid', '127.0.0.1.invalid', 'notlocalhost'] },
    act: async (site, { names }) => ({
      own: await statusOf(site, {}),
      foreign: await statuses(
        site,
        names.map((name) => ({ host: `${name}:${site.entrance.port}` })),
      ),
    }),
    expected: { own: 200, foreign: [403, 403, 403, 403] },
    control: { why: 'The host is its own.', given: { names: Array(4).fill('127.0.0.1') }, mustFail: ['foreign'] },
  }),

  trial({
    id: 'web/foreign-page',
    claim:
      'A page of another origin, even on another port of this machine, gets 403 from the API and from its WebSocket, signed in or not.',
    source,
    given: { origins: ['http://other.invalid', 'http://127.0.0.1:1', 'null'], site: 'cross-site' },
    async act(site, given) {
      const origins = given.origins.map((origin) => origin || site.web.url)
      const upgrade = {
        connection: 'upgrade',
        upgrade: 'websocket',
        'sec-websocket-version': '13',
        'sec-websocket-key': randomBytes(16).toString('base64'),
      }
      const path = site.line.pick({ '0.2': '/api/remote.mux', '0.1': '/api/events.mux' })
      const socket = async (origin: string): Promise<unknown> =>
        (await site.knock({ path, headers: { ...upgrade, origin, cookie: await site.signIn() } })).status
      return {
        own: [await statusOf(site, { origin: site.web.url }), await socket(site.web.url)],
        calls: await statuses(site, [...origins.map((origin) => ({ origin })), { 'sec-fetch-site': given.site }]),
        sockets: await Promise.all(origins.map(socket)),
      }
    },
    expected: { own: [200, 101], calls: [403, 403, 403, 403], sockets: [403, 403, 403] },
    control: {
      why: 'The page is its own.',
      given: { origins: ['', '', ''], site: 'same-origin' },
      mustFail: ['calls', 'sockets'],
    },
  }),

  trial({
    id: 'web/who-may-call',
    claim: {
      '0.2': 'With no cookie, or one whose signature is changed, the API and the page answer 401.',
      '0.1': 'Any program on the machine can use the API and the page, with no sign-in.',
    },
    hazard: { '0.2': undefined, '0.1': 'Run `dsh web` only on a machine that you share with nobody.' },
    source,
    given: { more: {} as Headers },
    async act(site, { more }) {
      const changed = (await site.signIn()).replace(/\.[\w-]+$/, `.${Buffer.alloc(32).toString('base64url')}`)
      return {
        api: await statuses(site, [
          { cookie: '', ...more },
          { cookie: changed, ...more },
        ]),
        page: (await site.knock({})).status,
      }
    },
    expected: (line) => line.pick({ '0.2': { api: [401, 401], page: 401 }, '0.1': { api: [200, 200], page: 200 } }),
    control: {
      why: 'The calls come from another site.',
      given: { more: { 'sec-fetch-site': 'cross-site' } },
      mustFail: ['api'],
    },
  }),

  trial({
    id: 'web/sign-in',
    claim:
      'Only the printed token gives a cookie. It lasts 30 days, is hidden from scripts and other sites, and the token leaves the address.',
    source,
    needs: ['web', 'web-sign-in'],
    given: { isSpoilt: true },
    async act(site, { isSpoilt }) {
      const token = site.entrance.searchParams.get('token') ?? ''
      const wrong = isSpoilt ? ['', token.slice(0, -1), 'A'.repeat(token.length)] : [token]
      const { status, headers } = await site.knock({ path: `/?token=${token}` })
      const refusals = await Promise.all(wrong.map((other) => site.knock({ path: `/?token=${other}` })))
      return {
        tokenBytes: Buffer.from(token, 'base64url').length,
        answer: [status, headers.location, headers['cache-control'], headers['referrer-policy']],
        cookie: headers['set-cookie']?.[0]?.match(/Max-Age=\d+|HttpOnly|SameSite=\w+/g),
        wrong: refusals.map((refusal) => [refusal.status, 'set-cookie' in refusal.headers]),
      }
    },
    expected: {
      tokenBytes: 32,
      answer: [303, './', 'no-store', 'no-referrer'],
      cookie: ['Max-Age=2592000', 'HttpOnly', 'SameSite=Strict'],
      wrong: [
        [401, false],
        [401, false],
        [401, false],
      ],
    },
    control: { why: 'The token is right.', given: { isSpoilt: false }, mustFail: ['wrong'] },
  }),

  trial({
    id: 'web/bad-requests',
    claim:
      'A call that is not sent as JSON, as from a form, gets 415, and one that does not parse gets 400. The server goes on.',
    source,
    given: { type: 'text/plain' },
    act: async (site, { type }) => ({
      statuses: [
        await statusOf(site, { 'content-type': type }),
        await statusOf(site, {}, '{'),
        await statusOf(site, {}),
      ],
    }),
    expected: { statuses: [415, 400, 200] },
    control: { why: 'The call is sent as JSON.', given: { type: 'application/json' }, mustFail: ['statuses'] },
  }),
]
