import { randomUUID } from 'node:crypto'
import type { Instance, Plan } from '../instance.ts'
import type { Launch } from '../home/options.ts'
import type { Child } from '../../process/child.ts'
import { type Ending, endingOf, observe, type Run } from '../run.ts'
import { ofType, type SessionEvent } from '../session/events.ts'
import { readSessionLog, readSessionLogs } from '../session/log.ts'
import { delegatedEvents } from '../session/nested-calls.ts'
import { webCallsOf } from './web-calls.ts'
import { type WebApp, webApp } from '../web/app.ts'

export const ON_A_FREE_PORT = ['--host', '127.0.0.1', '--port', '0', '--no-open']

/** `dsh web` on a free loopback port. */
export interface WebDriver extends WebApp {
  readonly url: string
  readonly process: Child
  /** Calls a method of the web app's RPC, and throws its error. */
  api<Value = unknown>(method: string, payload?: object): Promise<Value>
  sessionIds(): Promise<string[]>
  history(sessionId: string): Promise<SessionEvent[]>
  /** Creates the session, or resumes a stored one. */
  open(sessionId: string): Promise<void>
  run(task: string, options?: { sessionId?: string }): Promise<Run>
  stop(signal?: NodeJS.Signals): Promise<Ending>
}

export async function startWeb(instance: Instance, launch: Launch): Promise<WebDriver> {
  const plan = instance.planBoot(instance.compose(launch, 'web'), ON_A_FREE_PORT, launch)
  return attachWeb(instance, plan, instance.spawn(plan))
}

/** Waits for a process of the profile `web` to serve, and signs in. */
export async function attachWeb(instance: Instance, plan: Plan, child: Child): Promise<WebDriver> {
  const [, entrance = '', url = ''] = await child.prints(/^dsh web: ((http:\/\/[\d.:]+)\S*)\s/m)
  const headers = { 'content-type': 'application/json', cookie: await child.during('a sign-in', cookieFrom(entrance)) }

  function post(method: string, payload: object): Promise<Response> {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
    return child.during(`an answer to ${method}`, fetch(`${url}/api/${method}`, { method: 'POST', headers, body }))
  }
  const calls = await webCallsOf(post)

  async function api<Value>(method: string, payload: object = {}): Promise<Value> {
    const response = await post(method, payload)
    const text = await child.during(`an answer to ${method}`, response.text())
    const result: { ok: boolean; value: Value } | undefined = response.ok ? JSON.parse(text).result : undefined
    if (!result?.ok) throw new Error(`${method} failed with status ${response.status}: ${text}`)
    return result.value
  }

  async function open(sessionId: string): Promise<void> {
    const create = (): Promise<unknown> => api(...calls.create({ sessionId, cwd: plan.command.cwd }))
    const hasStarted = calls.resume && ofType(await history(sessionId), 'turn/start').length > 0
    await (hasStarted && calls.resume ? api(...calls.resume({ sessionId })).catch(create) : create())
  }
  const logFiles = new Map<string, string>()
  async function history(sessionId: string): Promise<SessionEvent[]> {
    if (!calls.history) {
      // A turn's end is polled for, so once the session's log is found no other is read.
      const file = logFiles.get(sessionId)
      const log = file
        ? readSessionLog(file)
        : readSessionLogs(instance.home.path).find(({ header }) => header.id === sessionId)
      if (log?.events.some(({ type }) => type === 'turn/start')) logFiles.set(sessionId, log.path)
      return log?.events ?? []
    }
    const { events } = await api<{ events: { event: SessionEvent }[] }>(...calls.history({ sessionId }))
    return events.map(({ event }) => event)
  }

  const run: WebDriver['run'] = (task, { sessionId = `session-${randomUUID()}` } = {}) =>
    observe(instance, plan, async () => {
      await open(sessionId)
      const lastSeq = (await history(sessionId)).at(-1)?.seq ?? -1
      await api(...calls.prompt({ sessionId, mode: 'queue', content: [{ type: 'text', text: task }] }))
      const events = await child.until('the turn to end', async () => {
        const added = (await history(sessionId)).filter(({ seq }) => seq > lastSeq)
        // A turn of another origin, such as a reminder's, may end first.
        const asked = ofType(added, 'user/message').find(({ data }) => data.source?.kind === 'user')
        return (
          ofType(added, 'turn/end').some(({ seq, data }) =>
            asked ? seq > asked.seq : data.reason.kind !== 'completed',
          ) && added
        )
      })
      const delegated = delegatedEvents(readSessionLogs(instance.home.path), sessionId, events[0]?.time)
      return { sessionId, events, delegated, process: { stdout: child.stdout, stderr: child.stderr } }
    })

  return {
    ...webApp({ instance, plan, process: child, url, entrance, cookie: headers.cookie, open }),
    url,
    process: child,
    api,
    sessionIds: async () =>
      (await api<{ items: { sessionId: string }[] }>(...calls.list)).items.map((item) => item.sessionId),
    history,
    open,
    run,
    stop: async (signal) => endingOf(plan, await child.stop(signal)),
  }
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
