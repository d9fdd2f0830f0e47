import type { SessionEvent, WebDriver } from 'dsh-kit'
import { Client } from './client.ts'

/** The methods that each server has answered with 404. */
const missing = new WeakMap<WebDriver, Set<string>>()

/** The client of a server that many trials fill with sessions. */
export class CrowdedClient extends Client {
  override on(sessionId: string): Client {
    const other = new CrowdedClient(this.dsh, this.web, this.line, '')
    return Object.assign(other, { sessionId, requests: this.requests })
  }

  /** DSH reads every stored log for each list, so polling the list would cost more than the turns themselves. */
  override async idle(): Promise<SessionEvent[]> {
    const { body } = await this.knock({ path: '/rest', method: 'POST', body: this.sessionId })
    return body === 'rests' ? this.events() : super.idle()
  }

  /** Tries the spelling of another line only once. */
  override async send(method: string, fields?: object): Promise<Response> {
    const unknown = missing.get(this.web) ?? new Set()
    if (unknown.has(method)) return new Response(null, { status: 404 })
    const response = await super.send(method, fields)
    if (response.status === 404) missing.set(this.web, unknown.add(method))
    return response
  }
}
