// A server of a contract's own, for answers that the mock will not give and bytes that it does not keep.
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'

export interface Received {
  method: string
  path: string
  headers: IncomingHttpHeaders
  body: Buffer
}

export interface Answer {
  status?: number
  headers?: Record<string, string>
  /** Anything but text is sent as JSON. */
  body?: unknown
}

/** With no answer, the request goes on to the mock. */
export type Answering = (request: Received) => Answer | undefined | Promise<Answer | undefined>

export interface Loopback extends Disposable {
  url: string
  seen: Received[]
  /** Each answers one request, before `answering` is asked. */
  queue: Answer[]
}

export async function startLoopback(mockUrl: string, answering?: Answering): Promise<Loopback> {
  const seen: Received[] = []
  const queue: Answer[] = []

  async function passOn({ method, path, headers, body }: Received): Promise<Answer> {
    const sent = { method, headers: headers as Record<string, string>, body: body.length ? new Uint8Array(body) : null }
    const reply = await fetch(mockUrl + path, sent)
    const type = reply.headers.get('content-type') ?? ''
    return { status: reply.status, headers: { 'content-type': type }, body: await reply.text() }
  }

  const server = createServer(async (request, response) => {
    try {
      const { method = '', url: path = '', headers } = request
      const received = { method, path, headers, body: await buffer(request) }
      seen.push(received)
      const answer = queue.shift() ?? (await answering?.(received)) ?? (await passOn(received))
      response
        .writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers })
        .end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body ?? {}))
    } catch {
      response.destroy()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, seen, queue, [Symbol.dispose]: () => server.close().closeAllConnections() }
}

/** A stream of server-sent events. Text is sent as it stands. */
export function streamOf(...events: (object | string)[]): Answer {
  const lines = events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
  return { headers: { 'content-type': 'text/event-stream' }, body: lines.join('') }
}

export function failure(status: number, message: string, headers?: Answer['headers']): Answer {
  return { status, headers, body: { error: { message } } }
}
