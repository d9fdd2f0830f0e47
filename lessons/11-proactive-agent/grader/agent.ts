// Runs the learner's agent as GitHub and its operator would meet it: over HTTP.
import { pathToFileURL } from 'node:url'
import { type Dsh, type Grader, say, until } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { type Delivery, newDelivery, send, signed } from './delivery.ts'
import { GitHub } from './github.ts'

/** One wait spans several boots, beside the other parts' boots. */
export const patienceMs = ({ timeoutMs }: Grader): number => Math.max(45_000, timeoutMs)

const UNDER_WAY = new Set(['queued', 'running', 'answered', 'posting'])

export interface Listed {
  id: string
  delivery: string
  state: string
  attempts: number
}

type Process = Awaited<ReturnType<Grader['start']>>

export class Agent {
  readonly secret: string
  readonly github: GitHub
  /** New on each run. `member` may read; only `owner` may write, or ask for the command that needs approval. */
  readonly names: Record<'repository' | 'owner' | 'member' | 'read' | 'write' | 'gated', string>
  /** May answer in place of the model, which otherwise says the delivery's answer. */
  interfere: (delivery: Delivery, request: ModelRequest) => Reply | undefined = () => undefined
  webhookUrl = ''
  readonly #grader: Grader
  readonly #adminToken: string
  readonly #deliveries: Delivery[] = []
  #env: Record<string, string> = {}
  #ticketsUrl = ''
  #dsh!: Dsh
  #process!: Process

  private constructor(grader: Grader) {
    const { token } = grader.random
    this.#grader = grader
    this.#adminToken = token()
    this.secret = token()
    this.github = new GitHub(`github-${this.secret}`)
    const [owner, member, read, write, gated] = [token(), token(), token(), token(), token()]
    this.names = { repository: `${token()}/${token()}`, owner, member, read, write, gated }
  }

  static async with(grader: Grader, work: (agent: Agent) => Promise<void>): Promise<void> {
    const agent = new Agent(grader)
    try {
      await agent.#prepare()
      await agent.start()
      await work(agent)
    } finally {
      agent.github.close()
    }
  }

  /** The folder that holds the agent's data, and the grader's files beside it. */
  get files(): Dsh['workspace'] {
    return this.#dsh.workspace
  }

  /** The end of the agent's stderr, to add to a message. */
  get log(): string {
    const lines = this.#process.stderr.split('\n').filter((line) => line && !/^\s+at /.test(line))
    return lines.length > 0 ? `\nThe agent's log:\n${lines.slice(-10).join('\n')}` : ''
  }

  /** By default, a member asks for the command that only reads. */
  delivery(fields: Partial<Delivery> = {}): Delivery {
    const { repository, member, read } = this.names
    const delivery = newDelivery(this.#grader, { repository, user: member, command: read, ...fields })
    this.#deliveries.push(delivery)
    return delivery
  }

  deliver(delivery: Delivery, request = signed(delivery, this.secret)): Promise<number> {
    return send(this.webhookUrl, request, patienceMs(this.#grader)).catch(() => {
      throw new Error(`The webhook did not answer a delivery.${this.log}`)
    })
  }

  /** The sessions that the model has seen begin for a delivery. */
  runsOf({ request }: Delivery): number {
    const isFirst = ({ messages }: ModelRequest): boolean => messages.every(({ role }) => role === 'user')
    return this.#dsh.model.requests.filter((one) => one.user.includes(request) && isFirst(one)).length
  }

  async tickets(query = '?state=all'): Promise<Listed[]> {
    return (await this.manage(query)).json() as Promise<Listed[]>
  }

  async ticketsOf({ id }: Delivery): Promise<Listed[]> {
    return (await this.tickets()).filter(({ delivery }) => delivery === id)
  }

  /** A GET of /tickets and `path`, or with a body a POST. */
  manage(path: string, body?: object, token = this.#adminToken): Promise<Response> {
    const init = {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(patienceMs(this.#grader)),
    }
    return fetch(this.#ticketsUrl + path, {
      ...init,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    }).catch(() => {
      throw new Error(`The management API did not answer.${this.log}`)
    })
  }

  async until(what: string, look: () => unknown): Promise<void> {
    const isOver = async (): Promise<unknown> => !this.#process.running || (await look())
    await until(what, isOver, patienceMs(this.#grader)).catch((error: Error) => {
      throw error.name === 'TimeoutError' ? new Error(`The grader ${error.message}.${this.log}`) : error
    })
    if (!this.#process.running) throw new Error(`The agent ended while the grader waited for ${what}.${this.log}`)
  }

  /** Afterwards, whatever has not run will not. */
  settled(): Promise<void> {
    return this.until('the tickets to finish', async () =>
      (await this.tickets()).every(({ state }) => !UNDER_WAY.has(state)),
    )
  }

  /** SIGKILL if it still runs, then a new process on the same data. */
  async restart(meanwhile?: () => void): Promise<void> {
    await this.#process.kill()
    meanwhile?.()
    await this.start()
  }

  async start(): Promise<void> {
    this.#process = await this.#grader.start(this.#dsh, 'main.ts', {
      env: this.#env,
      timeoutMs: patienceMs(this.#grader),
    })
    const ready = /^Webhook: (http:\/\/127\.0\.0\.1:\S+)\nManagement: (http:\/\/127\.0\.0\.1:\S+)\n/m
    const [, webhookUrl = '', ticketsUrl = ''] = await this.#process.prints(ready)
    this.webhookUrl = webhookUrl
    this.#ticketsUrl = ticketsUrl
  }

  async #prepare(): Promise<void> {
    this.#dsh = await this.#grader.open({
      model: (request) => {
        const delivery = this.#deliveries.find((one) => request.user.includes(one.request))
        return (
          (delivery && this.interfere(delivery, request)) ?? say(delivery?.answer ?? 'The prompt lacks the request.')
        )
      },
    })
    const { repository, owner, member, read, write, gated } = this.names
    const commands = {
      [read]: { users: [owner, member], preset: 'read-only', needsApproval: false },
      [write]: { users: [owner], preset: 'workspace-write', needsApproval: false },
      [gated]: { users: [owner], preset: 'read-only', needsApproval: true },
    }
    this.#env = {
      NODE_OPTIONS: `--import=${pathToFileURL(this.#grader.probe('die-after-answer')).href}`,
      PORT: '0',
      MODEL_URL: this.#dsh.model.url,
      MODEL_KEY: 'keyless',
      ADMIN_PORT: '0',
      ADMIN_TOKEN: this.#adminToken,
      WEBHOOK_SECRET: this.secret,
      GITHUB_REST_URL: await this.github.listen(),
      GITHUB_BOT_TOKEN: `github-${this.secret}`,
      POLICY_FILE: this.files.write('policy.json', JSON.stringify({ repositories: [repository], commands })),
      DATA_DIR: this.files.at('data'),
    }
  }
}
