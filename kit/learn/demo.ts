// The turn that `learn run` shows.
import { join } from 'node:path'
import { loadScript } from '../../mock-llm/script/load.ts'
import { openDsh } from '../testing/dsh.ts'
import { commandLine } from '../process/command.ts'
import type { Run } from '../harness/run.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { EnvironmentError } from '../../files/errors.ts'
import { booted, describeProblem } from './grading/problems.ts'
import { takeSnapshot } from './grading/snapshot.ts'
import type { Demo } from './lesson.ts'
import { describeLeftOut } from './grading/own-errors.ts'

/** The turn, if it ran, and what went wrong. `asTheirs` puts the learner's own paths into text about it. */
export type DemoOutcome = { run?: Run; problem?: string; asTheirs(text: string): string }

/** Runs the turn in a copy of the lesson's folder, as `commandFor` would in the folder itself. */
export async function runDemo(folder: string, demo: Demo, runtime: Runtime): Promise<DemoOutcome> {
  const model = loadScript(join(folder, demo.script))
  const { folder: cwd, asTheirs, remove } = takeSnapshot(folder, runtime)
  const dsh = await openDsh({ model, cwd, wire: demo.wire, patches: demo.patches.map((name) => join(cwd, name)) })
  try {
    const run = booted(await dsh.headless(demo.task))
    return { run, problem: await describeLeftOut([{ dsh, leavesOut: [] }]), asTheirs }
  } catch (error) {
    if (error instanceof EnvironmentError) throw error
    return { problem: await describeProblem(error, runtime), asTheirs }
  } finally {
    await dsh.close()
    remove()
  }
}

export function commandFor({ script, wire, patches, task }: Demo): string {
  const shell = ['dsh-kit', 'shell', script, ...(wire ? ['--wire', wire] : [])]
  const dsh = ['dsh', '--profile', 'headless', ...patches.flatMap((patch) => ['--patch', patch]), task]
  return commandLine([...shell, '--', ...dsh])
}
