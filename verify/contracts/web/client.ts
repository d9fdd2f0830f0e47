// What a page sends to `dsh web`, in the spelling that the running server has.
import { randomUUID } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { type Line, type SessionEvent, until } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { ofType } from '../../support/core/events.ts'
import { Site } from '../../support/trials/web.ts'

export interface Summary {
  sessionId: string
  running: boolean
  blank: boolean
  cwd?: string
  parentSessionId?: string
  origin?: string
}

export interface Page {
  events: SessionEvent[]
  hasMore: boolean
}

export interface Projections {
  asOfSeq: number
  values: Record<string, unknown>
}

interface Fault {
  code: string
  message: string
  details: Record<string, unknown>
}

/** A method and its fields. */
type Spelling = [method: string, fields?: object]

const WHOLE_HISTORY = 10_000

export class Refusal extends Error {
  readonly fault: Fault

  constructor(method: string, fault: Fault) {
    super(`${method} was refused with ${fault.code}: ${fault.message}`)
    this.fault = fault
  }
}

/** `ok`, or the code of the refusal, with its reason where that is a code too. */
export async function codeOf(call: Promise<unknown>): Promise<string> {
  try {
    await call
    return 'ok'
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const { code, details } = error.fault
    return /^[A-Z_]+$/.test(String(details.reason)) ? `${code} ${details.reason}` : code
  }
}

/** A code as this line spells it. Mostly 0.1 has a dash for 0.2's slash. */
export function spelt(line: Line, code: string, older = code.replace('gateway/', '').replace('/', '-')): string {
  return line.pick({ '0.2': code, '0.1': older })
}

export class Client extends Site {
  /** The requests that `script` has answered. */
  readonly requests: ModelRequest[] = []

  /** A folder that no other trial uses. */
  get folder(): string {
    const path = this.dsh.workspace.at(this.sessionId)
    mkdirSync(path, { recursive: true })
    return path
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [name, content] of Object.entries(files)) this.dsh.workspace.write(`${this.folder}/${name}`, content)
  }

  post(route: string, body: object): Promise<Response> {
    const headers = { 'content-type': 'application/json' }
    return this.web.fetch(`/api/${route}`, { method: 'POST', headers, body: JSON.stringify(body) })
  }

  send(method: string, fields: object = {}): Promise<Response> {
    const payload = method.includes('/') ? { args: fields } : fields
    return this.post(method, { type: 'client-request', rpcId: randomUUID(), method, payload })
  }

  /** Makes the first of these calls that the server has, and throws its refusal. */
  async ask<Value>(...spellings: Spelling[]): Promise<Value> {
    for (const [method, fields] of spellings) {
      const response = await this.send(method, fields)
      const text = await response.text()
      if (response.status === 404) continue
      const { result } = JSON.parse(text)
      if (result.ok) return result.value
      throw new Refusal(method, result.error)
    }
    throw new Refusal(String(spellings[0]?.[0]), { code: 'no-such-method', message: 'status 404', details: {} })
  }

  /** Calls a method that takes one request. */
  request<Value>(method: string, request: object): Promise<Value> {
    return this.ask([method, { request }], [method.replace('/', '.'), request])
  }

  /** Calls a method of this trial's session, unless the fields name another. */
  session<Value>(method: string, fields: object = {}): Promise<Value> {
    return this.request(`session/${method}`, { sessionId: this.sessionId, ...fields })
  }

  /** The client of another session. */
  on(sessionId: string): Client {
    return Object.assign(new Client(this.dsh, this.web, this.line, ''), { sessionId, requests: this.requests })
  }

  neighbour(name: string): Client {
    return this.on(`${this.sessionId}-${name}`)
  }

  async open(fields: object = { cwd: this.folder }): Promise<Client> {
    return this.on((await this.session<Summary>('create', fields)).sessionId)
  }

  async fork(fields?: object): Promise<Client> {
    return this.on((await this.session<Summary>('fork', fields)).sessionId)
  }

  /** The model gives these replies, and then `Noted.` to everything. */
  script(...replies: Reply[]): void {
    this.dsh.model.script((request) => {
      this.requests.push(request)
      return replies.shift() ?? 'Noted.'
    })
  }

  prompt(text: string, fields: object = {}): Promise<unknown> {
    const content = [{ type: 'text', text }]
    return this.session('prompt', { requestId: randomUUID(), mode: 'queue', content, ...fields })
  }

  async say(...texts: string[]): Promise<SessionEvent[]> {
    let events: SessionEvent[] = []
    for (const text of texts) {
      await this.prompt(text)
      events = await this.idle()
    }
    return events
  }

  /** Waits until nothing runs in the session, and gives its events. A prompt is answered only once it runs. */
  async idle(): Promise<SessionEvent[]> {
    await until('the session to be idle', async () => !(await this.summary())?.running)
    return this.events()
  }

  async list(): Promise<Summary[]> {
    return (await this.ask<{ items: Summary[] }>(['session/list', { _request: {} }], ['session.list'])).items
  }

  async summary(): Promise<Summary | undefined> {
    return (await this.list()).find(({ sessionId }) => sessionId === this.sessionId)
  }

  async projections(): Promise<Projections> {
    const { sessionId } = this
    const answer = await this.ask<Projections & { projections?: Projections }>(
      ['session.history', { sessionId, maxMessages: 1 }],
      ['session/projections', { request: { sessionId } }],
    )
    return answer.projections ?? answer
  }

  async page(window: object): Promise<Page> {
    const { sessionId } = this
    type Entries = { event: SessionEvent }[]
    const request = { address: { kind: 'session', sessionId }, throughSeq: (await this.projections()).asOfSeq }
    const { events, records, hasMore } = await this.ask<{ events?: Entries; records?: Entries; hasMore: boolean }>(
      ['session.history', { sessionId, ...window }],
      ['session/page', { request: { ...request, ...window } }],
    )
    return { events: (events ?? records ?? []).map(({ event }) => event), hasMore }
  }

  async events(): Promise<SessionEvent[]> {
    return (await this.page({ maxMessages: WHOLE_HISTORY })).events
  }
}

/** The `Word …` texts that the user's messages hold. */
export function wordsIn(events: SessionEvent[]): string[] {
  return JSON.stringify(ofType(events, 'user/message').map(({ data }) => data.content)).match(/(?<=Word )\w+/g) ?? []
}

/** The `Word …` texts that each request holds, joined by spaces. */
export function wordsSent({ requests }: Client): string[] {
  return requests.map(({ messages }) => messages.flatMap(({ text }) => text.match(/(?<=Word )\w+/g) ?? []).join(' '))
}

export function endingsIn(events: SessionEvent[]): string[] {
  return ofType(events, 'turn/end').map(({ data }) => data.reason.kind)
}
