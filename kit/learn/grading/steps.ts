import type { Check } from '../../report/results.ts'
import { collectChecks } from '../../testing/checks.ts'
import type { Grader, Part } from '../lesson.ts'
import type { StepOutcome } from './outcome.ts'

export interface Steps {
  step: Grader['step']
  /** Without failures, a step that failed counts as not reached: something else explains it. */
  outcomes(options?: { withFailures: boolean }): StepOutcome[]
  /** Resolves once a step has failed and all before it are done. */
  firstFailure: Promise<void>
}

/** A grader's `step` function, and what its checks add up to. `shown` makes their text fit for the learner. */
export function collectSteps(part: Part, shown: (text: string) => string): Steps {
  const calls: { id: string; advice: string | undefined; checks: Check[] }[] = []
  const failed = Promise.withResolvers<void>()

  const step: Grader['step'] = (id, advice) => {
    if (!Object.hasOwn(part.steps, id)) throw new Error(`The grader names a step "${id}" that its part does not list.`)
    const { check, checks } = collectChecks()
    calls.push({ id, advice, checks })
    setImmediate(() => outcomes().find(({ state }) => state !== 'done')?.state === 'failed' && failed.resolve())
    return check(id)
  }

  function outcomeOf([id, title]: [string, string]): StepOutcome {
    const checks = calls
      .filter((call) => call.id === id)
      .flatMap(({ advice, checks }) => checks.map((check) => ({ ...check, advice })))
    const failures = checks
      .filter(({ ok }) => !ok)
      .map(({ expected, observed, advice }) => ({
        expected: shown(expected),
        observed: shown(observed),
        advice: advice && shown(advice),
      }))
    const state = failures.length > 0 ? 'failed' : checks.length > 0 ? 'done' : 'unchecked'
    return { id, title, state, failures }
  }

  const outcomes: Steps['outcomes'] = ({ withFailures } = { withFailures: true }) =>
    Object.entries(part.steps)
      .map(outcomeOf)
      .map((one) => (withFailures || one.state === 'done' ? one : { ...one, state: 'unchecked', failures: [] }))

  return { step, outcomes, firstFailure: failed.promise }
}
