import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { Context, Launch } from 'dsh-kit'
import { Desk } from '../../support/trials/desk.ts'

export interface Visit {
  path: string
  headers: IncomingHttpHeaders
  body: string
}

type Answer = (response: ServerResponse, visit: Visit) => unknown

/** A server on loopback that stands for a site or an API. */
export class FarEnd {
  visits: Visit[] = []
  #answer: Answer = (response) => response.end()
  readonly #server = createServer(async (request, response) => {
    const visit = { path: request.url ?? '', headers: request.headers, body: await text(request).catch(() => '') }
    this.visits.push(visit)
    this.#answer(response, visit)
  })

  static async start(): Promise<FarEnd> {
    const farEnd = new FarEnd()
    await once(farEnd.#server.listen(0, '127.0.0.1').unref(), 'listening')
    return farEnd
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** Forgets the visits so far, and answers the next ones so. */
  answer(answer: Answer): void {
    this.visits = []
    this.#answer = answer
  }

  [Symbol.dispose](): void {
    this.#server.close()
    this.#server.closeAllConnections()
  }
}

/** Starts a DSH that is pointed at a server of its own, which ends when DSH does. */
export function startWithFarEnd(
  launch: (origin: string) => Launch,
): (context: Context<object>) => Promise<(name: string) => { desk: Desk; farEnd: FarEnd }> {
  return async ({ dsh }) => {
    const farEnd = await FarEnd.start()
    const close = (): void => farEnd[Symbol.dispose]()
    try {
      const warm = await dsh.warm(launch(farEnd.origin))
      warm.process.raw.once('exit', close)
      return (name) => ({ desk: new Desk(dsh, warm, name), farEnd })
    } catch (error) {
      close()
      throw error
    }
  }
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))
}
