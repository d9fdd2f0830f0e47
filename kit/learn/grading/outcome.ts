export interface StepOutcome {
  id: string
  title: string
  /** `unchecked`: the grader did not get this far. */
  state: 'done' | 'failed' | 'unchecked'
  failures: { expected: string; observed: string; advice?: string }[]
}

/** What grading one part found, as plain data. */
export interface PartOutcome {
  lesson: string
  part: string
  done: boolean
  steps: StepOutcome[]
  /** Why grading stopped early. */
  problem?: string
  /** The programming errors of the learner's plugins, each with its line, if the part is not done. */
  slips: string[]
  /** The capabilities for whose lack the part was not run. */
  missing: string[]
  notes: string[]
}

/** A part that cannot be run here is not the learner's to mend. One with no outcome yet may be. */
export function needsWork(outcome: PartOutcome | undefined): boolean {
  return !outcome || (!outcome.done && outcome.missing.length === 0)
}
