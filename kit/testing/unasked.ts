// What every run is checked for, whether or not its author thought of it. Scenarios and `dsh.assert` both call these.
import { didYouMean } from '../../files/nearest.ts'
import * as diagnose from '../diagnose/index.ts'
import type { Finding } from '../diagnose/index.ts'
import { distinct } from '../diagnose/finding.ts'
import { type Ending, endingOf, type Run, sighted } from '../harness/run.ts'
import type { ToolCall } from '../harness/session/events.ts'
import type { HttpRequest } from '../in-dsh/stubs.ts'
import { tail } from '../process/errors.ts'
import type { Check } from '../report/results.ts'
import { findingText } from '../report/wording.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { redactDeep } from '../secrets/redact.ts'
import { withoutExpected } from './expect/failed-boot.ts'
import { offeredTools } from './expect/judge.ts'
import { listOf } from './expect/text.ts'
import type { Expectations } from './expect/types.ts'
import type { Instance } from '../harness/instance.ts'

/** Each check's name, and what it asks for. */
const CHECKS = {
  'every row activated': 'DSH boots with every row active, and does not crash',
  'the process ended by itself': 'DSH shuts down with nothing left open',
  'the process exited with 0': '0',
  'the turn ran': 'DSH runs the turn',
  'the command ran': 'the command exists, and gives no error that is not expected',
  'each scripted tool was offered': 'the model calls only tools that it was offered',
  'no unexpected tool error': 'every tool error is an expected one',
  'no error was swallowed': 'no callback, listener or disposer of a plugin throws unseen',
  'what the plugins gave DSH is sound': 'DSH refuses no registration, and each render gives content blocks',
  'the script was used up': 'the model has a reply for each request, and none left over',
  'every request was stubbed': 'each outbound request has a stub',
  'the set-up was used': 'each stub, answer, recorded result and patch entry is used',
  'each expectation can fail': 'no expectation names what cannot occur',
  'the session can be reopened': 'a new DSH opens the stored session',
  'the page has no fault': 'the page boots, and no browser half throws',
}

export interface Verdicts {
  checks: Check[]
  warnings: Finding[]
}

/** A check that holds when nothing was found. */
export function checkOf(name: keyof typeof CHECKS, found: Finding[]): Check {
  if (found.length === 0) return { name, ok: true, expected: CHECKS[name], observed: 'as expected' }
  const findings = redactDeep(distinct(found))
  return { name, ok: false, expected: CHECKS[name], observed: findings.map(findingText).join('\n'), findings }
}

/** Whether the process ended before any session began. */
export function neverBooted({ exit, signal, events, requests }: Run): boolean {
  return (exit !== null || signal !== null) && events.length === 0 && requests.length === 0
}

/** The rows of one process. A failure is excused only by a `stderr` expectation that names its cause. */
export async function checkBoot(
  ending: Ending,
  runtime: Runtime,
  expectations: Expectations[],
  hasFailed = false,
): Promise<Verdicts> {
  const { faults, displaced } = await bootFindings(ending, runtime)
  const isUnexplained = hasFailed && faults.length === 0 && !ending.exitCall && !ending.signal
  const found = [
    ...(isUnexplained ? [diagnose.unexplainedEnd(ending)] : faults),
    ...displaced.flatMap(({ finding, isStock }) => (isStock ? [] : finding)),
  ]
  return {
    checks: [checkOf('every row activated', withoutExpected(found, ending, expectations))],
    warnings: displaced.flatMap(({ finding, isStock }) => (isStock ? finding : [])),
  }
}

type BootFindings = { faults: Finding[]; displaced: ReturnType<typeof diagnose.diagnoseDisplaced> }

/** A thousand scenarios may share one process. */
const diagnosed = new WeakMap<Ending, Promise<BootFindings>>()

function bootFindings(ending: Ending, runtime: Runtime): Promise<BootFindings> {
  const found =
    diagnosed.get(ending) ??
    diagnose
      .diagnoseBoot(ending, runtime)
      .then((faults) => ({ faults, displaced: diagnose.diagnoseDisplaced(ending, runtime) }))
  diagnosed.set(ending, found)
  return found
}

export function checkEnding(ending: Ending): Check {
  const { signal } = ending
  const cure = 'Look in the plugin for what signals or crashes the process.'
  const killed: Finding[] = signal ? [{ code: 'bad-exit', cause: `DSH was killed by ${signal}.`, cure }] : []
  return checkOf('the process ended by itself', [...diagnose.diagnoseEnding(ending), ...killed])
}

/** A process that lives on is asked to exit with 0, whatever became of its turns. */
export function checkShutdown({ exit, stderr }: Ending): Check {
  const cause = `DSH exited with ${exit}. ${tail(stderr)}`.trim()
  const cure = 'Look at what the plugin does when it unloads.'
  return checkOf('the process exited with 0', exit === 0 ? [] : [{ code: 'bad-exit', cause, cure }])
}

/** Where the process lives on, the code is the one that the headless runner gives for such a turn. */
export function checkExit(run: Run, expected = 0): Check {
  const isCompleted = run.end ? run.end.kind === 'completed' : run.exit === null && run.requests.length === 0
  const exit = run.signal ?? run.exit ?? Number(!isCompleted)
  const ok = exit === expected && (isCompleted || expected !== 0)
  const findings = ok ? [] : diagnose.diagnoseTurn(run)
  if (!ok && !isCompleted && findings.length === 0) {
    const cause = run.end
      ? `The turn ended as "${run.end.kind}".`
      : `No turn's end is in a log under $DSH_HOME/sessions.\n${tail(run.stderr)}`.trim()
    findings.push({ code: 'turn-failed', cause, cure: 'If that is meant, expect it with "exit: 1".' })
  }
  const observed = [exit, ...findings.map(findingText)].join('\n')
  return redactDeep({
    name: 'exit',
    ok,
    expected: String(expected),
    observed,
    ...(findings.length > 0 && { findings }),
  })
}

/** One or more tasks of a session, and what their author expects of them. */
export interface Work {
  runs: Run[]
  expectations: Expectations[]
  /** The calls that are meant to fail. */
  excused: ToolCall[]
  /** The script's steps that were never asked for. */
  unused: { step: string; place?: string }[]
}

export function checkWork({ runs, expectations, excused, unused }: Work): Verdicts {
  const leftOver = unused.map(({ step, place }): Finding => {
    return {
      code: 'reply-unused',
      cause: `A reply was never used: ${step}`,
      cure: 'Remove it, or find out why the turn ended early.',
      place,
    }
  })
  const last = runs.at(-1)
  const script = checkOf('the script was used up', [
    ...runs.flatMap(({ requests }) => diagnose.diagnoseRequests(requests)),
    ...leftOver,
  ])
  return {
    checks: [
      checkOf('each scripted tool was offered', notOffered(runs, expectations)),
      checkOf(
        'no unexpected tool error',
        runs.flatMap((run) => toolErrors(run, excused)),
      ),
      { ...script, ...(leftOver[0]?.place && { place: leftOver[0].place }) },
      checkSwallowed(runs),
      checkOf('what the plugins gave DSH is sound', last ? unsoundIn(last, runs) : []),
    ],
    warnings: [...runs.flatMap(diagnose.diagnoseLogged), ...(last ? misconductIn(last, runs) : [])],
  }
}

/** A process's sightings add up, so a render counts only where its tool was called. */
function unsoundIn(last: Run, runs: Run[]): Finding[] {
  const called = runs.flatMap(({ calls, nestedCalls }) => [...calls, ...nestedCalls]).map(({ tool }) => tool)
  const renders = last.sightings.filter((one) => one.kind !== 'render' || called.includes(one.name))
  // One that was not caught is reported as a row's failure, or as a swallowed error.
  const thrown = [
    ...last.rows.map(({ error }) => error),
    ...runs.flatMap(({ incidents }) => incidents).map((one) => one.kind === 'caught' && one.text),
  ]
  const unthrown = sighted(last, 'entry').filter(
    ({ refusal }) => !thrown.some((text) => text && refusal?.includes(text)),
  )
  return [
    ...diagnose.diagnoseRefusedEntries({ sightings: unthrown }),
    ...diagnose.diagnoseRenders({ sightings: renders }),
  ]
}

function misconductIn(last: Run, runs: Run[]): Finding[] {
  const { boot, sightings } = last
  // A prompt may change once by design, as a mode is entered. A text that the plugin computes anew is another matter.
  const isComputed = sightings.some(({ kind }) => kind === 'prompt-text')
  const packages = boot?.subjects.flatMap(({ name }) => name ?? []) ?? []
  const left = boot && packages.length > 0 ? diagnose.diagnoseLeftRows(boot.home, boot.profile, packages) : []
  return [
    ...diagnose.diagnosePrograms(last),
    ...(isComputed
      ? diagnose.diagnosePromptDrift(
          runs.flatMap(({ requests }) => requests),
          last,
        )
      : []),
    ...left.map(({ patch: _patch, ...finding }) => finding),
  ]
}

export function checkSwallowed(endings: Ending[]): Check {
  return checkOf(
    'no error was swallowed',
    endings.flatMap((ending) => diagnose.diagnoseSwallowed(ending)),
  )
}

/** A tool that is expected not to be offered may be scripted all the same, to see the call refused. */
function notOffered(runs: Run[], expectations: Expectations[]): Finding[] {
  const offered = offeredTools(runs.flatMap(({ requests }) => requests))
  const hidden = expectations.flatMap(({ tools }) => (Array.isArray(tools) ? [] : listOf(tools?.notContains)))
  const missing = runs.flatMap(({ calls }) => calls).filter(({ tool }) => ![...offered, ...hidden].includes(tool))
  const found = missing.map(({ tool }): Finding => {
    const cause = `"${tool}" was not offered.${didYouMean(tool, offered)}`
    return { code: 'tool-not-offered', cause, cure: `Offered: ${offered.join(', ') || 'no tool at all'}.` }
  })
  return found.length > 0 ? [...found, ...runs.flatMap(diagnose.diagnoseRefusedTools)] : []
}

function toolErrors(run: Run, excused: ToolCall[]): Finding[] {
  const failed = [...run.calls, ...run.nestedCalls].filter((call) => call.error && !excused.includes(call))
  return failed.flatMap((call) => {
    const causes = [...diagnose.diagnoseCall(call, run), ...diagnose.diagnoseWrongFolder(call, run)]
    const isNested = run.nestedCalls.includes(call)
    const cause = `${call.tool} failed${isNested ? ' in a subagent or a Code Mode program' : ''}: ${call.result}`
    const cure = `If that is meant, list the call under "${isNested ? 'nestedCalls' : 'calls'}" with "error: true".`
    return [{ code: 'tool-error', cause, cure: causes.length > 0 ? '' : cure }, ...causes]
  })
}

export function checkStubbed(requests: HttpRequest[]): Check {
  const found = requests.flatMap(({ blocked, method, url }): Finding[] => {
    const cause = `${method} ${url} was blocked: no stub fits it.`
    return blocked ? [{ code: 'request-blocked', cause, cure: 'Add a stub under "http", with that url.' }] : []
  })
  return checkOf('every request was stubbed', found)
}

export function checkReopened(error: unknown, instance?: Instance): Check {
  return checkOf(
    'the session can be reopened',
    error === undefined
      ? []
      : [
          diagnose.diagnoseReopen(
            error,
            instance?.plans.map((plan) => endingOf(plan, {})),
          ),
        ],
  )
}
