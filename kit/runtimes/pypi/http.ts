import { readFileSync } from 'node:fs'
import { getCACertificates } from 'node:tls'
import { EnvHttpProxyAgent, fetch, type Response } from 'undici'
import { messageOf } from '../../../files/errors.ts'
import type { IndexSettings } from './settings.ts'

const DEADLINE_MS = 1_800_000

/** A GET with the user's proxy and certificates. The connection is closed once `read` is done. */
export async function get<Value>(
  address: URL,
  settings: IndexSettings,
  accept: string,
  read: (response: Response) => Promise<Value>,
): Promise<Value> {
  const { proxy, timeoutMs, clientCertificate, trustedHosts } = settings
  const identity = clientCertificate && readFileSync(clientCertificate)
  const ca = [
    ...getCACertificates('default'),
    ...getCACertificates('system'),
    ...settings.certificates.map((file) => readFileSync(file, 'utf8')),
  ]
  const isTrusted = trustedHosts.includes(address.host) || trustedHosts.includes(address.hostname)
  const tls = { ca, cert: identity, key: identity, timeout: timeoutMs, ...(isTrusted && { rejectUnauthorized: false }) }
  const dispatcher = new EnvHttpProxyAgent({
    ...(proxy && { httpProxy: withScheme(proxy), httpsProxy: withScheme(proxy) }),
    connect: tls,
    requestTls: tls,
    proxyTls: { ca },
    headersTimeout: timeoutMs,
    bodyTimeout: timeoutMs,
  })
  const login = Buffer.from(decodeURIComponent(`${address.username}:${address.password}`)).toString('base64')
  const headers = { accept, ...(address.username && { authorization: `Basic ${login}` }) }
  try {
    return await read(await fetch(shown(address), { dispatcher, headers, signal: AbortSignal.timeout(DEADLINE_MS) }))
  } finally {
    await dispatcher.destroy()
  }
}

/** The address without its user name and password. */
export function shown(address: URL): string {
  return Object.assign(new URL(address), { username: '', password: '', hash: '' }).href
}

/** `fetch` says only "fetch failed" or "terminated"; the reason lies deeper. */
export function causeOf(error: unknown): string {
  const deeper = error instanceof AggregateError ? error.errors[0] : (error as Error | undefined)?.cause
  return deeper ? causeOf(deeper) : messageOf(error)
}

function withScheme(proxy: string): string {
  return proxy.includes('://') ? proxy : `http://${proxy}`
}
