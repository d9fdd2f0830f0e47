import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { defineContract } from 'dsh-kit'
import { insert } from '../../support/core/rows.ts'
import { offered } from '../../support/core/sessions.ts'
import { Desk, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { about, clientRow, overStdio, source, use } from './boot.ts'

const SHORT = { toolCallTimeoutMs: 3000, reconnect: { initialDelayMs: 10 } }
const PATIENCE_MS = 20_000

const trial = trialsOn({ setup: { profile: 'bare', ...overStdio(SHORT) }, needs: ['mcp'], start: startDesks })

/** DSH logs nothing when it has caught up with a server, so this looks until it has, and gives the last sight. */
async function settled<Sight>(look: () => Promise<Sight>, isThere: (sight: Sight) => unknown): Promise<Sight> {
  const deadline = Date.now() + PATIENCE_MS
  for (let pause = 100; ; pause *= 2) {
    const sight = await look()
    if (isThere(sight) || Date.now() > deadline) return sight
    await setTimeout(Math.min(pause, 3000))
  }
}

export default [
  trial({
    id: 'mcp/call-timeout',
    claim:
      'A call that outlasts `toolCallTimeoutMs` is an error, the server is told to stop, and it serves the next call.',
    source,
    given: { tool: 'stall' },
    async act(desk, { tool }) {
      const [told = ''] = await desk.told(use(tool))
      return { told: /^Error: .*(timed out)/.exec(told)?.[1], cancelled: (await about(desk)).wasCancelled }
    },
    expected: { told: 'timed out', cancelled: true },
    control: { why: 'The tool answers at once.', given: { tool: 'echo' }, mustFail: ['told', 'cancelled'] },
  }),

  trial({
    id: 'mcp/list-changes',
    claim: 'When a server says that its tools have changed, an open session is offered the new ones and loses the old.',
    source,
    given: { quietly: false },
    async act(desk, { quietly }) {
      await desk.turn(use('swap', { quietly }))
      const look = async (): Promise<string[]> =>
        (offered((await desk.turn()).requests[0]) ?? []).filter((name) => /__(?:old|new)$/.test(name))
      return { offered: await settled(look, (names) => names.includes('mcp__harbour__new')) }
    },
    expected: { offered: ['mcp__harbour__new'] },
    control: { why: 'The server does not say so.', given: { quietly: true }, mustFail: ['offered'] },
  }),

  trial({
    id: 'mcp/restart',
    claim: 'A server that dies fails the call in flight, and is started again.',
    source,
    async act(desk) {
      const before = await about(desk)
      const { calls } = await desk.turn(use('quit'))
      const after = await settled(
        () => about(desk),
        ({ pid }) => pid,
      )
      return { failed: calls[0]?.error, isNewProcess: after.pid !== undefined && after.pid !== before.pid }
    },
    expected: { failed: true, isNewProcess: true },
    control: {
      why: 'Reconnecting is off.',
      setup: overStdio({ reconnect: { enabled: false } }),
      mustFail: ['isNewProcess'],
    },
  }),

  defineContract({
    id: 'mcp/missing-server-is-silent',
    claim: 'With a server that cannot be started, the task runs without its tools and exits 0.',
    source,
    hazard: 'Set `failOnStartupError: true` on the row, and check that the row is active.',
    needs: ['mcp'],
    setup: { profile: 'bare', model: ['Done.'], ...overStdio({ command: './no-such-server' }) },
    async run({ dsh, check }) {
      const run = await dsh.headless('Hello.')
      check('exit').equal(run.exit, 0)
      check('offered').equal(offered(run.requests[0]), [])
    },
    control: { why: 'The server is there.', setup: overStdio(), mustFail: ['offered'] },
  }),

  defineContract({
    id: 'mcp/http',
    claim: "Over Streamable HTTP a call is answered, and every request carries the row's `headers`.",
    source,
    needs: ['mcp'],
    setup: { profile: 'bare' },
    given: { headers: { 'x-berth': 'seven' } as object },
    async run({ dsh, given, check }) {
      const [{ createMcpHandler }, { harbour }] = await Promise.all([
        import('@modelcontextprotocol/server'),
        import('./plugins/harbour.ts'),
      ])
      const handler = createMcpHandler(harbour)
      const berths = new Set<unknown>()
      const server = createServer(async (request, response) => {
        const { method, headers } = request
        berths.add(headers['x-berth'])
        const body = (await text(request)) || undefined
        const answer = await handler.fetch(
          new Request(`http://${headers.host}/`, { method, body, headers: headers as Record<string, string> }),
        )
        response.writeHead(answer.status, Object.fromEntries(answer.headers))
        for await (const chunk of answer.body ?? []) response.write(chunk)
        response.end()
      })
      await once(server.listen(0, '127.0.0.1'), 'listening')
      try {
        const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
        const warm = await dsh.warm({ patches: [insert(clientRow({ transport: 'streamable-http', url, ...given }))] })
        check('told').equal(await new Desk(dsh, warm, 'http').told(use('echo', { port: 'Cork' })), ['{"port":"Cork"}'])
        check('header').equal([...berths], ['seven'])
      } finally {
        await handler.close()
        server.close()
        server.closeAllConnections()
      }
    },
    control: { why: 'The row has no headers.', given: { headers: {} }, mustFail: ['header'] },
  }),
]
