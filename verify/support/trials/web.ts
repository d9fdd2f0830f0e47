import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'
import type { Dsh, Line, WebDriver } from 'dsh-kit'
import { trialsOn } from './trials.ts'

interface Knock {
  path?: string
  method?: string
  headers?: Record<string, string>
  body?: string
}

const ANSWER_DEADLINE_MS = 60_000

/** A running `dsh web`, and a session id that no other trial uses. */
export class Site {
  readonly dsh: Dsh
  readonly web: WebDriver
  readonly line: Line
  readonly sessionId: string

  constructor(dsh: Dsh, web: WebDriver, line: Line, name: string) {
    this.dsh = dsh
    this.web = web
    this.line = line
    this.sessionId = `session-${name}`
  }

  /** The address that DSH printed. */
  get entrance(): URL {
    return new URL(/^dsh web: (http\S+)/m.exec(this.web.process.stdout)?.[1] ?? this.web.url)
  }

  /** Calls `group/method` in the spelling that this server has. `wrapper` is the argument that holds the fields, if any. */
  async call<Value>(method: string, fields: object = {}, wrapper?: string): Promise<Value> {
    try {
      return await this.web.api(method, { args: wrapper ? { [wrapper]: fields } : fields })
    } catch (error) {
      if (!String(error).includes('status 404')) throw error
      return this.web.api(method.replace('/', '.'), fields)
    }
  }

  /** A request to this server with exactly these headers: `fetch` would not send another `host`. */
  knock({
    path = '/',
    method = 'GET',
    headers,
    body,
  }: Knock): Promise<Pick<IncomingMessage, 'headers'> & { status?: number; body: string }> {
    return new Promise((resolve, reject) => {
      request(this.web.url, { path, method, headers, agent: false, signal: AbortSignal.timeout(ANSWER_DEADLINE_MS) })
        .on('response', (reply) =>
          resolve(text(reply).then((all) => ({ status: reply.statusCode, headers: reply.headers, body: all }))),
        )
        .on('upgrade', (reply, socket) => {
          socket.destroy()
          resolve({ status: reply.statusCode, headers: reply.headers, body: '' })
        })
        .on('error', reject)
        .end(body)
    })
  }

  /** The cookie that the printed address gives; empty if it gives none. */
  async signIn(): Promise<string> {
    const { headers } = await this.knock({ path: `/${this.entrance.search}` })
    return headers['set-cookie']?.[0]?.split(';')[0] ?? ''
  }
}

export const webTrial = trialsOn({
  needs: ['web'],
  async start({ dsh, line }) {
    const web = await dsh.web()
    return (name) => new Site(dsh, web, line, name)
  },
})
