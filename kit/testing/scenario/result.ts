import { basename } from 'node:path'
import { commandLine } from '../../process/command.ts'
import { shownPath } from '../../../files/files.ts'
import type { Check, Result, TimelineEntry } from '../../report/results.ts'
import { redactDeep } from '../../secrets/redact.ts'
import type { SharedCore } from '../reopen.ts'
import type { Scenario } from './load.ts'
import type { Dsh } from '../dsh.ts'
import type { Launch } from '../../harness/home/options.ts'
import { distinct, type Finding } from '../../diagnose/finding.ts'
import type { Incident } from '../../in-dsh/settings.ts'
import { notesOnLoan, usesIn } from '../../harness/home/add-ons.ts'

export interface TestOptions {
  update?: boolean
  /** One scenario at a time, for a debugger. */
  inspect?: boolean
  /** What to add to each process in which a scenario's turns run. */
  instrument?(dsh: Dsh): Launch
  /** What a command needs to run on the same runtime again. */
  rerunFlags: string[]
  core?: SharedCore
}

/** A scenario that has been run, while the checks of its process still come in. */
export interface Outcome {
  scenario: Scenario
  checks: Check[]
  warnings: Finding[]
  notes: string[]
  workspace: string
  ms: number
  /** The number of its set of stubs. */
  edition: number
  /** False if it stopped before its last turn. */
  isComplete: boolean
  /** The sessions that are still to be reopened. */
  sessionIds: string[]
  incidents: Incident[]
  /** The tools that the model was offered. */
  tools: string[]
  screenshot: string | undefined
  failedToBoot: boolean
  adapter: string | undefined
  timeline: TimelineEntry[]
  transcript: string | undefined
}

export function holds(checks: Check[]): boolean {
  return checks.every(({ ok }) => ok)
}

export function resultOf(outcome: Outcome, { instance }: Dsh, options: TestOptions): Result {
  const { scenario, checks, ms, adapter, timeline, screenshot } = outcome
  const { id, name, file, place } = scenario
  const rerun = rerunCommand([shownPath(file), '--name', name], options)
  const notes = [...outcome.notes, ...notesOnLoan(instance.runtime, usesIn(instance.addOnLog))]
  const warnings = distinct(outcome.warnings)
  const told = { ms, place: place(), rerun, adapter, notes, timeline, ...(warnings.length > 0 && { warnings }) }
  return { ...redactDeep({ ...judged(id, name, checks), ...told }), ...(screenshot && { screenshot }) }
}

/** For a fault of what a file's scenarios share, for which no one of them can be blamed. */
export function fileResultOf(
  { file, place }: Scenario,
  what: string,
  claim: string,
  checks: Check[],
  options: TestOptions,
): Result {
  const result = judged(`${shownPath(file)}/(${what}, from ${basename(place())})`, claim, checks)
  return redactDeep({ ...result, place: place('reuse'), rerun: rerunCommand([shownPath(file)], options) })
}

export function untriedResultOf({ id, name, place }: Scenario, reason: string): Result {
  return { ...judged(id, name, []), status: 'unsupported', missing: ['browser'], reason, place: place() }
}

function judged(id: string, claim: string, evidence: Check[]): Result {
  const status = holds(evidence) ? 'pass' : 'fail'
  return { id, claim, status, via: 'native', ms: 0, evidence, hazard: false, flaky: false }
}

function rerunCommand(args: string[], { rerunFlags }: TestOptions): string {
  return commandLine(['dsh-kit', 'test', ...args, ...rerunFlags])
}
