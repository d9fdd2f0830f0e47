import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { presenceOf } from '../../harness/capabilities.ts'
import { kitModule } from '../../../files/kit-files.ts'
import { defaultTimeoutMs, within } from '../../process/deadline.ts'
import { resolveRuntime } from '../../runtimes/resolve.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { EnvironmentError } from '../../../files/errors.ts'
import { redact } from '../../secrets/redact.ts'
import { type Dsh, openDsh } from '../../testing/dsh.ts'
import type { Grader, Part } from '../lesson.ts'
import type { PartOutcome } from './outcome.ts'
import { booted, describeProblem, loaded } from './problems.ts'
import { startProgram } from './programs.ts'
import { random } from './random.ts'
import { takeSnapshot } from './snapshot.ts'
import { collectSteps } from './steps.ts'
import { lineOf } from '../../harness/survey/line.ts'

/** A part waits several times, each wait under its own deadline. This one is for code that waits with none. */
const WAITS_PER_PART = 12

/** Grades one part of the lesson in `original`. Whatever the learner's code does, the outcome says so. */
export async function gradePart(original: string, part: Part): Promise<PartOutcome> {
  const runtime = await resolveRuntime()
  const lesson = basename(original)
  const missing = await missingFor(part, runtime)
  const snapshot = takeSnapshot(original, runtime)
  const shown = (text: string): string => redact(snapshot.asTheirs(text))
  const { step, outcomes } = collectSteps(part, shown)
  const notes = [...snapshot.notes]
  const handles: Promise<Dsh>[] = []
  let isOver = false

  const file: Grader['file'] = (name) => {
    const path = join(snapshot.folder, name)
    if (existsSync(path)) return path
    throw new Error(`${path} is missing. If it came with the lesson, "dsh-kit learn init" on your course restores it.`)
  }
  const grader: Grader = {
    folder: snapshot.folder,
    line: await lineOf(runtime),
    random,
    step,
    file,
    booted,
    probe: (name) => kitModule(`lessons/${lesson}/probes/${name}`),
    note: (text) => void notes.push(text),
    open(options) {
      if (isOver) throw new Error('The part has ended.')
      const handle = openDsh(options)
      handles.push(handle)
      return handle
    },
    start: (dsh, name, options) => startProgram(dsh, file(name), options),
    run: async (dsh, name, options) => loaded(name, await (await grader.start(dsh, name, options)).exited()),
    async scenariosPass(name) {
      // Few lessons need the scenario runner, and every regrade would pay for loading it.
      const { runScenarioFile } = await import('../../testing/scenario/run.ts')
      return (await runScenarioFile(file(name))).every(({ status }) => status === 'pass')
    },
  }

  let problem: string | undefined
  try {
    if (missing.length === 0) await within(defaultTimeoutMs() * WAITS_PER_PART, 'the part to end', part.grade(grader))
  } catch (error) {
    if (error instanceof EnvironmentError) throw error
    const opened = await Promise.all(handles.map((handle) => handle.catch(() => undefined)))
    problem = shown(await describeProblem(error, runtime, opened))
  } finally {
    isOver = true
    await Promise.allSettled(handles.map(async (handle) => (await handle).close()))
    snapshot.remove()
  }
  const steps = outcomes()
  const done = problem === undefined && steps.every(({ state }) => state === 'done')
  return { lesson, part: part.name, done, steps, problem, missing, notes: [...new Set(notes)].map(shown) }
}

async function missingFor({ needs = [] }: Part, runtime: Runtime): Promise<string[]> {
  const presences = await Promise.all(needs.map((capability) => presenceOf(runtime, capability)))
  return needs.filter((_capability, index) => presences[index] === undefined)
}
