import { actInside } from '../../support/trials/inside.ts'
import { startLoopback } from '../../support/trials/loopback.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { adapterTrial, libraryTrial } from '../model/boot.ts'
import { source } from './boot.ts'

const CLIENT = 'dsh-mcp-client'
const reconnect = { enabled: true, initialDelayMs: 500, maxDelayMs: 30_000, maxAttempts: 10 }

export default [
  libraryTrial({
    id: 'mcp/defaults',
    claim:
      'By default a call may take a minute, and a lost server is tried 10 times, after pauses from 0.5 to 30 seconds.',
    source,
    needs: ['mcp'],
    given: { config: {} },
    act: actInside(async ({ load }, { config }: { config: object }) => {
      const { Config }: Data = await load('mcp-client' as never)
      const filled = (own: object): unknown[] => {
        const all = Config({ serverName: 'a', ...own, ...config })
        return [all.toolCallTimeoutMs, all.failOnStartupError, all.reconnect, all.maxInstructionBytes]
      }
      return {
        stdio: filled({ transport: 'stdio', command: 'a' }),
        http: filled({ transport: 'streamable-http', url: 'a' }),
      }
    }),
    expected(line) {
      const defaults = [60_000, false, reconnect, line.pick({ '0.2': 32_768, '0.1': null })]
      return { stdio: defaults, http: defaults }
    },
    control: {
      why: 'Calls get a second.',
      given: { config: { toolCallTimeoutMs: 1000 } },
      mustFail: ['stdio', 'http'],
    },
  }),

  adapterTrial({
    id: 'mcp/bad-config',
    claim:
      'A row does not load with a bad or taken `serverName`, an unsound `reconnect`, or a failing server under `failOnStartupError`.',
    source,
    needs: ['mcp'],
    given: { second: 'harbour' },
    async act(desk, { second }) {
      using server = await startLoopback(desk.dsh.model.url, () => ({ status: 500 }))
      const base = {
        serverName: 'harbour',
        transport: 'streamable-http',
        url: server.url,
        reconnect: { enabled: false },
      }
      const loads = (...changes: object[]): Promise<boolean[]> =>
        desk.accepts(
          CLIENT,
          changes.map((change) => ({ ...base, ...change })),
        )
      const pauses = [
        { initialDelayMs: 9, maxDelayMs: 9 },
        { initialDelayMs: 10, maxDelayMs: 9 },
        { initialDelayMs: 0 },
        { maxAttempts: 0 },
        { attempts: 1 },
      ]
      const names = await loads(...['x'.repeat(32), 'x'.repeat(33), 'a b', ''].map((serverName) => ({ serverName })))
      const retries = await loads(...pauses.map((policy) => ({ reconnect: { enabled: false, ...policy } })))
      const failing = await loads({ failOnStartupError: true }, {})
      const twin = `await ctx.plugin(client, ${JSON.stringify({ ...base, serverName: second })})`
      const taken = await desk.plugin([], twin, `import * as client from '@deepseek-ai/${CLIENT}'`).then(
        () => 'loaded',
        ({ message }) => /already in use/.exec(message)?.[0] ?? message,
      )
      return { names, reconnect: retries, failing, taken }
    },
    expected: {
      names: [true, false, false, false],
      reconnect: [true, false, false, false, false],
      failing: [false, true],
      taken: 'already in use',
    },
    control: { why: 'The second row has a name of its own.', given: { second: 'quay' }, mustFail: ['taken'] },
  }),
]
