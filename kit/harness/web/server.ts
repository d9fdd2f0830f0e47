import type { Child } from '../../process/child.ts'
import type { Instance, Plan } from '../instance.ts'
import { redact } from '../../secrets/redact.ts'

/** A running `dsh web`, as the calls in this folder need it. */
export interface Server {
  instance: Instance
  plan: Plan
  process: Child
  url: string
  /** The printed URL, which signs a browser in. */
  entrance: string
  cookie: string
  /** Creates the session, or resumes a stored one. */
  open(sessionId: string): Promise<void>
}

/** One spelling of a call. A method with a slash takes its fields under `args`. */
export type Call = [method: string, fields?: object]

export type Answer<Value> = { ok: true; value: Value } | { ok: false; error: { code: string; message: string } }

/** Fetches a path of the server, signed in. */
export function fetchFrom(server: Server, path: string, init: RequestInit = {}): Promise<Response> {
  const url = new URL(path, server.url)
  if (url.origin !== server.url) throw new Error(`"${path}" is not on DSH's web server. Give a path such as /status.`)
  const headers = new Headers(init.headers)
  if (server.cookie && !headers.has('cookie')) headers.set('cookie', server.cookie)
  return server.process.during(`an answer from ${path}`, fetch(url, { redirect: 'manual', ...init, headers }))
}

/** Whether this is the app's page, which DSH also serves for any path that it does not know. */
export function isAppPage(html: string): boolean {
  return html.includes('__DSH_BOOT__')
}

export function postTo(server: Server, route: string, body: object): Promise<Response> {
  const headers = { 'content-type': 'application/json' }
  return fetchFrom(server, `/api/${route}`, { method: 'POST', headers, body: JSON.stringify(body) })
}

/** Makes the first of these calls that the server has: it answers 404 to a method that it does not know. */
export async function ask<Value>(server: Server, ...spellings: Call[]): Promise<Answer<Value>> {
  for (const [method, fields = {}] of spellings) {
    const payload = method.includes('/') ? { args: fields } : fields
    const response = await postTo(server, method, {
      type: 'client-request',
      rpcId: crypto.randomUUID(),
      method,
      payload,
    })
    const text = await server.process.during(`an answer to ${method}`, response.text())
    if (response.status === 404) continue
    if (response.ok && text.startsWith('{')) return JSON.parse(text).result
    return { ok: false, error: { code: 'http', message: `status ${response.status}: ${redact(text).slice(0, 200)}` } }
  }
  return { ok: false, error: { code: 'http', message: 'status 404: the server has no such method' } }
}

/** As `ask`, but throws the server's error. */
export async function call<Value>(server: Server, ...spellings: Call[]): Promise<Value> {
  const answer = await ask<Value>(server, ...spellings)
  if (answer.ok) return answer.value
  throw new Error(`${spellings[0]?.[0]} failed: ${answer.error.message}`)
}
