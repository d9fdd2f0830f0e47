import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { EnvironmentError } from '../../../files/errors.ts'
import { kitModule } from '../../../files/kit-files.ts'
import { presenceOf } from '../../harness/capabilities.ts'
import { lineOf } from '../../harness/survey/line.ts'
import { defaultTimeoutMs, within } from '../../process/deadline.ts'
import { resolveRuntime } from '../../runtimes/resolve.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { redact } from '../../secrets/redact.ts'
import { type Dsh, openDsh } from '../../testing/dsh.ts'
import type { Grader, Part } from '../lesson.ts'
import type { PartOutcome } from './outcome.ts'
import { assertReadable, describeLeftOut, type Opened, slipsIn, WATCHES } from './own-errors.ts'
import { booted, describeProblem, loaded } from './problems.ts'
import { startProgram } from './programs.ts'
import { random } from './random.ts'
import { takeSnapshot } from './snapshot.ts'
import { collectSteps } from './steps.ts'
import { withoutIdleRows } from './idle-rows.ts'

/** A part waits several times, each wait under its own deadline. This one is for code that waits with none. */
const WAITS_PER_PART = 12
const LOOK_AT_ROWS_MS = 500

/**
 * Grades one part of the lesson in `original`. Whatever the learner's code does, the outcome says so.
 * With `bail`, it goes no further than the first step that fails.
 */
export async function gradePart(original: string, part: Part, { bail = false } = {}): Promise<PartOutcome> {
  const runtime = await resolveRuntime()
  const lesson = basename(original)
  const missing = await missingFor(part, runtime)
  const snapshot = takeSnapshot(original, runtime)
  const shown = (text: string): string => redact(snapshot.asTheirs(text))
  const { step, outcomes, firstFailure } = collectSteps(part, shown)
  const notes = [...snapshot.notes]
  const handles: Promise<Dsh>[] = []
  const opened: Opened[] = []
  const over = new AbortController()

  const file: Grader['file'] = (name) => {
    const path = join(snapshot.folder, name)
    if (existsSync(path)) return path
    throw new Error(`${path} is missing. If it came with the lesson, "dsh-kit learn init" on your course restores it.`)
  }
  const grader: Grader = {
    folder: snapshot.folder,
    line: await lineOf(runtime),
    timeoutMs: defaultTimeoutMs(),
    random,
    step,
    file,
    booted,
    probe: (name) => kitModule(`lessons/${lesson}/probes/${name}`),
    note: (text) => void notes.push(text),
    async open({ leavesOut = [], ...options } = {}) {
      over.signal.throwIfAborted()
      const patches = [withoutIdleRows(grader.line), ...(options.patches ?? [])]
      const handle = openDsh({ ...options, patches, imports: [...WATCHES, ...(options.imports ?? [])] })
      handles.push(handle)
      const dsh = await handle
      opened.push({ dsh, leavesOut })
      over.signal.throwIfAborted()
      return dsh
    },
    async start(dsh, name, options) {
      over.signal.throwIfAborted()
      return startProgram(dsh, file(name), options)
    },
    run: async (dsh, name, options) => loaded(name, await (await grader.start(dsh, name, options)).exited()),
    async scenariosPass(name) {
      // Few lessons need the scenario runner, and every regrade would pay for loading it.
      const { runScenarioFile } = await import('../../testing/scenario/run.ts')
      return (await runScenarioFile(file(name))).every(({ status }) => status === 'pass')
    },
  }

  async function gradeReadable(): Promise<void> {
    assertReadable(snapshot.folder, part.edit)
    await part.grade(grader)
  }

  /** So that nobody waits for a plugin that is not there. */
  async function untilLeftOut(): Promise<void> {
    while (!(await describeLeftOut(opened))) await pause(LOOK_AT_ROWS_MS, undefined, over)
  }

  async function graded(): Promise<Pick<PartOutcome, 'steps' | 'problem' | 'slips'>> {
    if (missing.length > 0) return { steps: outcomes(), slips: [] }
    const ended = Promise.race([gradeReadable(), untilLeftOut(), ...(bail ? [firstFailure] : [])])
    const stop = await within(defaultTimeoutMs() * WAITS_PER_PART, 'the part to end', ended).then(
      () => undefined,
      (error: unknown) => ({ error }),
    )
    over.abort()
    if (stop?.error instanceof EnvironmentError) throw stop.error
    const slips = slipsIn(snapshot.folder, opened).map(shown)
    const leftOut = await describeLeftOut(opened)
    if (leftOut) return { steps: outcomes({ withFailures: false }), problem: shown(leftOut), slips }
    return { steps: outcomes(), problem: stop && shown(await describeProblem(stop.error, runtime)), slips }
  }

  const { steps, problem, slips } = await graded().finally(async () => {
    await Promise.allSettled(handles.map(async (handle) => (await handle).close()))
    snapshot.remove()
  })
  const done = problem === undefined && steps.every(({ state }) => state === 'done')
  const told = { slips: done ? [] : slips, notes: [...new Set(notes)].map(shown) }
  return { lesson, part: part.name, done, steps, problem, missing, ...told }
}

async function missingFor({ needs = [] }: Part, runtime: Runtime): Promise<string[]> {
  const presences = await Promise.all(needs.map((capability) => presenceOf(runtime, capability)))
  return needs.filter((_capability, index) => presences[index] === undefined)
}
