import { inside } from '../../support/trials/inside.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { notesOf } from '../../support/core/notes.ts'
import { offered } from '../../support/core/sessions.ts'
import { call } from '../../support/trials/desk.ts'
import { type Answering, startLoopback } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial, libraryTrial } from '../model/boot.ts'
import { source } from './boot.ts'

const CLIENT = 'dsh-mcp-client'
const tool = (name: string, more: object = {}): object => ({ name, inputSchema: { type: 'object' }, ...more })

/** A server with these tools, each of which answers with its own arguments. */
function quay(tools: object[], instructions?: string): Answering {
  return ({ method, body }) => {
    if (method !== 'POST') return { status: 405 }
    const { id, method: asked, params } = JSON.parse(String(body))
    if (id === undefined) return { status: 202, body: '' }
    const hello = { capabilities: { tools: {} }, serverInfo: { name: 'quay', version: '1' }, instructions }
    const results: Data = {
      initialize: { ...hello, protocolVersion: params?.protocolVersion },
      'tools/list': { tools },
      'tools/call': params?.arguments,
    }
    const answer = results[asked] ? { result: results[asked] } : { error: { code: -32601, message: 'unknown' } }
    return { body: { jsonrpc: '2.0', id, ...answer } }
  }
}

const rowFor = (url: string, more: object = {}): object => ({
  serverName: 'quay',
  transport: 'streamable-http',
  url,
  reconnect: { enabled: false },
  ...more,
})

const toolsOf = async (desk: PluginDesk): Promise<unknown> =>
  offered((await desk.turn()).requests[0])?.filter((name) => name.startsWith('mcp__'))

export default [
  trial({
    id: 'mcp/all-or-none',
    claim:
      'A server that lists a tool twice, or one whose name is taken, gets none of its tools offered, and fails under `failOnStartupError`. A row that is replaced takes its tools with it.',
    source,
    needs: ['mcp'],
    given: { second: 'a' },
    async act(desk, { second }) {
      const taken = `{ name: 'mcp__quay__taken', description: 'Mine.', parameters: { type: 'object' }, output: { schema: {}, render: () => [] }, execute() {} }`
      await desk.plugin(['tools'], `ctx.tools.register(${taken})`)
      const seen = await inTurn([['old'], ['a', second], ['b', 'taken']], async (names) => {
        const { url } = await desk.serve(quay(names.map((name) => tool(name))))
        const [loads] = await desk.accepts(CLIENT, [rowFor(url, { failOnStartupError: true }), rowFor(url)])
        return { loads, tools: await toolsOf(desk) }
      })
      return { loads: seen.map(({ loads }) => loads), offered: seen.map(({ tools }) => tools) }
    },
    expected: {
      loads: [true, false, false],
      offered: [['mcp__quay__old', 'mcp__quay__taken'], ['mcp__quay__taken'], ['mcp__quay__taken']],
    },
    control: { why: 'The names differ.', given: { second: 'c' }, mustFail: ['loads', 'offered'] },
  }),

  trial({
    id: 'mcp/structured-results',
    claim:
      "A result must fit its tool's `outputSchema`, and its `structuredContent` is the call's value. A tool that must run as a task is not called.",
    source,
    needs: ['mcp'],
    given: { depth: 'deep' as unknown },
    async act(desk, { depth }) {
      const outputSchema = { type: 'object', properties: { depth: { type: 'integer' } } }
      const server = await desk.serve(
        quay([tool('sound', { outputSchema }), tool('task', { execution: { taskSupport: 'required' } })]),
      )
      await desk.mount(CLIENT, rowFor(server.url))
      await desk.plugin(
        [],
        `ctx.on('tools/result', (_exec, { value }) => value && note('sounded', value.structuredContent))`,
      )
      const content = [{ type: 'text', text: 'Seven.' }]
      const results = [{ structuredContent: { depth: 7 } }, { structuredContent: { depth } }, {}]
      const { calls } = await desk.turn(
        ...results.map((more) => call('mcp__quay__sound', { content, ...more })),
        call('mcp__quay__task', { content }),
      )
      return {
        failed: calls.map(({ error }) => error),
        values: notesOf(desk.dsh)('sounded'),
        called: server.seen.filter(({ body }) => body.includes('"tools/call"')).length,
      }
    },
    expected: { failed: [false, true, true, true], values: [{ depth: 7 }], called: 3 },
    control: { why: 'The depth is a number.', given: { depth: 8 }, mustFail: ['failed', 'values'] },
  }),

  trial({
    id: 'mcp/instructions-limit',
    claim:
      "A server's instructions, with their heading, may fill `maxInstructionBytes`. One byte more fails the connection.",
    source,
    needs: ['mcp', 'mcp-resources'],
    given: { limits: [26, 25] },
    async act(desk, { limits }) {
      const { url } = await desk.serve(quay([tool('a')], 'éé\n'))
      const rows = limits.map((maxInstructionBytes) => rowFor(url, { maxInstructionBytes, failOnStartupError: true }))
      return { loads: await desk.accepts(CLIENT, rows) }
    },
    expected: { loads: [true, false] },
    control: { why: 'Both limits suffice.', given: { limits: [26, 26] }, mustFail: ['loads'] },
  }),

  libraryTrial({
    id: 'mcp/gives-up',
    claim:
      'A server that stays down is tried again after pauses that double up to `maxDelayMs`, `maxAttempts` times, and then no more.',
    source,
    needs: ['mcp'],
    given: { maxAttempts: 4 },
    async act(desk, { maxAttempts }) {
      using server = await startLoopback(desk.dsh.model.url, () => ({ status: 500 }))
      return inside(
        desk,
        async ({ ctx, load, soon }, config) => {
          const lines: string[] = []
          const log = (line: string): unknown => lines.push(line)
          const own = ctx.extend({ logger: { info: log, warn: log, error: log } })
          const client = await own.plugin((await load('mcp-client' as never)) as never, config as never)
          const gaveUp = await soon(() => lines.some((line) => line.includes('giving up')))
          await client.dispose()
          return { gaveUp, pauses: lines.join('\n').match(/\d+(?=ms)/g) }
        },
        rowFor(server.url, { reconnect: { initialDelayMs: 2, maxDelayMs: 10, maxAttempts } }),
      )
    },
    expected: { gaveUp: true, pauses: ['2', '4', '8', '10'] },
    control: { why: 'It is tried twice.', given: { maxAttempts: 2 }, mustFail: ['pauses'] },
  }),
]
