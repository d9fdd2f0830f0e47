// Usage: node with-gull.ts COMMAND…
// Runs a command with a small Gull on loopback, whose address is in GULL_URL. It is finished.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import type { GullLine } from './gull.ts'

const tokens = { in: 900, out: 12 }

const gull = createServer(async (request, response) => {
  if (request.url === '/models') return void response.end('[{ "slug": "gull-small", "label": "Gull, small" }]')
  const { turns } = (await json(request)) as { turns: { role: string; text: string }[] }
  const result = turns.findLast(({ role }) => role === 'tool')
  const lines: GullLine[] = result
    ? [
        { type: 'text', text: 'I found ' },
        { type: 'text', text: result.text.trim() },
        { type: 'done', why: 'end', tokens },
      ]
    : [
        { type: 'call', id: 'call-1', tool: 'glob', input: { pattern: 'gull.ts' } },
        { type: 'done', why: 'calls', tokens },
      ]
  response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
})
await once(gull.listen(0, '127.0.0.1'), 'listening')

const [command = '', ...args] = process.argv.slice(2)
const env = { ...process.env, GULL_URL: `http://127.0.0.1:${(gull.address() as AddressInfo).port}` }
const [exitCode] = await once(spawn(command, args, { env, stdio: 'inherit' }), 'exit')
process.exit(exitCode ?? 1)
