import type { Tasks } from '../conversation/tasks.ts'
import type { ModelRequest } from '../request.ts'
import { compile, type CompiledScript, type Path, type Queue } from './compile.ts'
import { describeMiss, describeReply, type Scrub } from './describe.ts'
import type { Reply, ScriptInput } from './types.ts'

/** How many requests of one conversation each queue has answered. Never changed in place: forks share it. */
export type Counts = readonly number[]

export interface Pick {
  name: string
  reply: Reply
  counts: Counts
}

export interface UnusedStep {
  step: string
  path: Path
}

/** One script in use: picks steps, and knows which ones no conversation has reached. */
export class LoadedScript {
  readonly side: CompiledScript['side']
  /** A bare function is asked about every request, repeated or not. */
  readonly replays: boolean
  readonly #queues: Queue[]
  readonly #furthest: number[] = []

  constructor(input: ScriptInput) {
    const { queues, side } = compile(input)
    this.#queues = queues
    this.side = side
    this.replays = typeof input !== 'function'
  }

  /** The next step of the first queue that matches and has one left. */
  pick(request: ModelRequest, { candidates, earlier }: Tasks, counts: Counts): Pick | undefined {
    const isOpen = (queue: Queue, index: number, task: string): boolean =>
      (counts[index] ?? 0) < queue.limit && queue.conditions.every((condition) => condition.holds(request, task))
    const ruleFor = (task: string): number =>
      this.#queues.findIndex(
        (queue, index) => queue.conditions.some(({ isOnUser }) => isOnUser) && isOpen(queue, index, task),
      )
    const awaited = candidates.length > 1 || earlier ? candidates.find((task) => ruleFor(task) >= 0) : undefined
    let chosen = this.#queues.findIndex((queue, index) => isOpen(queue, index, awaited ?? request.user))
    if (earlier && awaited === undefined) {
      // Timing decides whether a notice joins a turn or opens one, so the rule of that turn goes on either way.
      const rule = ruleFor(earlier)
      if (chosen < 0 || (counts[rule] ?? 0) < (this.#queues[rule]?.steps.length ?? 0)) chosen = rule
    }

    const count = counts[chosen] ?? 0
    const steps = this.#queues[chosen]?.steps
    const step = steps?.[count] ?? steps?.at(-1)
    if (!step) return undefined
    this.#furthest[chosen] = Math.max(this.#furthest[chosen] ?? 0, count + 1)
    const after = [...counts]
    after[chosen] = count + 1
    return { name: step.name, reply: step.reply, counts: after }
  }

  describeMiss(request: ModelRequest, counts: Counts, scrub: Scrub): string {
    return describeMiss(request, this.#queues, counts, scrub)
  }

  unused(scrub: Scrub): UnusedStep[] {
    if (!this.replays) return []
    const unused = this.#queues.flatMap(({ steps }, index) => steps.slice(this.#furthest[index] ?? 0))
    return unused.map(({ name, path, reply }) => ({ step: `${name}: ${describeReply(reply, scrub)}`, path }))
  }
}
