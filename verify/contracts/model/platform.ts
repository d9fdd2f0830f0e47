// DSH's own account service, against a server on loopback that stands for DeepSeek's platform.
import { chmodSync } from 'node:fs'
import { until } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import type { Answer, Answering, Loopback, Received } from '../../support/trials/loopback.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { ownCredentials } from './probes.ts'

export const ACCOUNT = 'dsh-deepseek-account-platform'
export const CLIENT = { version: '1.2.3', locale: 'en-GB', timezoneOffsetSeconds: 3600 }
export const ANN = { id: 'ann', email: 'ann@example.test', id_profile: { name: 'Ann', picture: 'ann.png' } }
export const GRANT = 'deepseek-account-platform/default'
const PATIENCE_MS = 20_000
const BUSY = ['initializing', 'exchanging', 'committing']

export const success = (biz_data: unknown): Answer => ({ body: { code: 0, data: { biz_code: 0, biz_data } } })
const nameOf = ({ path }: Received): string => path.split('/').at(-1) ?? ''

export class Platform {
  readonly desk: PluginDesk
  /** By the last part of the path. */
  readonly answers: Record<string, Answering> = {
    auth_init: () => this.initialized(),
    auth_exchange: () => this.exchanged(),
    auth_cancel: () => success({}),
    logout: () => success({}),
    current: () => success(ANN),
    models: () => ({ status: 500 }),
  }
  server!: Loopback
  site = ''

  private constructor(desk: PluginDesk) {
    this.desk = desk
  }

  /** With a token, its owner is signed in already. */
  static async start(desk: PluginDesk, token?: string, config: object = {}): Promise<Platform> {
    const platform = new Platform(desk)
    platform.server = await desk.serve((request) => platform.answers[nameOf(request)]?.(request))
    await desk.plugin(
      [],
      `for (const event of ['session-expired', 'signed-out', 'model-sign-in-required'])
        ctx.on('deepseek-account/' + event, () => note('${desk.name}', event))`,
    )
    await desk.mount('dsh-host-webserver', { host: '127.0.0.1', port: 0 })
    platform.site = `http://127.0.0.1:${await desk.ask('webServer.port')}`
    await platform.restart(token ? platform.grant(token) : undefined, config)
    return platform
  }

  get origin(): string {
    return this.server.url
  }

  get events(): string[] {
    return notesOf(this.desk.dsh)(this.desk.name)
  }

  /** The tokens in the file of credentials. */
  get stored(): string[] {
    return this.desk.read('keys.yaml')?.match(/\w+-token/g) ?? []
  }

  grant(token: string, issuer = this.origin): object {
    return { kind: 'grant', payload: { version: 1, token, issuer } }
  }

  initialized(more: object = {}): Answer {
    return success({ authorize_url: `${this.origin}/dsh/authorize?a=1`, authorize_id: 'one', expires_in: 300, ...more })
  }

  exchanged(more: object = {}): Answer {
    return success({ token: 'new-token', authorized_url: `${this.origin}/dsh/authorized`, ...more })
  }

  /** Starts the services anew, on a file that holds this record. */
  async restart(record?: object, config: object = {}): Promise<void> {
    const { desk } = this
    for (const name of [ACCOUNT, 'dsh-authorization']) await desk.order('unmount', `@deepseek-ai/${name}`)
    desk.write({ 'keys.yaml': JSON.stringify({ version: 1, records: { [GRANT]: record } }) })
    chmodSync(desk.at('keys.yaml'), 0o600)
    await ownCredentials(desk)
    await desk.mount('dsh-authorization')
    const local = { platformOrigin: this.origin, inferenceOrigin: this.origin, allowLoopbackHttp: true }
    await desk.mount(ACCOUNT, { ...local, desktopPlatform: null, ...config })
  }

  ask(method: string, ...args: unknown[]): Promise<Data> {
    return this.desk.ask(`deepseekAccount.${method}`, ...args)
  }

  sent(name: string): Received[] {
    return this.server.seen.filter((request) => nameOf(request) === name)
  }

  bodies(name: string): Data[] {
    return this.sent(name).map(({ body }) => JSON.parse(String(body)))
  }

  /** Waits for requests that DSH makes in the background. */
  async receives(name: string, count = 1): Promise<void> {
    await until(name, () => this.sent(name).length >= count, PATIENCE_MS).catch(() => {})
  }

  /** The attempt, once it has left these phases. */
  async attempt(passing = BUSY): Promise<Data> {
    let attempt: Data = {}
    const hasLeft = async (): Promise<boolean> =>
      !passing.includes((attempt = (await this.ask('getState')).attempt ?? {}).phase)
    await until('the sign-in', hasLeft, PATIENCE_MS).catch(() => {})
    return attempt
  }

  async begin(client: object = CLIENT, from = 'web'): Promise<Data> {
    await this.ask('startSignIn', client, this.site, from)
    return this.attempt()
  }

  /** The browser comes back. In the query, `STATE` stands for the state of the last attempt. */
  comeBack(query = 'code=granted&state=STATE', method = 'GET'): Promise<Response> {
    const url = `${this.site}/oauth/callback?${query.replaceAll('STATE', this.bodies('auth_init').at(-1)?.state)}`
    return fetch(url, { method, redirect: 'manual', signal: AbortSignal.timeout(PATIENCE_MS) })
  }
}
