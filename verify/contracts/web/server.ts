import { callTool } from 'dsh-kit'
import { appTrial as trial, extendedTrial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'
import { connect, during, type Feed, type Frame, openOn } from './sockets.ts'

const source = 'packages/client/connection/README.md'
const MIB = 1024 * 1024

/** The status of a call that needs nothing, with these headers. */
export async function statusWith(client: Client, headers: Record<string, string>, body?: string): Promise<unknown> {
  const method = 'pluginInventory/list'
  const { status } = await client.knock({
    path: `/api/${method}`,
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: body ?? JSON.stringify({ type: 'client-request', rpcId: '1', method, payload: { args: {} } }),
  })
  return status
}

export default [
  extendedTrial({
    id: 'web/routes',
    claim:
      "A plugin's exact route beats a prefix, and a longer prefix a shorter, by whole segments. A taken route throws, which answers 400, and a removed one is gone.",
    source: 'packages/host/webserver/README.md',
    given: { paths: ['/deep', '/deep/', '/deep/er/x', '/deeper', '/clash', '/deep', '/once', '/once'] },
    async act(client, { paths }) {
      const answers = []
      for (const path of paths) {
        const { status, body } = await client.knock({ path: `/kit${path}` })
        answers.push(status === 200 ? body : status)
      }
      return { answers }
    },
    expected: {
      answers: [
        'exact /kit/deep',
        'prefix /kit/deep',
        'prefix /kit/deep/er',
        'prefix /kit',
        400,
        'exact /kit/deep',
        'once',
        'prefix /kit',
      ],
    },
    control: { why: 'Other paths are asked for.', given: { paths: ['/'] }, mustFail: ['answers'] },
  }),

  trial({
    id: 'web/page-files',
    claim:
      "The page's scripts and its plugins' are served as JavaScript, to GET only. A path that climbs out of the page's folder gets 403.",
    source: 'packages/host/frontend-static/README.md',
    given: { climb: '/..%2F' },
    async act(client, { climb }) {
      client.write({ 'private.txt': 'Private.' })
      const html = await (await client.web.fetch('/')).text()
      const scripts = [/"\.?\/(assets\/[^"]+\.js)"/, /"url":"\/?(plugins\/[^"]+)"/].map(
        (form) => `/${form.exec(html)?.[1]}`,
      )
      const answers = async (method: string): Promise<unknown[]> =>
        (await Promise.all(scripts.map((path) => client.knock({ path, method })))).map(({ status, headers }) =>
          status === 200 ? headers['content-type'] : status,
        )
      const outside = `${climb}${'..%2F'.repeat(climb.includes('..') ? 40 : 0)}${client.folder.slice(1)}/private.txt`
      return {
        got: await answers('GET'),
        posted: await answers('POST'),
        unknownPlugin: (await client.knock({ path: '/plugins/unknown/client.js' })).status,
        outside: (await client.knock({ path: outside })).status,
      }
    },
    expected: {
      got: Array(2).fill('text/javascript; charset=utf-8'),
      posted: [405, 405],
      unknownPlugin: 404,
      outside: 403,
    },
    control: { why: 'The path does not climb.', given: { climb: '/' }, mustFail: ['outside'] },
  }),

  trial({
    id: 'web/call-envelope',
    claim:
      "An answer carries its call's `rpcId`. A call is refused if its body names another method than its path, or has an argument too many, too few or of the wrong type.",
    source: 'packages/api/gateway/README.md',
    given: { method: 'commands/list', extra: { colour: 'red' } as object },
    async act(client, { method, extra }) {
      const { sessionId: agentId } = await client.open()
      const call = { type: 'client-request', rpcId: 'mine', method, payload: { args: {} } }
      const { rpcId, result } = JSON.parse(await (await client.post('pluginInventory/list', call)).text())
      const list = (args: object): Promise<string> => codeOf(client.ask(['commands/list', args]))
      return {
        envelope: [rpcId, result.error?.code],
        args: [await list({ agentId }), await list({ agentId, ...extra }), await list({}), await list({ agentId: 7 })],
        unknown: (await client.send('commands/unknown')).status,
      }
    },
    expected: (line) => ({
      envelope: ['mine', spelt(line, 'gateway/bad-request')],
      args: [
        'ok',
        ...['arguments', 'arguments', 'input'].map((part) => spelt(line, `gateway/${part}-invalid`, 'internal')),
      ],
      unknown: 404,
    }),
    control: {
      why: 'The calls are sound.',
      given: { method: 'pluginInventory/list', extra: {} },
      mustFail: ['envelope', 'args'],
    },
  }),

  trial({
    id: 'web/body-limit',
    claim: {
      '0.2': 'A call that announces more than 300 MiB gets 413 before its body is read. One of 2 MiB is served.',
      '0.1': 'A call that announces more than 160 MiB gets 413 before its body is read. One of 2 MiB is served.',
    },
    source,
    given: { announces: true },
    async act(client, { announces }) {
      const cookie = await client.signIn()
      const length = String(client.line.pick({ '0.2': 300, '0.1': 160 }) * MIB + 1)
      return {
        over: await statusWith(client, { cookie, ...(announces && { 'content-length': length }) }, ''),
        under: await statusWith(client, { cookie }, `{"rpcId":"${'x'.repeat(2 * MIB)}"}`),
      }
    },
    expected: { over: 413, under: 200 },
    control: { why: 'Nothing is announced.', given: { announces: false }, mustFail: ['over'] },
  }),

  trial({
    id: 'web/cookie-scope',
    claim:
      "A cookie holds only for the address that gave it, even under that address's own cookie name, and the WebSocket needs one too.",
    source,
    needs: ['web', 'web-sign-in'],
    given: { name: 'localhost' },
    async act(client, { name }) {
      const host = `${name}:${client.entrance.port}`
      const { headers } = await client.knock({ path: `/${client.entrance.search}`, headers: { host } })
      const [theirs = ''] = headers['set-cookie']?.[0]?.split(';') ?? []
      const renamed = `${(await client.signIn()).split('=')[0]}=${theirs.split('=')[1]}`
      const socket = await connect(client, 'remote.mux', '')
      socket?.close()
      return {
        there: await statusWith(client, { host, cookie: theirs }),
        here: [await statusWith(client, { cookie: theirs }), await statusWith(client, { cookie: renamed })],
        socketOpens: socket !== undefined,
      }
    },
    expected: { there: 200, here: [401, 401], socketOpens: false },
    control: { why: 'Both addresses are the same.', given: { name: '127.0.0.1' }, mustFail: ['here'] },
  }),

  trial({
    id: 'web/program-sign-in',
    claim:
      'A program that signs in at `/connect` gets the API and one WebSocket, but not the page, nor approvals unless it asks to answer them.',
    source,
    needs: ['web', 'web-connect'],
    given: { asks: '' },
    async act(client, { asks }) {
      const { status, headers } = await client.knock({ path: `/connect${client.entrance.search}${asks}` })
      const [cookie = ''] = headers['set-cookie']?.[0]?.split(';') ?? []
      const reach = [await statusWith(client, { cookie }), (await client.knock({ headers: { cookie } })).status]
      return during(connect(client, 'remote.mux', cookie) as Promise<Feed>, async (feed) => {
        const second = await connect(client, 'remote.mux', cookie)
        second?.close()
        const [first] = (await openOn(feed, '$events')).frames
        return {
          signIn: [status, (await client.knock({ path: '/connect?token=wrong' })).status],
          reach,
          secondOpens: second !== undefined,
          approvals: (first?.error as Frame | undefined)?.code,
        }
      })
    },
    expected: {
      signIn: [302, 401],
      reach: [200, 401],
      secondOpens: false,
      approvals: 'gateway/interactions-forbidden',
    },
    control: { why: 'It asks to answer.', given: { asks: '&interactions=answer' }, mustFail: ['approvals'] },
  }),

  trial({
    id: 'web/own-address',
    claim: "The model's commands get the web app's address in `DSH_WEB_URL`, without the token that signs in.",
    source: 'packages/bundle/web-app/README.md',
    needs: ['web', 'sandbox'],
    given: { variable: 'DSH_WEB_URL' },
    async act(client, { variable }) {
      client.script(callTool('bash', { command: `echo "<$${variable}>"`, description: 'Look' }))
      await client.open()
      await client.say('Word one.')
      return { address: client.requests.at(-1)?.results[0]?.text.match(/<.*>/)?.[0].replace(client.web.url, 'origin') }
    },
    expected: { address: '<origin>' },
    control: { why: 'Another variable is read.', given: { variable: 'UNSET' }, mustFail: ['address'] },
  }),
]
