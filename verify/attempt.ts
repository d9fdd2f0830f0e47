import { type Dsh, openDsh } from '../kit/testing/dsh.ts'
import { adapterFor } from '../kit/harness/home/kit-layer.ts'
import type { Instance } from '../kit/harness/instance.ts'
import type { DshOptions } from '../kit/testing/dsh.ts'
import { defaultTimeoutMs, within } from '../kit/process/deadline.ts'
import type { Line } from '../kit/harness/lines/line.ts'
import { messageOf } from '../files/errors.ts'
import type { Borrowed, Check, TimelineEntry } from '../kit/report/results.ts'
import { timelineOf } from '../kit/report/timeline.ts'
import { collectChecks } from '../kit/testing/checks.ts'
import type { Contract, Control, Scene, Setup } from './contract.ts'
import { rowsToBlame } from '../kit/harness/survey/stock.ts'
import { redact } from '../kit/secrets/redact.ts'
import { loanOf, usesIn } from '../kit/harness/home/add-ons.ts'
import { endingOf } from '../kit/harness/run.ts'

/** What a run of a scene leaves for the report, whether or not it got to its end. */
interface Trace {
  error?: string
  standIn: boolean
  /** Whether a package that this DSH does not ship was loaded. */
  addOn?: boolean
  borrowed?: Borrowed
  adapter?: string
  timeline: TimelineEntry[]
  /** Under `--keep`: how to rerun it by hand. */
  kept?: string
}

export type Attempt = Trace & { checks: Check[] }
type SceneRun = Trace & { seen?: unknown; rows: Check[] }

/** The scenes run so far in one round. */
export type SceneRuns = Map<unknown, Promise<SceneRun>>

/** A scene waits several times, each wait under its own deadline. This one is for code that waits with none. */
const WAITS_PER_SCENE = 5
/** A scene that many contracts share has more to do. */
const JUDGES_PER_WAIT = 10

/** Runs a contract once, as written or under its control. `peers` are the contracts that judge the same scene. */
export async function attempt(
  line: Line,
  contract: Contract,
  options: { sceneRuns: SceneRuns; peers: Contract[] } | 'control',
): Promise<Attempt> {
  const control = options === 'control' ? contract.control : undefined
  const { check, checks } = collectChecks()
  if ('run' in contract) {
    const scene: Scene<object, void> = { ...contract, play: (context) => contract.run({ ...context, check }) }
    const sceneRun = await runScene(line, scene, [contract], control, () => checks.every(({ ok }) => ok))
    return withRows({ ...sceneRun, checks })
  }

  const judge = (judged: Contract, seen: unknown): Pick<Attempt, 'checks' | 'error'> => {
    const collected = collectChecks()
    try {
      if ('judge' in judged) judged.judge({ seen, check: collected.check, line })
      return { checks: collected.checks }
    } catch (error) {
      return { checks: collected.checks, error: messageOf(error) }
    }
  }
  const { sceneRuns, peers } =
    options === 'control' ? { sceneRuns: new Map() as SceneRuns, peers: [contract] } : options
  const allHold = (seen: unknown): boolean => peers.every((peer) => passed(judge(peer, seen)))
  const pending = sceneRuns.get(contract.scene) ?? runScene(line, contract.scene, peers, control, allHold)
  sceneRuns.set(contract.scene, pending)
  const sceneRun = await pending
  return withRows({ ...sceneRun, ...(sceneRun.error === undefined ? judge(contract, sceneRun.seen) : { checks }) })
}

function withRows(attempted: SceneRun & Attempt): Attempt {
  return { ...attempted, checks: [...attempted.checks, ...attempted.rows] }
}

/** Where a broken row is only left out, a claim about it could hold with the row not even loaded. */
async function checkRows({ instance }: Dsh, meant: string[] = []): Promise<Check[]> {
  if (instance.line.core.pendingRowFailsBoot) return []
  const rows = (
    await Promise.all(instance.plans.map((plan) => rowsToBlame(instance.runtime, endingOf(plan, {}))))
  ).flat()
  const faults = rows
    .filter(({ id }) => !meant.includes(id))
    .map(({ id, state, waitsFor, error }) => `${id} is ${state}: ${error ?? `it waits for ${waitsFor?.join(', ')}`}`)
  const observed = redact([...new Set(faults)].join('\n'))
  return faults.length > 0 ? [{ name: 'rows', ok: false, expected: 'each mounted row is active', observed }] : []
}

export function passed({ checks, error }: Pick<Attempt, 'checks' | 'error'>): boolean {
  return error === undefined && checks.length > 0 && checks.every(({ ok }) => ok)
}

async function runScene(
  line: Line,
  scene: Scene<object, unknown>,
  judges: Contract[],
  control: Control<object> | undefined,
  holds: (seen: unknown) => boolean,
): Promise<SceneRun> {
  const optionsOf = (setup: Setup = {}): DshOptions => (typeof setup === 'function' ? setup(line) : setup)
  let dsh
  try {
    dsh = await openDsh({ ...judges[0]?.defaults, ...optionsOf(scene.setup), ...optionsOf(control?.setup) })
    const context = { dsh, line, given: { ...scene.given, ...control?.given }, ids: judges.map(({ id }) => id) }
    const waits = WAITS_PER_SCENE + Math.floor(judges.length / JUDGES_PER_WAIT)
    const seen = await within(defaultTimeoutMs() * waits, 'the contract to finish', scene.play(context))
    const rows = await checkRows(dsh, scene.leavesOut)
    const isFine = control || (holds(seen) && rows.length === 0)
    return { seen, rows, ...traceOf(dsh.instance), kept: isFine ? undefined : dsh.keep() }
  } catch (error) {
    const trace = dsh ? traceOf(dsh.instance) : { standIn: false, timeline: [] }
    const rows = dsh ? await checkRows(dsh, scene.leavesOut) : []
    return { ...trace, rows, error: messageOf(error), kept: control ? undefined : dsh?.keep() }
  } finally {
    await dsh?.close()
  }
}

function traceOf(instance: Instance): Trace {
  const { line, plans, lastEvents } = instance
  const uses = usesIn(instance.addOnLog)
  return {
    addOn: uses.length > 0,
    borrowed: loanOf(instance.runtime, uses),
    standIn: instance.wasReported('stand-in'),
    adapter: [...new Set(plans.map(({ launch }) => adapterFor(line, launch).package))].join(', ') || undefined,
    timeline: timelineOf(lastEvents),
  }
}
