import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { defaultTimeoutMs, within } from '../../process/deadline.ts'
import { ofType, type SessionEvent } from '../session/events.ts'
import { readSessionLog, readSessionLogs } from '../session/log.ts'
import { webCallsOf } from './web-calls.ts'

/** A running `dsh web`, signed in to. Its calls are the same on every line. */
export interface WebClient {
  readonly url: string
  /** @internal */
  readonly cookie: string
  /** Calls a method of the web app's RPC, and throws its error. */
  api<Value = unknown>(method: string, payload?: object): Promise<Value>
  sessionIds(): Promise<string[]>
  /** A session's events. Reading them does not wake the session. */
  history(sessionId: string): Promise<SessionEvent[]>
  /** Creates the session, or resumes a stored one. */
  open(sessionId: string): Promise<void>
  /** Queues a task in an open session, and does not wait for its turn. */
  prompt(sessionId: string, text: string): Promise<void>
}

export interface WebPlace {
  /** That DSH's `$DSH_HOME`. */
  home: string
  /** The folder of new sessions. */
  cwd: string
  /** Puts a deadline on each wait. */
  during<Value>(what: string, wait: Promise<Value>): Promise<Value>
}

/** `entrance` is the address that `dsh web` printed, with its token. */
export async function connectTo(entrance: string, { home, cwd, during }: WebPlace): Promise<WebClient> {
  const { origin: url } = new URL(entrance)
  const cookie = await during('a sign-in', cookieFrom(entrance))
  const headers = { 'content-type': 'application/json', cookie }

  function post(method: string, payload: object): Promise<Response> {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
    return during(`an answer to ${method}`, fetch(`${url}/api/${method}`, { method: 'POST', headers, body }))
  }
  const calls = await webCallsOf(post)

  async function api<Value>(method: string, payload: object = {}): Promise<Value> {
    const response = await post(method, payload)
    const text = await during(`an answer to ${method}`, response.text())
    const result: { ok: boolean; value: Value } | undefined = response.ok ? JSON.parse(text).result : undefined
    if (!result?.ok) throw new Error(`${method} failed with status ${response.status}: ${text}`)
    return result.value
  }

  const logFiles = new Map<string, string>()
  async function history(sessionId: string): Promise<SessionEvent[]> {
    if (!calls.history) {
      // A turn's end is polled for, so once the session's log is found no other is read.
      const file = logFiles.get(sessionId)
      const log = file ? readSessionLog(file) : readSessionLogs(home).find(({ header }) => header.id === sessionId)
      if (log?.events.some(({ type }) => type === 'turn/start')) logFiles.set(sessionId, log.path)
      return log?.events ?? []
    }
    const { events } = await api<{ events: { event: SessionEvent }[] }>(...calls.history({ sessionId }))
    return events.map(({ event }) => event)
  }

  return {
    url,
    cookie,
    api,
    history,
    async open(sessionId) {
      const create = (): Promise<unknown> => api(...calls.create({ sessionId, cwd }))
      const hasStarted = calls.resume && ofType(await history(sessionId), 'turn/start').length > 0
      await (hasStarted && calls.resume ? api(...calls.resume({ sessionId })).catch(create) : create())
    },
    prompt: async (sessionId, text) =>
      void (await api(...calls.prompt({ sessionId, mode: 'queue', content: [{ type: 'text', text }] }))),
    sessionIds: async () =>
      (await api<{ items: { sessionId: string }[] }>(...calls.list)).items.map((item) => item.sessionId),
  }
}

/** Signs in to a `dsh web` that your own program started. */
export function connectWeb(entrance: string, { home, cwd = '.' }: { home: string; cwd?: string }): Promise<WebClient> {
  return connectTo(entrance, {
    home,
    cwd: resolve(cwd),
    during: (what, wait) => within(defaultTimeoutMs(), what, wait),
  })
}

/** Where the printed URL carries a token, opening it gives the cookie that each call then needs. */
async function cookieFrom(entrance: string): Promise<string> {
  if (!new URL(entrance).searchParams.has('token')) return ''
  const { headers } = await fetch(entrance, { redirect: 'manual' })
  return headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ')
}
