import { fileURLToPath } from 'node:url'
import type { Row, Setup } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Call, call, type Desk, startDesks } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const source = 'packages/mcp/mcp-client/README.md'

export function clientRow(config: object): Row {
  return { id: 'mcp', name: '@deepseek-ai/dsh-mcp-client', config: { serverName: 'harbour', ...config } }
}

export function overStdio(config: object = {}): Setup & object {
  const args = [fileURLToPath(pluginRow('mcp/stdio').name ?? '')]
  const row = clientRow({
    transport: 'stdio',
    command: process.execPath,
    args,
    env: { GIVEN_TOKEN: 'given' },
    ...config,
  })
  return { patches: [insert(row)] }
}

export const mcpTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: line.providersOf('mcpResources'),
    env: { OTHER_TOKEN: 'not-given', HARBOUR: 'Brest' },
    ...overStdio(),
  }),
  needs: ['mcp'],
  start: startDesks,
})

export const use = (tool: string, input?: Call['input']): Call => call(`mcp__harbour__${tool}`, input)

interface About {
  pid?: number
  env?: Record<string, string>
  wasCancelled?: boolean
}

/** What the server says of itself; nothing if the call fails. */
export async function about(desk: Desk): Promise<About> {
  const [answer] = (await desk.turn(use('about'))).calls
  return answer?.result && !answer.error ? JSON.parse(answer.result) : {}
}
