import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial, extendedTrial } from './boot.ts'
import { insideApp } from './inside.ts'
import { statusWith } from './server.ts'

const source = 'packages/client/connection/README.md'
const DAY_MS = 86_400_000

interface Connection {
  requestRejection(request: { headers: object }): number | undefined
  rpc: { handle(channel: string, handler: (endpoint: string) => Promise<object>, options: object): () => void }
}

export default [
  trial({
    id: 'web/loopback-names',
    claim:
      '`localhost`, `[::1]` and all of 127.0.0.0/8 count as this machine in `Host`, and no neighbour of them does. An `Origin` must be that very host.',
    source,
    given: { near: ['128.0.0.1', '1.127.0.1', '127.other.invalid', '[::2]', '0.0.0.0'] },
    async act(client, { near }) {
      // Every call goes to the server's own address. Only the headers have these names.
      const isForeign = async (headers: Record<string, string>): Promise<boolean> =>
        (await statusWith(client, headers)) === 403
      const { port, host } = client.entrance
      const named = (name: string): Promise<boolean> => isForeign({ host: `${name}:${port}` })
      return {
        own: await inTurn(['localhost', '[::1]', '127.255.0.9'], named),
        near: await inTurn(near, named),
        origins: await inTurn([`http://${host}`, `http://localhost:${port}`, 'http://127.0.0.1'], (origin) =>
          isForeign({ origin }),
        ),
      }
    },
    expected: { own: [false, false, false], near: Array(5).fill(true), origins: [false, true, true] },
    control: { why: 'The names are its own.', given: { near: Array(5).fill('127.0.0.2') }, mustFail: ['near'] },
  }),

  trial({
    id: 'web/sign-in-edges',
    claim:
      'The token signs in only alone, by GET and at the root. A signed-in browser with an old token is let in with no new cookie, and its cookie holds among others. `/connect` refuses another host and odd `interactions`.',
    source,
    needs: ['web', 'web-connect'],
    given: { more: '&token=other' },
    async act(client, { more }) {
      const { search } = client.entrance
      const cookie = await client.signIn()
      const answer = async (knock: Parameters<typeof client.knock>[0]): Promise<string> => {
        const { status, headers } = await client.knock(knock)
        return `${status}${headers['set-cookie'] ? ' cookie' : ''}`
      }
      return {
        page: await inTurn(
          [
            { path: `/${search}${more}` },
            { path: `/${search}`, method: 'HEAD' },
            { path: `/index.html${search}` },
            { path: '/index.html' },
            { path: '/?token=old', headers: { cookie } },
            { path: '/', headers: { cookie: `tide=high; ${cookie}; wind=low` } },
          ],
          answer,
        ),
        program: await inTurn(
          [
            { path: `/connect${search}${more}` },
            { path: `/connect${search}`, method: 'POST' },
            { path: '/connect', headers: { cookie } },
            { path: `/connect${search}`, headers: { host: 'other.invalid' } },
            { path: `/connect${search}&interactions=all` },
            { path: `/connect${search}&interactions=none&interactions=answer` },
          ],
          answer,
        ),
      }
    },
    expected: { page: ['401', '401', '401', '401', '303', '200'], program: ['401', '401', '401', '403', '400', '400'] },
    control: { why: 'The token is alone.', given: { more: '' }, mustFail: ['page', 'program'] },
  }),

  extendedTrial({
    id: 'web/cookie-expires',
    claim: 'The server itself refuses a cookie that is over 30 days old, or that was given in the future.',
    source,
    needs: ['web', 'web-sign-in'],
    given: { days: [-0.1, 0, 29.9, 30.1] },
    async act(client, { days }) {
      const headers = { host: client.entrance.host, cookie: await client.signIn() }
      const answers = await insideApp(
        client,
        async ({ services }: { services: { connection: Connection } }, given) => {
          const { now } = Date
          // Nothing else runs while the clock is wrong.
          try {
            return given.shifts.map((shift) => {
              Date.now = () => now() + shift
              return services.connection.requestRejection({ headers: given.headers }) ?? 200
            })
          } finally {
            Date.now = now
          }
        },
        { headers, shifts: days.map((count) => count * DAY_MS) },
      )
      return { answers }
    },
    expected: { answers: [401, 200, 200, 401] },
    control: { why: 'No time passes.', given: { days: [0, 0, 0, 0] }, mustFail: ['answers'] },
  }),

  extendedTrial({
    id: 'web/plugin-channel',
    claim: {
      '0.2': '`connection.rpc.handle` throws, even in a plugin that injects `webServer`.',
      '0.1':
        "A plugin's own call channel has the API's guards: another site gets 403, a form 415 and a GET 404. A handler that throws gives 500, and `/api` cannot be taken.",
    },
    hazard: { '0.2': 'Use `connection.fetch.register`.', '0.1': undefined },
    source,
    given: { channels: ['/kit-channel', '/api', '/a/b'] },
    async act(client, { channels }) {
      const taken = await insideApp(
        client,
        async ({ ctx, outcome }, names) => {
          const handler = async (endpoint: string): Promise<object> =>
            endpoint === 'echo' ? { ok: true, value: endpoint } : Promise.reject(new Error('No tide.'))
          const answers: string[] = []
          await ctx.inject(['connection', 'webServer'] as never, async (scope) => {
            const { rpc } = (scope as unknown as { connection: Connection }).connection
            for (const channel of names)
              answers.push(
                await outcome(() => rpc.handle(channel, handler, { authority: 'loopback' }), /reserved|without inject/),
              )
          })
          return answers
        },
        channels,
      )
      const sound = { 'content-type': 'application/json', cookie: await client.signIn() }
      const call = async (name: string, headers: object = {}, method = 'POST'): Promise<unknown> => {
        const body = JSON.stringify({ type: 'client-request', rpcId: '1', method: name, payload: {} })
        const knock = { path: `/kit-channel/${name}`, method, headers: { ...sound, ...headers } }
        const reply = await client.knock(method === 'POST' ? { ...knock, body } : knock)
        return reply.status === 200 ? JSON.parse(reply.body).result.value : reply.status
      }
      return {
        taken,
        answers: [
          await call('echo'),
          await call('echo', { 'sec-fetch-site': 'cross-site' }),
          await call('echo', { 'content-type': 'text/plain' }),
          await call('echo', {}, 'GET'),
          await call('fail'),
        ],
      }
    },
    expected: (line) => ({
      taken: [line.pick({ '0.2': 'without inject', '0.1': 'ok' }), 'reserved', 'reserved'],
      answers: line.pick({ '0.2': [405, 405, 405, 404, 405], '0.1': ['echo', 403, 415, 404, 500] }),
    }),
    control: { why: 'Only `/api` is asked for.', given: { channels: ['/api', '/api', '/api'] }, mustFail: ['taken'] },
  }),
]
