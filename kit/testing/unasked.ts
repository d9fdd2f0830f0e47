// What every run is checked for, whether or not its author thought of it.
import type { Dsh } from './dsh.ts'
import { tail } from '../process/errors.ts'
import type { Ending, Run } from '../harness/run.ts'
import type { ToolCall } from '../harness/session/events.ts'
import type { HttpRequest } from '../in-dsh/stubs.ts'
import { didYouMean } from '../../files/nearest.ts'
import type { Check } from '../report/results.ts'
import { redact } from '../secrets/redact.ts'
import * as diagnose from '../diagnose/index.ts'
import { offeredTools } from './expect/judge.ts'
import type { SeenCalls } from './expect/sequences.ts'
import { listOf } from './expect/text.ts'
import type { Expectations } from './expect/types.ts'

const { explain } = diagnose

/** A check that holds when there is no fault. */
export function faultless(name: string, expected: string, faults: string[]): Check {
  const ok = faults.length === 0
  return {
    name,
    ok,
    expected,
    observed: ok ? 'as expected' : redact([...new Set(faults)].join('\n')),
  }
}

/** Whether the process ended before any session began. */
export function neverBooted({ exit, signal, events, requests }: Run): boolean {
  return (exit !== null || signal !== null) && events.length === 0 && requests.length === 0
}

/** Only a test that names the message as well as the code is about a failed boot. */
export function expectsFailedBoot({ exit, stderr }: Expectations): boolean {
  return Boolean(exit) && stderr !== undefined
}

export async function checkRows(stderr: string, dsh: Dsh, failed = false): Promise<Check> {
  const faults = (await diagnose.diagnoseBoot(stderr, dsh)).map(explain)
  if (failed && faults.length === 0) faults.push(`DSH ended before the turn began.\n${tail(stderr)}`.trim())
  return faultless('every row activated', 'DSH boots with every row active, and does not crash', faults)
}

export function checkEnding(ending: Ending): Check {
  const faults = diagnose.diagnoseEnding(ending).map(explain)
  if (ending.signal) faults.push(`DSH was killed by ${ending.signal}.`)
  return faultless('the process ended by itself', 'DSH shuts down with nothing left open', faults)
}

/** Where the process lives on, the code is the one that the headless runner gives for such a turn. */
export function checkExit(run: Run, expected = 0, dsh?: Dsh): Check {
  const isCompleted = run.end?.kind === 'completed'
  const exit = run.signal ?? run.exit ?? Number(!isCompleted)
  const ok = exit === expected && (isCompleted || expected !== 0)
  const causes = ok ? [] : diagnose.diagnoseTurn(run, dsh).map(explain)
  if (!ok && !isCompleted && causes.length === 0)
    causes.push(
      run.end
        ? `The turn ended as "${run.end.kind}".`
        : `No turn's end is in a log under $DSH_HOME/sessions.\n${tail(run.stderr)}`.trim(),
    )
  return { name: 'exit', ok, expected: String(expected), observed: redact([exit, ...causes].join('\n')) }
}

/** A tool that is expected not to be offered may be scripted all the same, to see the call refused. */
export function checkOffered(run: Pick<Run, 'calls' | 'requests'>, expectations: Expectations[], dsh: Dsh): Check {
  const offered = offeredTools(run.requests)
  const hidden = expectations.flatMap(({ tools }) => (Array.isArray(tools) ? [] : listOf(tools?.notContains)))
  const missing = run.calls.map(({ tool }) => tool).filter((tool) => ![...offered, ...hidden].includes(tool))
  const faults = missing.map((tool) => `"${tool}" was not offered.${didYouMean(tool, offered)}`)
  if (faults.length > 0)
    faults.push(
      `Offered: ${offered.join(', ') || 'no tool at all'}.`,
      ...diagnose.diagnoseRefusedTools(dsh).map(explain),
    )
  return faultless('each scripted tool was offered', 'the model calls only tools that it was offered', faults)
}

export function checkToolErrors({ calls, nestedCalls }: SeenCalls, expected: ToolCall[], dsh: Dsh): Check {
  const faults = [...calls, ...nestedCalls]
    .filter((call) => call.error && !expected.includes(call))
    .flatMap((call) => {
      const causes = diagnose.diagnoseCall(call, dsh).map(explain)
      const [key, where] = nestedCalls.includes(call)
        ? ['nestedCalls', ' in a subagent or a Code Mode program']
        : ['calls', '']
      const cure = `If that is meant, list the call under "${key}" with "error: true".`
      return [`${call.tool} failed${where}: ${call.result}`, ...(causes.length > 0 ? causes : [cure])]
    })
  return faultless('no unexpected tool error', 'every tool error is an expected one', faults)
}

export function checkScript(run: Pick<Run, 'requests'>, unusedSteps: string[]): Check {
  const faults = [
    ...run.requests.flatMap(({ problem }) => problem ?? []),
    ...unusedSteps.map((step) => `never used: ${step}`),
  ]
  return faultless('the script was used up', 'the model has a reply for each request, and none left over', faults)
}

export function checkStubbed(requests: HttpRequest[]): Check {
  const faults = requests.flatMap(({ blocked, method, url }) =>
    blocked ? `${method} ${url} was blocked: no stub fits it.` : [],
  )
  if (faults.length > 0) faults.push('Add a stub under "http", with that url.')
  return faultless('every request was stubbed', 'each outbound request has a stub', faults)
}

export function checkReopened(error: unknown): Check {
  const faults = error === undefined ? [] : [explain(diagnose.diagnoseReopen(error))]
  return faultless('the session can be reopened', 'a new DSH opens the stored session', faults)
}
