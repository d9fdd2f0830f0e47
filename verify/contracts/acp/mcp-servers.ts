import { fileURLToPath } from 'node:url'
import { pluginRow } from '../../support/core/rows.ts'
import { offered } from '../../support/core/sessions.ts'
import { type Answer, type Received, startLoopback } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { INVALID_PARAMS, editorTrial as trial } from './boot.ts'
import { SOURCE as source } from './editor.ts'

const args = [fileURLToPath(pluginRow('mcp/stdio').name ?? '')]
const pair = (name: string, value = 'x'): object => ({ name, value })
const stdio = (more: object = {}): object => ({ name: 'harbour', command: process.execPath, args, env: [], ...more })
const http = (url: string, more: object = {}): object => ({ type: 'http', name: 'quay', url, headers: [], ...more })

/** The least of an MCP server over HTTP: it has the tool `ping`. */
function quay({ method, body }: Received): Answer {
  if (method !== 'POST') return { status: 405 }
  const { id, method: asked, params } = JSON.parse(String(body))
  if (id === undefined) return { status: 202, body: '' }
  const serverInfo = { name: 'quay', version: '1' }
  const results: Record<string, object> = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: [{ name: 'ping', inputSchema: { type: 'object' } }] },
  }
  const answer = results[asked] ? { result: results[asked] } : { error: { code: -32601, message: 'unknown' } }
  return { body: { jsonrpc: '2.0', id, ...answer } }
}

export default [
  trial({
    id: 'acp/mcp-over-stdio',
    claim:
      "A client's MCP server runs in the session's folder with the variables that it names, and only that session has its tools.",
    source,
    needs: ['acp', 'acp-mcp'],
    given: { berth: 'seven' },
    async act(editor, { berth }) {
      const sessionId = await editor.open({ mcpServers: [stdio({ env: [pair('BERTH', berth)] })] })
      const { results } = await editor.turn(sessionId, [{ tool: 'mcp__harbour__about' }])
      const { cwd, env } = JSON.parse(results[0]?.text ?? '{}')
      const other = await editor.turn(await editor.open())
      await editor.call('closeSession', { sessionId })
      return { folder: cwd === editor.cwd, variable: env?.BERTH, 'other-session': offered(other) }
    },
    expected: { folder: true, variable: 'seven', 'other-session': ['look'] },
    control: { why: 'The variable has another value.', given: { berth: 'eight' }, mustFail: ['variable'] },
  }),

  trial({
    id: 'acp/mcp-over-http',
    claim:
      "A client's HTTP MCP servers get its headers, also on resuming. A name that tools cannot carry is cut to a safe one with a hash.",
    source,
    needs: ['acp', 'acp-mcp'],
    given: { headers: [pair('X-Berth', 'seven')] },
    async act(editor, { headers }) {
      using server = await startLoopback(editor.dsh.model.url, quay)
      const named = (name: string): object => http(server.url, { name, headers })
      const sessionId = await editor.open({ mcpServers: [' Café du port de Brest et de Cork ', '港'].map(named) })
      const first = offered(await editor.turn(sessionId))
      await editor.call('closeSession', { sessionId })
      await editor.call('resumeSession', { sessionId, cwd: editor.cwd, mcpServers: [named('quay')] })
      const resumed = offered(await editor.turn(sessionId))
      await editor.call('closeSession', { sessionId })
      return {
        names: first?.map((name) => name.replace(/_[\da-f]{8}__/, '_HASH__')).toSorted(),
        resumed: resumed?.toSorted(),
        header: [...new Set(server.seen.map((request) => request.headers['x-berth']))],
      }
    },
    expected: {
      names: ['look', 'mcp__Cafe_du_port_de_Bres_HASH__ping', 'mcp__server_HASH__ping'],
      resumed: ['look', 'mcp__quay__ping'],
      header: ['seven'],
    },
    control: { why: 'There are no headers.', given: { headers: [] }, mustFail: ['header'] },
  }),

  trial({
    id: 'acp/mcp-refusals',
    claim:
      'An MCP server with a bad or repeated name, variable or header, a relative command or another transport gets -32602. One that fails to start opens no session.',
    source,
    needs: ['acp', 'acp-mcp'],
    given: { second: 'x-berth' },
    async act(editor, { second }) {
      using server = await startLoopback(editor.dsh.model.url, quay)
      const codesOf = (...lists: (object | object[])[]): Promise<unknown[]> =>
        inTurn(lists, (list) => editor.codeOf('newSession', { cwd: editor.cwd, mcpServers: [list].flat() }))
      const { url } = server
      const variables = [[pair('')], [pair('A=B')], [pair('A\0')], [pair('A', '\0')], [pair('A'), pair('A')]]
      const headers = [[pair('a b')], [pair('a', 'b\nc')], [pair('X-Berth'), pair(second)]]
      return {
        names: await codesOf(http(url, { name: ' ' }), http(url, { name: 'a\nb' }), [http(url), http(url)]),
        variables: await codesOf(...variables.map((env) => stdio({ env }))),
        headers: await codesOf(...headers.map((list) => http(url, { headers: list }))),
        transports: await codesOf(
          stdio({ command: './server' }),
          http('/mcp'),
          http('file:///mcp'),
          http(url, { type: 'sse' }),
        ),
        requests: server.seen.length,
        missing: await codesOf(stdio({ command: `${editor.cwd}/no-such-server` })),
      }
    },
    expected: {
      names: Array(3).fill(INVALID_PARAMS),
      variables: Array(5).fill(INVALID_PARAMS),
      headers: Array(3).fill(INVALID_PARAMS),
      transports: Array(4).fill(INVALID_PARAMS),
      requests: 0,
      missing: [-32603],
    },
    control: { why: 'The two headers differ.', given: { second: 'x-tide' }, mustFail: ['headers', 'requests'] },
  }),
]
