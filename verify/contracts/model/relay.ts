// For claims about the bytes on the wire, which the mock neither keeps nor will send.
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { SessionEvent } from 'dsh-kit'

export interface Relayed {
  headers: IncomingHttpHeaders
  body: SessionEvent['data']
}

/** Answers in place of the mock. `target` is where the request would have gone, and `stream` gives the mock's reply. */
export type Tamper = (exchange: { response: ServerResponse; target: string; stream(): Promise<string> }) => unknown

export interface Relay extends Disposable {
  url: string
  /** The requests so far. */
  seen: Relayed[]
  tamper: Tamper
}

/** Passes the mock's stream on, changed by `edit`. */
export function editing(edit: (stream: string) => string): Tamper {
  return async ({ response, stream }) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(edit(await stream()))
}

export const UNCHANGED: Tamper = editing((stream) => stream)

/** A server on loopback that stands between DSH and the mock. */
export async function startRelay(mockUrl: string): Promise<Relay> {
  const server = createServer(async (request, response) => {
    try {
      const body = await text(request)
      relay.seen.push({ headers: request.headers, body: JSON.parse(body) })
      const target = mockUrl + request.url
      const headers = request.headers as Record<string, string>
      const stream = async (): Promise<string> => (await fetch(target, { method: 'POST', headers, body })).text()
      await relay.tamper({ response, target, stream })
    } catch {
      response.destroy()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const relay: Relay = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen: [],
    tamper: UNCHANGED,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  }
  return relay
}
