import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError, messageOf } from '../files/errors.ts'
import { LIMITS } from '../files/limits.ts'
import { Endpoint } from './endpoint.ts'
import type { MockModel, ModelOptions } from './options.ts'
import { checkWholeNumber } from './script/check.ts'
import type { Delivery } from './wire/delivery.ts'

// An import would read each of the module's getters, and those load all of undici.
const { createServer } = process.getBuiltinModule('node:http')

export interface MockOptions extends ModelOptions {
  /** The default is a free one. */
  port?: number
  /** The default is 127.0.0.1. */
  host?: string
}

export interface MockServer extends MockModel, AsyncDisposable {
  /** The origin. An agent that calls `${url}/some-prefix` has conversations of its own. */
  readonly url: string
  /** The origin and `/v1`. */
  readonly baseURL: string
  /** Also cuts off replies that hang. */
  close(): Promise<void>
}

export async function startMock(options: MockOptions = {}): Promise<MockServer> {
  const { port = 0, host = '127.0.0.1' } = options
  checkWholeNumber(port, 0, 65_535, 'port')
  // Node would take an empty host to mean every interface.
  if (host === '') throw new InputError('host: this is empty. Name an address, such as 127.0.0.1.')
  const endpoint = new Endpoint(options)
  // An idle connection that the server closed just as a client reused it would be a fault that nobody scripted.
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    readBody(request, (body) => {
      const { method = '', url = '', headers } = request
      const path = url.split('?', 1)[0] as string
      endpoint
        .respond({ method, path, headers, body })
        .then((delivery) => send(delivery, response))
        .catch(() => response.destroy())
    })
  })
  await listen(server, port, host)

  const url = originOf(host, (server.address() as AddressInfo).port)
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve())
      server.closeAllConnections()
    })
  return endpoint.expose({ url, baseURL: `${url}/v1`, close, [Symbol.asyncDispose]: close })
}

export function originOf(host: string, port: number): string {
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`
}

async function listen(server: Server, port: number, host: string): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening')
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
    const message = isTaken
      ? `port ${port} on ${host} is already in use. Choose another, or 0 for a free one.`
      : `cannot listen on ${host}, port ${port}: ${messageOf(error)}`
    throw new InputError(message, { cause: error })
  }
}

/** Past the limit it reports no body at once, and lets the rest drain so that the client can read the refusal. */
function readBody(request: IncomingMessage, done: (body: Buffer | undefined) => void): void {
  const chunks: Buffer[] = []
  let size = 0
  const onEnd = (): void => done(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks, size))
  const giveUp = (): void => {
    request.off('data', onData).off('end', onEnd).resume()
    done(undefined)
  }
  const onData = (chunk: Buffer): void => {
    size += chunk.length
    if (size > LIMITS.requestBodyBytes) giveUp()
    else chunks.push(chunk)
  }
  if (Number(request.headers['content-length']) > LIMITS.requestBodyBytes) giveUp()
  else request.on('data', onData).on('end', onEnd)
}

async function send({ status, headers, parts, end }: Delivery, response: ServerResponse): Promise<void> {
  if (status === undefined || response.destroyed) return void response.destroy()
  const [first] = parts
  if (end === 'finish' && parts.length === 1 && first?.afterMs === 0) {
    return void response.writeHead(status, headers).end(first.text)
  }

  const hangUp = new AbortController()
  response.once('close', () => hangUp.abort())
  response.writeHead(status, headers).flushHeaders()
  for (const { afterMs, text } of parts) {
    if (afterMs > 0) await sleep(afterMs, undefined, { signal: hangUp.signal })
    // Waiting for the write keeps a reset from overtaking the text before it.
    if (text) await new Promise((resolve) => response.write(text, resolve))
  }
  if (end === 'finish') response.end()
  else if (end === 'reset') response.destroy()
}
