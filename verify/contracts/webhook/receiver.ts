import { createHmac } from 'node:crypto'
import type { Dsh, DshOptions, Launch, Row, SessionLog, WebDriver } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { readJsonLines } from '../../support/automation/json-lines.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import type { Note, Payload } from './plugins/rules.ts'

export const RUNTIME_SOURCE = 'packages/webhook/webhook/README.md'
export const GITHUB_SOURCE = 'packages/webhook/webhook-github/README.md'

export const SECRET = 'hush'
export const MAX_BODY_BYTES = 1024
export const RUNTIME_ROW: Row = { id: 'webhook', name: '@deepseek-ai/dsh-webhook' }
const NOTES = 'notes.jsonl'
const FENCE = 'fence'

export function routeRow(id: string, path: string, secretEnv = 'HOOK_SECRET'): Row {
  const config = { source: 'our-repository', path, secretEnv, maxBodyBytes: MAX_BODY_BYTES }
  return { id, name: '@deepseek-ai/dsh-webhook-github', config }
}

/** The web app with a GitHub route at /github, and the rules of plugins/rules.ts. */
export const WITH_WEBHOOKS: DshOptions = {
  env: { HOOK_SECRET: SECRET },
  files: { 'project/notes.txt': '' },
  patches: [insert(RUNTIME_ROW, routeRow('github', '/github'), pluginRow('webhook/rules', { notes: NOTES }))],
  model: () => 'Triaged.',
}

export interface Delivery {
  url?: string
  method?: string
  secret?: string
  /** An `undefined` one is left out. */
  headers?: Record<string, string | undefined>
  /** Sent in pieces, with no Content-Length. */
  streamed?: boolean
}

export function signatureOf(body: string, secret = SECRET): string {
  return `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`
}

/** A DSH that takes webhooks, and GitHub's side of them. */
export class Receiver {
  readonly web: WebDriver
  readonly #dsh: Dsh

  static async start(dsh: Dsh, launch?: Launch): Promise<Receiver> {
    return new Receiver(dsh, await dsh.web(launch))
  }

  private constructor(dsh: Dsh, web: WebDriver) {
    this.#dsh = dsh
    this.web = web
  }

  /** Sends a signed `issues` event, and gives the status. A payload that is text is sent as it stands. */
  async deliver(id: string, payload: Payload | string, delivery: Delivery = {}): Promise<number> {
    const { url = '/github', method = 'POST', secret, streamed } = delivery
    const text = typeof payload === 'string' ? payload : JSON.stringify(payload, null, 1)
    const headers = Object.entries({
      'content-type': 'application/json',
      'x-github-event': 'issues',
      'x-github-delivery': id,
      'x-hub-signature-256': signatureOf(text, secret),
      // A refusal may close the connection, which a request that reused it would take for a failure.
      connection: 'close',
      ...delivery.headers,
    }).filter((header): header is [string, string] => header[1] !== undefined)
    const body = streamed ? new Blob([text]).stream() : text
    const request = fetch(new URL(url, this.web.url), { method, headers, body, duplex: 'half' })
    const response = await this.web.process.during(`an answer to delivery "${id}"`, request)
    await response.body?.cancel()
    return response.status
  }

  notes(what?: Note['what']): Note[] {
    const notes = readJsonLines(this.#dsh.workspace.read(NOTES) ?? '').objects as Note[]
    return notes.filter((note) => what === undefined || note.what === what)
  }

  noted(what: Note['what']): string[] {
    return this.notes(what).map(({ of }) => of)
  }

  /**
   * Waits until each session that a rule asked for has had its turn or failed.
   * A turn in a session of our own is the fence for those that nobody asked for: it starts after every delivery.
   */
  async settled(): Promise<void> {
    await this.web.run('Fence.', { sessionId: FENCE })
    await this.web.process.until("the turns of the rules' sessions", () => {
      const failed = (id: string): boolean => this.noted('warning').some((text) => text.includes(`delivery="${id}"`))
      const ended = this.noted('turn-end').filter((sessionId) => sessionId !== FENCE)
      return ended.length >= this.noted('asked').filter((id) => !failed(id)).length
    })
  }

  /** Stops DSH, and gives the sessions that it made. */
  async stop(): Promise<SessionLog[]> {
    await this.web.stop()
    return this.#dsh.sessions().filter(({ header }) => header.id !== FENCE)
  }
}

/** The id of the delivery that made a session. */
export function deliveryOf({ events }: SessionLog): string | undefined {
  return ofType(events, 'user/message').find(({ data }) => data.source?.kind === 'webhook')?.data.source.deliveryId
}
