// Schedules are made by the model's tool calls, so the scenes of this area tell the model which calls to make.
import type { WarmDriver } from '../../../kit/harness/drivers/warm.ts'
import type { Dsh } from '../../../kit/testing/dsh.ts'
import type { DshOptions } from '../../../kit/testing/dsh.ts'
import type { Launch } from '../../../kit/harness/home/options.ts'
import type { Line } from '../../../kit/harness/lines/line.ts'
import { callTool, type ModelRequest, type Reply } from '../../../mock-llm/index.ts'
import { parseOr } from '../../../mock-llm/wire/json.ts'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { rejectionOf } from '../../support/automation/rejection.ts'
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
  list(): Promise<Answer[]>
  remove(id: string): Promise<Answer>
  call(tool: string, input: object): Promise<Answer>
  /** Signals DSH in the middle of the turn, and waits for its end. */
  stop(signal: NodeJS.Signals): Promise<unknown>
}

/** One DSH process whose model makes the calls that it is told to, and answers each reminder with "Noted.". */
export class Planner {
  readonly driver: WarmDriver
  readonly #line: Line
  #asked = Promise.withResolvers<ModelRequest>()
  #reply = Promise.withResolvers<Reply>()

  static async start(dsh: Dsh, line: Line, launch?: Launch): Promise<Planner> {
    // Before the boot, since a line that wakes sessions by itself may deliver during it.
    dsh.model.script(() => 'Noted.')
    const planner = new Planner(await dsh.warm(launch), line)
    dsh.model.script((request) => (isReminder(request.user) ? 'Noted.' : planner.#receive(request)))
    return planner
  }

  private constructor(driver: WarmDriver, line: Line) {
    this.driver = driver
    this.#line = line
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
    const call: Tools['call'] = async (tool, input) => {
      this.#reply.resolve(callTool(tool, input))
      return answerIn((await nextRequest()).results[0]?.text ?? '')
    }

    await nextRequest()
    const result = await work({
      call,
      create: (prompt, selector) =>
        call('schedule_create', { ...this.#line.automation.scheduleFields, prompt, ...selector }),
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

export function promptsOf(tasks: Answer[]): unknown[] {
  return tasks.map((task) => task.prompt ?? task)
}

function answerIn(text: string): Answer {
  return parseOr(text, { failure: text }) as Answer
}
