// Why a process or a turn did not get as far as it should.
import * as diagnose from '../diagnose/index.ts'
import type { Finding } from '../diagnose/index.ts'
import { complaintOf } from '../harness/complaints.ts'
import { type Ending, newestEnding, type Run } from '../harness/run.ts'
import { ProcessError, tail } from '../process/errors.ts'
import type { Dsh } from '../testing/dsh.ts'

/** Node's exit code when it runs out of work while a top-level await is open. */
const UNSETTLED_AWAIT = 13

export function hasCompleted({ end, requests }: Run): boolean {
  return end?.kind === 'completed' && requests.length > 0
}

export function firstOf(...choices: Finding[][]): Finding[] {
  return choices.find((findings) => findings.length > 0) ?? []
}

/** Why a wait on the process failed. */
export async function whyBroken(dsh: Dsh, error: unknown): Promise<Finding[]> {
  if (error instanceof ProcessError) return diagnose.diagnoseFailedWait(error, dsh.instance)
  if (!(error instanceof Error) || error.name !== 'Error') throw error
  const cause = `DSH could not start a session: ${error.message}`
  return firstOf(diagnose.diagnoseRefusedTools(newestEnding(dsh.instance, '')), [
    { code: 'turn-failed', cause, cure: 'Look at what the plugin does for each new agent.' },
  ])
}

/** Nothing, if the turn completed. */
export function unfinished(run: Run): Finding[] {
  if (hasCompleted(run)) return []
  if (run.exit === UNSETTLED_AWAIT && !run.exitCall) {
    const cause = 'The boot never finished: a row waits for something that nothing will do.'
    const cure = 'Look for a promise that never settles, in an async apply or at the top of a module.'
    return [{ code: 'boot-failed', cause, cure }]
  }
  const how = run.end
    ? `The turn ended as "${run.end.kind}" after ${run.requests.length} requests to the scripted model.`
    : `DSH ended (${run.signal ?? `exit code ${run.exit}`}) before the turn did.`
  const cure = 'Look in the plugin and its patch for what stops a turn, or the process.'
  return firstOf(
    run.exitCall ? diagnose.diagnoseEnding(run) : [],
    diagnose.diagnoseRefusedTools(run),
    diagnose.diagnoseTurn(run),
    [{ code: 'turn-failed', cause: `${how} ${tail(run.stderr)}`.trim(), cure }],
  )
}

export function badExit({ exit, signal, stderr }: Ending): Finding[] {
  if (exit === 0) return []
  const cause = `The turn completed, but DSH ended with ${signal ?? `exit code ${exit}`}. ${tail(stderr)}`.trim()
  return [{ code: 'bad-exit', cause, cure: 'Look at what the plugin does when it unloads.' }]
}

/** What the plugin has done wrong in a process so far, with no sign to its users. `surfaced` are errors that did show. */
export function unseenIn(ending: Ending, surfaced: string[] = []): { faults: Finding[]; warnings: Finding[] } {
  const refused = [...diagnose.diagnoseRefusedTools(ending), ...diagnose.diagnoseRefusedEntries(ending)]
  // A refusal that the plugin did not catch is also an error that DSH swallowed.
  const swallowed = diagnose
    .diagnoseSwallowed({
      ...ending,
      incidents: ending.incidents.filter(({ text }) => !surfaced.some((shown) => shown.includes(text))),
    })
    .filter(({ place }) => !place || !refused.some((refusal) => refusal.place === place))
  return {
    faults: [...refused, ...diagnose.diagnoseRenders(ending), ...swallowed],
    warnings: [...diagnose.diagnoseLogged(ending), ...diagnose.diagnosePrograms(ending)],
  }
}

/**
 * Whether JavaScript or Cordis gives this message for a slip in the code, where a plugin would word its own.
 * `possible`: input that the plugin did not expect can cause it too.
 */
export function slipIn(message: string): 'certain' | 'possible' | undefined {
  if (/is not (?:defined|a function|a constructor)/.test(message) || complaintOf(message)?.kind === 'missing-inject')
    return 'certain'
  return /is not iterable|Cannot (?:read propert|set propert|destructure|access ')/.test(message)
    ? 'possible'
    : undefined
}
