// Schedules are made by the model's tool calls, so the scenes of this area tell the model which calls to make.
import { callTool, type Dsh, type DshOptions, type Line, type WarmDriver, type WebDriver } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { type JsonObject, parseJson } from '../../support/automation/json-lines.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { isReminder } from './reminders.ts'

export const SOURCE = 'packages/schedule/schedule/README.md'

export const DAY_SECONDS = 86_400

export function withSchedules({ automation }: Line): DshOptions {
  return { profile: automation.scheduleProfile, patches: [automation.schedulePatch] }
}

/** A tool's JSON answer. Text that is no JSON, as of a failed call, comes as `{ failure }`. */
type Answer = JsonObject

/** The schedule tools of one open turn. */
export interface Tools {
  create(prompt: string, selector: object): Promise<Answer>
  /** One call for each entry, all in one step. The name is the prompt. */
  createEach(selectors: Record<string, object>): Promise<Record<string, Answer>>
  list(): Promise<Answer[]>
  remove(id: string): Promise<Answer>
  call(tool: string, input: object): Promise<Answer>
  /** Signals DSH in the middle of the turn, and waits for its end. */
  stop(signal: NodeJS.Signals): Promise<{ exit: number | null }>
}

/** One DSH process whose model makes the calls that it is told to, and answers each reminder with "Noted.". */
export class Planner {
  readonly driver: WarmDriver | WebDriver
  readonly #line: Line
  #asked = Promise.withResolvers<ModelRequest>()
  #reply = Promise.withResolvers<Reply>()

  /** Where schedules need the web app, it is driven as its page drives it, unless `isWarm` asks for the quicker way. */
  static async start(dsh: Dsh, line: Line, { isWarm = false } = {}): Promise<Planner> {
    // Before the boot, since a line that wakes sessions by itself may deliver during it.
    dsh.model.script(() => 'Noted.')
    const isWeb = !isWarm && line.automation.scheduleProfile === 'web'
    const planner = new Planner(await (isWeb ? dsh.web() : dsh.warm()), line)
    dsh.model.script((request) => (isReminder(request.user) ? 'Noted.' : planner.#receive(request)))
    return planner
  }

  private constructor(driver: Planner['driver'], line: Line) {
    this.driver = driver
    this.#line = line
  }

  /** Opens a stored session, and runs no turn in it. */
  open(sessionId: string): Promise<void> {
    return 'open' in this.driver ? this.driver.open(sessionId) : this.driver.resume(sessionId)
  }

  /** Calls the web app's RPC. What cannot be called gives `{ failure }`. */
  async api(method: string, request?: object): Promise<Answer> {
    if (!('api' in this.driver)) return { failure: 'schedules are not part of the web app' }
    return this.driver.api<Answer>(method, { args: { request } }).catch(({ message }: Error) => ({ failure: message }))
  }

  /** Runs one turn, which stays open while `work` uses the tools. */
  async turn<Result>(sessionId: string, work: (tools: Tools) => Promise<Result>): Promise<Result> {
    const { process } = this.driver
    const ended = rejectionOf(this.driver.run('Plan.', { sessionId }))
    const nextRequest = async (): Promise<ModelRequest> => {
      const next = await Promise.race([this.#asked.promise, ended])
      if (next === undefined || next instanceof Error) throw next ?? new Error('The turn ended before the model did.')
      this.#asked = Promise.withResolvers()
      return next
    }
    const step = async (reply: Reply): Promise<Answer[]> => {
      this.#reply.resolve(reply)
      return (await nextRequest()).results.map(({ text }) => parseJson(text) ?? { failure: text })
    }
    const call: Tools['call'] = async (tool, input) => (await step(callTool(tool, input)))[0] ?? {}
    const { scheduleFields } = this.#line.automation

    await nextRequest()
    const result = await work({
      call,
      create: (prompt, selector) => call('schedule_create', { ...scheduleFields, prompt, ...selector }),
      async createEach(selectors) {
        const entries = Object.entries(selectors)
        const inputs = entries.map(([prompt, selector]) => ({ ...scheduleFields, prompt, ...selector }))
        const answers = await step({ calls: inputs.map((input) => ({ tool: 'schedule_create', input })) })
        return Object.fromEntries(entries.map(([name], index) => [name, answers[index] ?? {}]))
      },
      list: async () => [await call('schedule_list', {})].flat(),
      remove: (id) => call('schedule_delete', { id }),
      stop: (signal) => process.stop(signal),
    })
    if (!process.running) return result
    this.#reply.resolve('Planned.')
    const failure = await ended
    if (failure) throw failure
    return result
  }

  #receive(request: ModelRequest): Promise<Reply> {
    this.#reply = Promise.withResolvers()
    this.#asked.resolve(request)
    return this.#reply.promise
  }
}

export function promptsOf(tasks: Answer): unknown {
  return Array.isArray(tasks) ? tasks.map((task) => task.prompt ?? task) : tasks
}
