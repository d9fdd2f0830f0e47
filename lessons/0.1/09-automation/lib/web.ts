// Starts DSH's web profile and talks to it as the browser does. Parts 4 and 5 use it. It is finished.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { type SessionEvent, until } from 'dsh-kit'
import { textOf } from './events.ts'

export interface Web {
  url: string
  sessionIds(): Promise<string[]>
  /** A session's events. Reading them does not wake the session. */
  history(sessionId: string): Promise<SessionEvent[]>
  /** Creates or resumes the session and runs one turn. Gives the text of each tool result. */
  ask(sessionId: string, text: string): Promise<string[]>
  stop(): Promise<void>
}

export async function startWeb(patch: string): Promise<Web> {
  const args = ['--profile', 'web', '--patch', patch, '--host', '127.0.0.1', '--port', '0', '--no-open']
  const dsh = spawn('dsh', args, { stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(dsh, 'exit')
  process.once('exit', () => dsh.kill())
  let output = ''
  dsh.stdout.on('data', (chunk) => (output += chunk))
  const url = await until('dsh web to listen', () => {
    if (dsh.exitCode !== null) throw new Error(`dsh web exited with code ${dsh.exitCode}`)
    return /^dsh web: (http:\/\/[\d.:]+)\S*\s/m.exec(output)?.[1]
  })

  async function call<Value>(method: string, payload: object): Promise<Value> {
    const response = await fetch(`${url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
      signal: AbortSignal.timeout(60_000),
    })
    const { result } = (await response.json()) as { result: { ok: boolean; value: Value; error?: unknown } }
    if (!result.ok) throw new Error(`${method} failed: ${JSON.stringify(result.error)}`)
    return result.value
  }

  async function history(sessionId: string): Promise<SessionEvent[]> {
    const { events } = await call<{ events: { event: SessionEvent }[] }>('session.history', { sessionId })
    return events.map(({ event }) => event)
  }

  async function ask(sessionId: string, text: string): Promise<string[]> {
    await call('session.create', { sessionId, cwd: process.cwd() })
    const before = (await history(sessionId)).at(-1)?.seq ?? -1
    await call('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
    const turn = await until(`the answer to "${text}"`, async () => {
      const events = (await history(sessionId)).filter(({ seq }) => seq > before)
      // A reminder's turn may come first.
      const start = events.findIndex(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
      const end = events.findIndex(({ type }, index) => type === 'turn/end' && index > start)
      return start !== -1 && end !== -1 && events.slice(start, end + 1)
    })
    const reason = turn.at(-1)?.data.reason
    if (reason.kind !== 'completed') throw new Error(`"${text}" failed: ${reason.error?.message ?? reason.kind}`)
    return turn.filter(({ type }) => type === 'tool/result').map(textOf)
  }

  return {
    url,
    history,
    ask,
    async sessionIds() {
      const { items } = await call<{ items: { sessionId: string }[] }>('session.list', {})
      return items.map(({ sessionId }) => sessionId)
    },
    async stop() {
      dsh.kill()
      await exited
    },
  }
}
