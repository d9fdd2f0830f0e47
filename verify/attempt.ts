import { openDsh } from '../kit/harness/dsh.ts'
import { adapterFor } from '../kit/harness/home/kit-layer.ts'
import type { Lab } from '../kit/harness/home/lab.ts'
import type { DshOptions } from '../kit/harness/home/options.ts'
import { defaultTimeoutMs, within } from '../kit/process/deadline.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { messageOf } from '../files/errors.ts'
import type { Check, TimelineEntry } from '../kit/report/results.ts'
import { timelineOf } from '../kit/report/timeline.ts'
import { collectChecks } from '../kit/testing/checks.ts'
import type { Contract, Control, Scene, Setup } from './contract.ts'
import { lineOf } from '../kit/harness/lines/index.ts'

/** What a playing leaves for the report, whether or not it got to its end. */
interface Trace {
  error?: string
  standIn: boolean
  adapter?: string
  timeline: TimelineEntry[]
  /** Under `--keep`: how to rerun it by hand. */
  kept?: string
}

export type Attempt = Trace & { checks: Check[] }
type Playing = Trace & { seen?: unknown }

/** The scenes played so far in one round. */
export type Playings = Map<unknown, Promise<Playing>>

/** A scene waits several times, each wait under its own deadline. This one is for code that waits with none. */
const WAITS_PER_SCENE = 5

/** Runs a contract once, as written or under its control. `peers` are the contracts that judge the same scene. */
export async function attempt(
  runtime: Runtime,
  contract: Contract,
  options: { playings: Playings; peers: Contract[] } | 'control',
): Promise<Attempt> {
  const control = options === 'control' ? contract.control : undefined
  const { check, checks } = collectChecks()
  if ('run' in contract) {
    const scene: Scene<object, void> = { ...contract, play: (stage) => contract.run({ ...stage, check }) }
    const playing = await play(runtime, scene, control, () => checks.every(({ ok }) => ok))
    return { ...playing, checks }
  }

  const judge = (judged: Contract, seen: unknown): Pick<Attempt, 'checks' | 'error'> => {
    const collected = collectChecks()
    try {
      if ('judge' in judged) judged.judge({ seen, check: collected.check, line: lineOf(runtime) })
      return { checks: collected.checks }
    } catch (error) {
      return { checks: collected.checks, error: messageOf(error) }
    }
  }
  const { playings, peers } = options === 'control' ? { playings: new Map() as Playings, peers: [] } : options
  const allHold = (seen: unknown): boolean => peers.every((peer) => passed(judge(peer, seen)))
  const pending = playings.get(contract.scene) ?? play(runtime, contract.scene, control, allHold)
  playings.set(contract.scene, pending)
  const playing = await pending
  return playing.error === undefined ? { ...playing, ...judge(contract, playing.seen) } : { ...playing, checks }
}

export function passed({ checks, error }: Pick<Attempt, 'checks' | 'error'>): boolean {
  return error === undefined && checks.length > 0 && checks.every(({ ok }) => ok)
}

async function play(
  runtime: Runtime,
  scene: Scene<object, unknown>,
  control: Control<object> | undefined,
  holds: (seen: unknown) => boolean,
): Promise<Playing> {
  const line = lineOf(runtime)
  const optionsOf = (setup: Setup = {}): DshOptions => (typeof setup === 'function' ? setup(line) : setup)
  let dsh
  try {
    dsh = await openDsh({ wire: 'messages', ...optionsOf(scene.setup), ...optionsOf(control?.setup) })
    const stage = { dsh, line, given: { ...scene.given, ...control?.given } }
    const seen = await within(defaultTimeoutMs() * WAITS_PER_SCENE, 'the contract to finish', scene.play(stage))
    return { seen, ...traceOf(dsh.lab), kept: control || holds(seen) ? undefined : dsh.keep() }
  } catch (error) {
    const trace = dsh ? traceOf(dsh.lab) : { standIn: false, timeline: [] }
    return { ...trace, error: messageOf(error), kept: control ? undefined : dsh?.keep() }
  } finally {
    await dsh?.close()
  }
}

function traceOf(lab: Lab): Trace {
  const { runtime, plans, lastRun } = lab
  return {
    standIn: lab.wasReported('stand-in'),
    adapter: [...new Set(plans.map(({ launch }) => adapterFor(runtime, launch).package))].join(', ') || undefined,
    timeline: timelineOf(lastRun?.events ?? []),
  }
}
