// Says in plain words why a part could not be graded to its end.
import { assertBoots } from '../../harness/health.ts'
import { isDshsOwn } from '../../harness/boot/stderr.ts'
import { hasBegunTurn } from '../../harness/session/events.ts'
import type { Exit } from '../../process/child.ts'
import { ProcessError, tail } from '../../process/errors.ts'
import { type Ending, endingOf, type Run } from '../../harness/run.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { messageOf } from '../../../files/errors.ts'
import { diagnoseBoot, diagnoseEnding } from '../../diagnose/index.ts'
import { findingText } from '../../report/wording.ts'

const CANNOT_LOAD = /^\w*(?:Syntax|Indentation)Error\b|ERR_MODULE_NOT_FOUND|: syntax error\b/m

const CURES = {
  'timed-out': 'Look for an endless loop, or a promise that never settles. On a slow machine, raise --timeout.',
  flooded: 'Look for an endless loop that prints.',
}

/** DSH ended before it began a turn, or a plugin ended it. */
class CutShort extends Error {
  readonly run: Run

  constructor(run: Run) {
    super('DSH ended before its turn did.')
    this.run = run
  }
}

export function booted(run: Run): Run {
  if (run.exitCall || !hasBegunTurn(run.events)) throw new CutShort(run)
  return run
}

export function loaded(name: string, exit: Exit): Exit {
  if (exit.exit === 0 || !CANNOT_LOAD.test(exit.stderr)) return exit
  throw new Error(`${name} could not run.\n${tail(exit.stderr)}`)
}

/** Throws an `EnvironmentError` instead if DSH does not boot without the learner's files either. */
export async function describeProblem(error: unknown, runtime: Runtime): Promise<string> {
  if (error instanceof CutShort) {
    if (error.run.exitCall) return diagnoseEnding(error.run).map(findingText).join('\n')
    return describeEnd(error.message, error.run, runtime)
  }
  if (!(error instanceof ProcessError)) return messageOf(error)
  const headline = `The process ${error.fate}`
  if (error.mishap === 'exited') return describeEnd(headline, endingOf(undefined, error), runtime)
  return `${headline}\n${CURES[error.mishap]}`
}

async function describeEnd(headline: string, ending: Ending, runtime: Runtime): Promise<string> {
  const { stderr } = ending
  await assertBoots(runtime, 'bare')
  // A trace of a learner's own program is not DSH's, so it is shown as it is.
  const diagnoses = isDshsOwn(stderr) ? await diagnoseBoot(ending, runtime) : []
  return [headline, ...(diagnoses.length > 0 ? diagnoses.map(findingText) : [tail(stderr)])].join('\n').trim()
}
