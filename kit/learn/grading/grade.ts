import { kitModule } from '../../../files/kit-files.ts'
import type { PartOutcome } from './outcome.ts'
import type { Submission } from './suite.ts'

/** A short lesson's parts all start together, so an endless loop costs one deadline and not one each. */
const PARTS_AT_ONCE = 5

export async function grade(submission: Submission): Promise<PartOutcome[]> {
  // Loaded only now, since vitest would slow down the subcommands that grade nothing.
  const { runSuite } = await import('../../runner/run-suite.ts')
  const module = kitModule('kit/learn/grading/suite')
  return runSuite({ module, argument: submission, concurrency: PARTS_AT_ONCE })
}
