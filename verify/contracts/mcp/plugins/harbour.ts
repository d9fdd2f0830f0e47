// An MCP server on the official SDK. Its low-level class lets it list and return what a careless server would.
import { type CallToolResult, Server } from '@modelcontextprotocol/server'

const text = (...parts: string[]): CallToolResult => ({ content: parts.map((part) => ({ type: 'text', text: part })) })

export function harbour(): Server {
  const server = new Server(
    { name: 'harbour', version: '1.0.0' },
    { capabilities: { tools: { listChanged: true }, resources: {} }, instructions: 'Mind the {{tide}}.' },
  )
  let wasCancelled = false
  const tools: Record<
    string,
    (input: Record<string, unknown>, signal: AbortSignal) => CallToolResult | Promise<CallToolResult>
  > = {
    echo: (input) => text(JSON.stringify(input)),
    reply: (input) => input as CallToolResult,
    fail: () => Promise.reject(new Error('the lock is shut')),
    about: () => text(JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env, wasCancelled })),
    quit: () => process.exit(1),
    stall: (_input, signal) =>
      new Promise((resolve) =>
        signal.addEventListener('abort', () => {
          wasCancelled = true
          resolve(text('cancelled'))
        }),
      ),
    async swap({ quietly }) {
      delete tools.old
      tools.new = () => text('new')
      if (!quietly) await server.sendToolListChanged()
      return text('swapped')
    },
    old: () => text('old'),
  }
  for (const name of ['a.b', 'a/b', 'x'.repeat(50), 'x'.repeat(51)]) tools[name] = () => text(name)

  server.setRequestHandler('tools/list', ({ params }) => {
    const all = Object.keys(tools).map((name) => ({
      name,
      description: `Does ${name}.`,
      inputSchema: { type: 'object' as const, properties: { port: { type: 'string' } } },
    }))
    return params?.cursor ? { tools: all.slice(2) } : { tools: all.slice(0, 2), nextCursor: 'rest' }
  })
  server.setRequestHandler(
    'tools/call',
    ({ params }, { mcpReq }) => tools[params.name]?.(params.arguments ?? {}, mcpReq.signal) ?? text(),
  )
  server.setRequestHandler('resources/list', () => ({ resources: [{ name: 'tides', uri: 'harbour://tides' }] }))
  server.setRequestHandler('resources/read', ({ params: { uri } }) => ({ contents: [{ uri, text: `Text of ${uri}` }] }))
  return server
}
