import { basename } from 'node:path'
import { commandLine } from '../../process/command.ts'
import { shownPath } from '../../../files/files.ts'
import type { Check, Result, TimelineEntry } from '../../report/results.ts'
import { redactDeep } from '../../secrets/redact.ts'
import type { Scenario } from './load.ts'

export interface TestOptions {
  update?: boolean
  /** Only the scenarios whose names hold this text. */
  name?: string
  /** What a command needs to run on the same runtime again. */
  rerunFlags: string[]
}

/** A scenario that has been played, while the checks of its process still come in. */
export interface Outcome {
  scenario: Scenario
  checks: Check[]
  notes: string[]
  workspace: string
  ms: number
  /** The session that is still to be reopened. */
  sessionId: string | undefined
  failedToBoot: boolean
  adapter: string | undefined
  timeline: TimelineEntry[]
  transcript: string | undefined
}

export function holds(checks: Check[]): boolean {
  return checks.every(({ ok }) => ok)
}

export function resultOf({ scenario, checks, ms, adapter, notes, timeline }: Outcome, options: TestOptions): Result {
  const { id, name, file, place } = scenario
  const rerun = rerunCommand([shownPath(file), '--name', name], options)
  return redactDeep({ ...judged(id, name, checks), ms, place: place(), rerun, adapter, notes, timeline })
}

/** A fault of a shared process is the file's: no one scenario can be blamed for it. */
export function sharedResultOf({ file, place }: Scenario, checks: Check[], options: TestOptions): Result {
  const claim = 'The process that the scenarios share ends cleanly.'
  const result = judged(`${shownPath(file)}/(shared process, from ${basename(place())})`, claim, checks)
  return redactDeep({ ...result, place: place('reuse'), rerun: rerunCommand([shownPath(file)], options) })
}

function judged(id: string, claim: string, evidence: Check[]): Result {
  const status = holds(evidence) ? 'pass' : 'fail'
  return { id, claim, status, via: 'native', ms: 0, evidence, hazard: false, flaky: false }
}

function rerunCommand(args: string[], { rerunFlags }: TestOptions): string {
  return commandLine(['dsh-kit', 'test', ...args, ...rerunFlags])
}
