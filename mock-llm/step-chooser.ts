import { type Position, Tracker } from './conversation/tracker.ts'
import { type ConcreteReply, isFault } from './faults/behaviours.ts'
import type { ConcreteBehaviour } from './faults/names.ts'
import type { ModelRequest } from './request.ts'
import { checkReply } from './script/check.ts'
import type { Scrub } from './script/describe.ts'
import { type Counts, LoadedScript, type UnusedStep } from './script/loaded-script.ts'
import type { Reply, ScriptInput } from './script/types.ts'

/** What one turn request left behind. */
interface Progress {
  /** Progress under an earlier script counts for nothing. */
  scriptNumber: number
  counts: Counts
  step: string
  reply?: ConcreteReply | Promise<ConcreteReply>
  faulted: boolean
}

/** A reply function is called only by `produce`, so that the request can be entered in the journal first. */
export type Choice = { produce: () => ConcreteReply | Promise<ConcreteReply> } | { miss: string }

export interface Caller {
  apiKey: string
  firstCallId: string
  scrub: Scrub
}

/** Decides which step answers a request, and notes the conversation, the task and the step on it. */
export class StepChooser {
  readonly #tracker = new Tracker<Progress>()
  readonly #draw: () => ConcreteBehaviour
  #script = new LoadedScript([])
  #scriptNumber = 0
  /** Set when the script is one queue for all conversations. */
  #sharedCounts: Counts | undefined

  constructor(draw: () => ConcreteBehaviour) {
    this.#draw = draw
  }

  load(script: ScriptInput, order: 'per conversation' | 'by arrival'): void {
    this.#script = new LoadedScript(script)
    this.#sharedCounts = order === 'by arrival' ? [] : undefined
    this.#scriptNumber++
  }

  unused(scrub: Scrub): UnusedStep[] {
    return this.#script.unused(scrub)
  }

  choose(request: ModelRequest, caller: Caller): Choice {
    if (request.kind === 'title') {
      request.conversation = request.session
      request.step = 'side.title'
      return { produce: () => this.#resolve(this.#script.side.title ?? 'Mock title', request) }
    }
    const position = this.#tracker.locate(request, caller.apiKey)
    request.conversation = position.conversation
    request.user = position.tasks.user
    return request.kind === 'turn' ? this.#turn(request, position, caller) : this.#compaction(request, position)
  }

  #compaction(request: ModelRequest, position: Position<Progress>): Choice {
    request.step = `side.${request.kind}`
    // The number makes the summary unique, so that the checkpoint leads back to this conversation.
    const scripted = this.#script.side.compaction ?? `Mock summary ${request.number}.`
    const produce = async (): Promise<ConcreteReply> => {
      const reply = await this.#resolve(scripted, request)
      if (reply.text) position.recordSummary(reply.text)
      return reply
    }
    return { produce }
  }

  #turn(request: ModelRequest, position: Position<Progress>, { firstCallId, scrub }: Caller): Choice {
    const current = (progress?: Progress): Progress | undefined =>
      progress?.scriptNumber === this.#scriptNumber ? progress : undefined
    const repeated = current(position.repeated)
    const isReplay = repeated !== undefined && !repeated.faulted && !this.#sharedCounts
    if (isReplay && repeated.reply && this.#script.replays) {
      const { reply } = repeated
      request.step = repeated.step
      position.record(repeated, firstCallId, true)
      return { produce: () => reply }
    }

    const counts = this.#sharedCounts ?? current(position.previous)?.counts ?? []
    const pick = this.#script.pick(request, position.tasks, counts)
    const progress: Progress = {
      scriptNumber: this.#scriptNumber,
      // A bare function is asked again, but the conversation has not grown.
      counts: isReplay ? counts : (pick?.counts ?? counts),
      step: pick?.name ?? '',
      reply: undefined,
      faulted: !pick,
    }
    position.record(progress, firstCallId, isReplay)
    if (!pick) return { miss: this.#script.describeMiss(request, counts, scrub) }
    if (this.#sharedCounts) this.#sharedCounts = pick.counts
    request.step = pick.name
    return { produce: () => this.#produce(pick.reply, request, progress) }
  }

  #produce(scripted: Reply, request: ModelRequest, progress: Progress): ConcreteReply | Promise<ConcreteReply> {
    const note = (reply: ConcreteReply): ConcreteReply => {
      progress.faulted = isFault(reply)
      return reply
    }
    const reply = this.#resolve(scripted, request)
    progress.reply = reply instanceof Promise ? reply.then(note) : note(reply)
    return progress.reply
  }

  #resolve(reply: Reply, request: ModelRequest): ConcreteReply | Promise<ConcreteReply> {
    if (typeof reply === 'string') return { text: reply }
    if (typeof reply !== 'function') {
      return reply.fault === 'random' ? { ...reply, fault: this.#draw() } : (reply as ConcreteReply)
    }
    const call = async (): Promise<ConcreteReply> => {
      const result = await reply(request)
      checkReply(result, 'its result')
      return this.#resolve(result, request)
    }
    return call()
  }
}
