// Stops every TCP connection but those to the model, before any name is looked up, and records what it was for.
// It lies under msw, so it also stops what msw does not see, and costs a run with no stubs nothing.
import { subscribe } from 'node:diagnostics_channel'
import type { ClientRequest } from 'node:http'
import { Socket } from 'node:net'
import { currentMoment, type Moment, recordRequest } from './stubs.ts'

interface Target {
  host?: string
  port?: number | string
  path?: string
  lookup?: { name: string }
}

interface Announced {
  address: string
  method: string
  url: string
  moment: Moment
}

const allowed = new Set<string>()
/** The requests that nothing has answered or blocked yet. A client announces each before it connects, or in the same tick. */
const announced: Announced[] = []

export const MODEL_URL = new URL(process.env.DEEPSEEK_BASE_URL ?? '')

export function allowConnections(url: URL): void {
  allowed.add(addressOf(url))
}

export function addressOf({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`
}

function announce(method: string, url: string): void {
  const address = URL.canParse(url) && addressOf(new URL(url))
  if (address && address !== addressOf(MODEL_URL)) announced.push({ address, method, url, moment: currentMoment() })
}

/** Takes the oldest request for an address off the list, so that a later connection is not mistaken for it. */
export function takeAnnounced(address: string, url?: string): Announced | undefined {
  const exact = announced.findIndex((request) => request.url === url)
  const index = exact === -1 ? announced.findIndex((request) => request.address === address) : exact
  return index === -1 ? undefined : announced.splice(index, 1)[0]
}

/** `net.connect()` hands over its arguments as one list. */
function targetOf(args: unknown[]): Target {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args
  if (typeof first === 'object') return first
  return Number.isNaN(Number(first)) ? { path: first } : { port: first, host: typeof second === 'string' ? second : '' }
}

function block(socket: Socket, address: string): Socket {
  // While it is set, a write waits for the connection and does not fail with an error of its own.
  Object.assign(socket, { connecting: true })
  setImmediate(() => {
    const unannounced = { method: 'CONNECT', url: `tcp://${address}`, moment: currentMoment() }
    const { method, url, moment } = takeAnnounced(address) ?? unannounced
    recordRequest({ method, url, headers: {}, body: '', blocked: true }, moment)
    socket.destroy(Object.assign(new Error(`dsh-kit blocked ${method} ${url}: no stub fits`), { code: 'ECONNREFUSED' }))
  })
  return socket
}

subscribe('undici:request:create', (message) => {
  const { method, origin, path } = (message as { request: Record<'method' | 'origin' | 'path', string> }).request
  announce(method, `${origin}${path}`)
})
subscribe('http.client.request.created', (message) => {
  const { request } = message as { request: ClientRequest }
  announce(request.method, `${request.protocol}//${String(request.getHeader('host'))}${request.path}`)
})

allowConnections(MODEL_URL)
const { connect } = Socket.prototype
Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
  const { host, port, path, lookup } = targetOf(args)
  const address = `${host?.includes(':') ? `[${host}]` : host?.toLowerCase() || 'localhost'}:${port}`
  // msw goes through the motions of connecting a socket that it answers itself.
  const staysInside = Boolean(path) || lookup?.name === 'mockLookup'
  return staysInside || allowed.has(address) ? Reflect.apply(connect, this, args) : block(this, address)
}
