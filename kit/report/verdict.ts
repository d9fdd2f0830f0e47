import type { Result, Results } from './results.ts'
import { NOUNS } from './tally.ts'

/** An id that fails the run. It has no `result` when the baseline lists an id that is gone. */
export interface Problem {
  id: string
  result?: Result
  /** Each cause, in a few words. */
  causes: string[]
}

/** The one rule for what fails a run; the exit code and every view follow it. */
export function problemsOf({ results, changes = [] }: Results): Problem[] {
  const changesById = Map.groupBy(changes, ({ id }) => id)
  const changesOf = (id: string): string[] => (changesById.get(id) ?? []).map(({ message }) => `baseline: ${message}`)
  const ran = new Set(results.map(({ id }) => id))
  return [
    ...results.map((result) => ({ id: result.id, result, causes: [...causesOf(result), ...changesOf(result.id)] })),
    ...[...changesById.keys()].filter((id) => !ran.has(id)).map((id) => ({ id, causes: changesOf(id) })),
  ].filter(({ causes }) => causes.length > 0)
}

function causesOf(result: Result): string[] {
  const causes = []
  if (result.status === 'fail') causes.push(whyFailed(result))
  if (result.flaky) causes.push('flaky: its status differed between repeats')
  if (result.control === 'missed') causes.push('control missed: its checks did not catch the sabotage')
  return causes
}

export function whyFailed({ evidence, error }: Result): string {
  const names = evidence.filter(({ ok }) => !ok).map(({ name }) => name)
  if (names.length > 0) return `failed: ${names.join(', ')}`
  return error === undefined ? 'failed' : 'failed with an error'
}

/** For `unsupported` and `expected-fail`: what is missing, or the baseline's reason. */
export function whyNotPassed({ missing = [], reason }: Result): string {
  const needs = `needs ${missing.join(', ')}`
  if (reason === undefined) return missing.length > 0 ? needs : 'no reason was recorded'
  return missing.every((capability) => reason.includes(capability)) ? reason : `${needs}; ${reason}`
}

function nothingRan({ results }: Results): boolean {
  return results.every(({ status }) => status === 'unsupported')
}

/** Why a run verified nothing, or less than it was asked to. */
export function shortfallOf(run: Results): string | undefined {
  const { command, results, error } = run
  if (error !== undefined) return `${nothingRan(run) ? 'Nothing ran' : 'Not all ran'}: ${error}`
  if (!nothingRan(run)) return undefined
  const noun = NOUNS[command]
  const cause = results.length > 0 ? `this runtime supports no selected ${noun}` : `no ${noun} was selected`
  return `Nothing ran, so nothing was verified: ${cause}.`
}

export function exitCodeOf(...runs: Results[]): 0 | 1 | 3 {
  if (runs.some(({ error }) => error !== undefined)) return 3
  if (runs.some((run) => problemsOf(run).length > 0)) return 1
  return runs.some(nothingRan) ? 3 : 0
}
