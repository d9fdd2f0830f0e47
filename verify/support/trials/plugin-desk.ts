// Trials that mount DSH's plugins with configs of their own, and call its services. Each leaves the process as it was.
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { deserialize, serialize } from 'node:v8'
import type { Context, Line, Run, SessionEvent, WarmDriver } from 'dsh-kit'
import type { ModelRequest, ScriptInput } from 'dsh-kit/mock-llm'
import { codeOf } from '../core/outcomes.ts'
import type { OrderName } from '../core/plugins/orders.ts'
import { disable, IMPORT_NOTE, insert, markersRow, supportRow } from '../core/rows.ts'
import { answerOf, Desk } from './desk.ts'
import { type Answering, type Loopback, startLoopback } from './loopback.ts'
import { type DefineTrial, inTurn, trialsOn } from './trials.ts'

/** A value in one of DSH's own shapes. */
export type Data = SessionEvent['data']

export interface Generated {
  /** The error's code, or else why the reply ended. */
  outcome: string
  failure?: Data
  usage?: Data
  chunks: Data[]
  request?: ModelRequest
}

export const ADAPTER = 'llm-deepseek'
export const QUICK_RETRIES = { retryPolicy: { mode: 'normal', backoff: { initialDelayMs: 1 } } }

export class PluginDesk extends Desk {
  readonly line: Line
  readonly #servers: Loopback[] = []
  #plugins = 0

  constructor({ dsh, line }: Pick<Context<object>, 'dsh' | 'line'>, warm: WarmDriver, name: string) {
    super(dsh, warm, name)
    this.line = line
  }

  /** The provider and model of each session. */
  get route(): { provider: string; model: string } {
    return this.line.adapters[this.line.stockWire].selection
  }

  /** Stands for the open session in the arguments of `ask`. */
  get session(): object {
    return { $session: this.sessionId }
  }

  /** A desk with another session and folder. */
  another(name: string): PluginDesk {
    return new PluginDesk(this, this.warm, `${this.name}-${name}`)
  }

  async order(name: OrderName, ...args: unknown[]): Promise<Data> {
    const file = this.dsh.home.write('order', serialize([name, ...args]))
    answerOf('/order', await this.warm.command('/order', { sessionId: 'orders' }))
    const { value, error } = deserialize(readFileSync(file))
    if (error) throw Object.assign(new Error(error.message), error)
    return value
  }

  /** Mounts a stock row by its id, or a package such as `dsh-persona`, in place of its earlier mount. */
  async mount(name: string, config: object = {}): Promise<void> {
    await this.order('mount', name.replace(/^dsh-/, '@deepseek-ai/dsh-'), config)
  }

  /** For a package that only some releases have. */
  async mountIfShipped(name: string): Promise<void> {
    await this.mount(name).catch((error) => (error.code === 'ERR_MODULE_NOT_FOUND' ? undefined : Promise.reject(error)))
  }

  /** For each config, whether the plugin loads with it. */
  async accepts(name: string, configs: object[]): Promise<boolean[]> {
    return inTurn(configs, async (config) => (await codeOf(this.mount(name, config))) === 'ok')
  }

  adapter(config: object = {}): Promise<void> {
    return this.mount(ADAPTER, { ...QUICK_RETRIES, ...config })
  }

  /** Mounts a plugin whose `apply(ctx)` has this body, and gives its name. It may call `note`. */
  async plugin(inject: string[], body: string, imports = ''): Promise<string> {
    const head = `${IMPORT_NOTE}\n${imports}\nexport const inject = ${JSON.stringify(inject)}`
    const path = `mounted/${this.name}-${++this.#plugins}.mjs`
    const { href } = pathToFileURL(this.dsh.home.write(path, `${head}\nexport async function apply(ctx) {\n${body}\n}`))
    await this.mount(href)
    return href
  }

  /** Calls `service.method`, or reads `service.property`. */
  ask(path: `${string}.${string}`, ...args: unknown[]): Promise<Data> {
    return this.order('ask', ...path.split('.'), args)
  }

  /** The same, through the context of the open session's agent. */
  askAsAgent(path: `${string}.${string}`, ...args: unknown[]): Promise<Data> {
    return this.order('ask', ...path.split('.'), args, this.sessionId)
  }

  /** Opens the session without a turn. */
  async open(): Promise<void> {
    await this.command('/no-such-command')
  }

  run(task: string, script: ScriptInput = ['Done.']): Promise<Run> {
    this.dsh.model.script(script)
    return this.warm.run(task, { sessionId: this.sessionId, cwd: this.name })
  }

  /** A turn for a message that holds more than text. Gives its last request. */
  async send(content: object[], source: object = { kind: 'user' }): Promise<ModelRequest | undefined> {
    await this.open()
    return this.#lastRequest(() => this.order('send', this.sessionId, { content, source }))
  }

  /** One request through `ctx.llm.stream`, outside any session. */
  async generate(options: object = {}): Promise<Generated> {
    let chunks: Data[] = []
    const request = await this.#lastRequest(async () => {
      chunks = (await this.ask('llm.stream', { ...this.route, messages: [userMessage('Hi.')], ...options })) as Data[]
    })
    const { kind, failure } = chunks.at(-1)?.reason ?? {}
    const usage = chunks.find(({ type }) => type === 'usage')?.usage
    return { outcome: failure?.code ?? kind, failure, usage, chunks, request }
  }

  async serve(answering?: Answering): Promise<Loopback> {
    const server = await startLoopback(this.dsh.model.url, answering)
    this.#servers.push(server)
    return server
  }

  /** Points the stock adapter at a server that stands before the mock. */
  async gateway(config: object = {}, answering?: Answering): Promise<Loopback> {
    const server = await this.serve(answering)
    await this.adapter({ baseURL: server.url, ...config })
    return server
  }

  async reset(): Promise<void> {
    try {
      await this.order('reset')
    } finally {
      for (const server of this.#servers) server[Symbol.dispose]()
    }
  }

  async #lastRequest(work: () => Promise<unknown>): Promise<ModelRequest | undefined> {
    let last: ModelRequest | undefined
    this.dsh.model.script(() => 'Done.')
    await work().finally(this.dsh.model.onRequest((request) => void (last = request)))
    return last
  }
}

interface Boot {
  /** Stock rows that run throughout. */
  rows?: (line: Line) => string[]
  /** Stock rows that stay off until a trial mounts them. */
  shelved?: string[]
  env?: Record<string, string>
}

/** As `trialsOn`, for one boot of the profile `bare` with a tool `look`. */
export function pluginTrials({ rows, shelved = [], env }: Boot): DefineTrial<PluginDesk> {
  const define = trialsOn({
    setup: (line) => ({
      profile: 'bare',
      rows: ['commands', ...(rows?.(line) ?? []), ...shelved],
      patches: [disable(ADAPTER, ...shelved), insert(supportRow('orders'), markersRow('look'))],
      env,
    }),
    async start(context) {
      const warm = await context.dsh.warm()
      return (name) => new PluginDesk(context, warm, name)
    },
  })
  return (trial) =>
    define({
      ...trial,
      async act(desk, given) {
        try {
          await desk.adapter()
          return await trial.act(desk, given)
        } finally {
          await desk.reset()
        }
      },
    })
}

export function userMessage(...content: (string | object)[]): object {
  const blocks = content.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part))
  return { id: 'message', role: 'user', source: { kind: 'user' }, content: blocks }
}
