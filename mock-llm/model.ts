import { randomBytes, randomInt } from 'node:crypto'
import { InputError, messageOf } from '../files/errors.ts'
import { classifyDsh, defusedFor } from './conversation/dsh.ts'
import { tasksIn } from './conversation/tasks.ts'
import { type Choice, StepChooser } from './step-chooser.ts'
import { type BehaviourDefaults, type ConcreteReply, planOf, UPSTREAM_DEFAULTS } from './faults/behaviours.ts'
import { behaviourDrawer } from './faults/random.ts'
import { Journal } from './journal.ts'
import type { MockModel, ModelOptions } from './options.ts'
import type { ModelRequest } from './request.ts'
import { checkWholeNumber } from './script/check.ts'
import type { Scrub } from './script/describe.ts'
import type { UnusedStep } from './script/loaded-script.ts'
import type { ScriptInput } from './script/types.ts'
import { SentReasoning } from './strict/reasoning.ts'
import { logLine } from './terminal.ts'
import { callId, type Delivery, deliveryOf, errorDelivery } from './wire/delivery.ts'
import type { ReadRequest } from './wire/read-request.ts'
import type { ApiError } from './wire/types.ts'

const KEPT_PROBLEMS = 1000

export interface Arrival extends ReadRequest {
  bytes: number
  apiKey: string
  scrub: Scrub
  /** Set when the request presented the wrong key. */
  denial: ApiError | undefined
}

export function refusalOf(complaint: string): string {
  return `dsh-kit mock: a provider would refuse this request. ${complaint}`
}

/** The scripted model itself: a request that could be read goes in, and a delivery comes out. */
export class Model implements MockModel {
  readonly problems: string[] = []
  readonly seed: number
  readonly journal: Journal
  readonly #options: ModelOptions
  readonly #defaults: BehaviourDefaults
  readonly #chooser: StepChooser
  readonly #reasoning = new SentReasoning()
  readonly #listeners = new Set<(request: ModelRequest) => void>()
  /** Keeps call ids unique in a session that is resumed against another mock. */
  readonly #tag = randomBytes(4).toString('hex')
  #count = 0

  constructor(options: ModelOptions) {
    if (options.script && options.sequence) throw new InputError('Give a script or a sequence, not both.')
    checkWholeNumber(options.seed, 0, 2 ** 32 - 1, 'seed')
    checkWholeNumber(options.journalLimit, 0, Number.MAX_SAFE_INTEGER, 'journalLimit')
    checkWholeNumber(options.defaults?.chunkSize, 1, Number.MAX_SAFE_INTEGER, 'defaults.chunkSize')
    this.#options = options
    this.#defaults = { ...UPSTREAM_DEFAULTS, ...options.defaults }
    this.seed = options.seed ?? randomInt(2 ** 32)
    this.#chooser = new StepChooser(behaviourDrawer(this.seed, options.randomWeights))
    if (options.sequence) this.#chooser.load(options.sequence, 'by arrival')
    else this.script(options.script ?? [])
    this.journal = new Journal(options.journalLimit, options.journalFile)
  }

  get requests(): readonly ModelRequest[] {
    return this.journal.requests
  }

  get dropped(): number {
    return this.journal.dropped
  }

  script(script: ScriptInput): void {
    this.#chooser.load(script, 'per conversation')
  }

  onRequest(listener: (request: ModelRequest) => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  unusedSteps(): string[] {
    return this.unused().map(({ step }) => step)
  }

  unused(): UnusedStep[] {
    return this.#chooser.unused(this.#options.redact ?? String)
  }

  assertDone(): void {
    const lines = [...this.problems, ...this.unusedSteps().map((step) => `unused step ${step}`)]
    if (lines.length > 0) throw new Error(`The model script did not play as written:\n${lines.join('\n')}`)
  }

  addProblem(message: string): void {
    if (this.problems.length < KEPT_PROBLEMS) this.problems.push(message)
  }

  /** Returns a promise only when a reply function has to be waited for. */
  answer(arrival: Arrival): Delivery | Promise<Delivery> {
    const { request, bytes, scrub } = arrival
    request.number = ++this.#count
    const id = `${this.#tag}_${request.number}`
    const choice = this.#choose(arrival, id)
    this.journal.enter(request, bytes, scrub)
    for (const listener of this.#listeners) listener(request)
    if ('error' in choice) return this.#finish(arrival, errorDelivery(request.wire, choice.error))
    if ('miss' in choice) return this.#refuse(arrival, choice.miss)

    const deliver = (reply: ConcreteReply): Delivery => {
      if (reply.fault) request.behaviour = reply.fault
      const context = { request, id, requestBytes: bytes, defaults: this.#defaults }
      const plan = planOf(reply, this.#defaults)
      this.#reasoning.note(callId(id, 0), request, plan.reply.reasoning)
      return this.#finish(arrival, deliveryOf(plan, context))
    }
    const reply = choice.produce()
    if (!(reply instanceof Promise)) return deliver(reply)
    return reply.then(deliver, (error: unknown) =>
      this.#refuse(arrival, `dsh-kit mock: ${request.step} failed: ${messageOf(error)}`),
    )
  }

  #choose({ request, complaint, denial, apiKey, scrub }: Arrival, id: string): Choice | { error: ApiError } {
    const { classify = classifyDsh, lenient } = this.#options
    request.user = tasksIn(request.messages).user
    request.kind = classify(request)
    if (denial) return { error: denial }
    const refused = lenient ? undefined : (complaint?.problem ?? this.#reasoning.complaint(request))
    if (refused && complaint?.rule) request.brokenRule = complaint.rule
    if (refused) return { miss: refusalOf(refused) }
    return this.#chooser.choose(request, { apiKey, scrub, firstCallId: callId(id, 0) })
  }

  /** 400 is the one status that no client retries. */
  #refuse(arrival: Arrival, reason: string): Delivery {
    const { request, scrub } = arrival
    const message = defusedFor(request, scrub(reason))
    this.addProblem(message)
    request.problem = message
    const error = { status: 400, code: 'invalid_request_error', message }
    return this.#finish(arrival, errorDelivery(request.wire, error, { 'x-should-retry': 'false' }))
  }

  #finish({ request, scrub }: Arrival, delivery: Delivery): Delivery {
    request.status = delivery.status
    this.journal.store(request, scrub)
    this.#options.log?.(logLine(request, scrub))
    return delivery
  }
}
