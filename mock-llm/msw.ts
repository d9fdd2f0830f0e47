import { setTimeout as sleep } from 'node:timers/promises'
import { http, type HttpHandler, HttpResponse } from 'msw'
import { LIMITS } from '../files/limits.ts'
import { Endpoint } from './endpoint.ts'
import type { MockModel, ModelOptions } from './options.ts'
import { serviceOf } from './services/serve.ts'
import type { Delivery } from './wire/delivery.ts'
import { JOURNAL_PATH, routeOf } from './wire/routes.ts'

const MODEL_CLIENT = /^(?:Anthropic|OpenAI|deepseek-harness)\//

export interface MswOptions extends ModelOptions {
  /** Answer only at this origin. The default is every origin. */
  origin?: string
}

export interface MswModel extends MockModel {
  /** For `setupServer(...handlers)` or `server.use(...handlers)`. */
  readonly handlers: HttpHandler[]
}

/** The scripted model as msw handlers, for a client in this process. Other requests pass to the next handler. */
export function mockHandlers(options: MswOptions = {}): MswModel {
  const endpoint = new Endpoint(options)
  const origin = options.origin && new URL(options.origin).origin
  const isOurs = ({ request }: { request: Request }): boolean => {
    const url = new URL(request.url)
    if (origin && url.origin !== origin) return false
    if (routeOf(url.pathname)) return request.method === 'POST'
    if (url.pathname === JOURNAL_PATH) return Boolean(origin) && request.method === 'GET'
    // Any API may have /models and /files.
    const isForModel = Boolean(origin) || MODEL_CLIENT.test(request.headers.get('user-agent') ?? '')
    return isForModel && serviceOf(url.pathname) !== undefined
  }
  const handler = http.all(isOurs, async ({ request }) => {
    const bytes = Buffer.from(await request.arrayBuffer())
    const delivery = await endpoint.respond({
      method: request.method,
      path: new URL(request.url).pathname,
      headers: Object.fromEntries(request.headers),
      body: bytes.length > LIMITS.requestBodyBytes ? undefined : bytes,
    })
    if (delivery.status === undefined) return HttpResponse.error()
    // msw makes a reset by closing its socket, which without chunks is how a complete body ends too.
    const headers = { ...delivery.headers, 'transfer-encoding': 'chunked' }
    return new Response(streamOf(delivery), { status: delivery.status, headers })
  })
  return endpoint.expose({ handlers: [handler] })
}

function streamOf({ parts, end }: Delivery): ReadableStream<Uint8Array> {
  const remaining = parts.values()
  const hangUp = new AbortController()
  return new ReadableStream({
    async pull(controller) {
      const { value: part } = remaining.next()
      if (part) {
        if (part.afterMs > 0) await sleep(part.afterMs, undefined, { signal: hangUp.signal })
        controller.enqueue(Buffer.from(part.text))
      } else if (end === 'finish') controller.close()
      else if (end === 'reset') controller.error(new TypeError('terminated'))
    },
    cancel: () => hangUp.abort(),
  })
}
