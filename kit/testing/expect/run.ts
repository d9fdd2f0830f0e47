// Expectations that come from code, not from a file.
import type { Run } from '../../harness/run.ts'
import { validateValue } from '../../../files/validate.ts'
import type { Check } from '../../report/results.ts'
import { describeProblem } from '../../report/terminal/problem.ts'
import { timelineOf } from '../../report/timeline.ts'
import { checkExit, checkOf, neverBooted } from '../unasked.ts'
import { checksOf, judgeLogs, judgeTurn } from './judge.ts'
import { turnExpectSchema } from './schema.ts'
import { rulesOf } from './text.ts'
import type { Expectations, RunExpectations } from './types.ts'
import { textVerdict } from './verdict.ts'
import { checkCommand } from './command.ts'
import { withoutExpected } from './failed-boot.ts'
import { isLeftOut } from '../../harness/boot/rows.ts'
import { SCOPE } from '../../runtimes/packages.ts'
import { diagnoseLeftOut } from '../../diagnose/boot.ts'

/** A misspelt key would otherwise expect nothing, and pass. */
export function validated(expected: Expectations): Expectations {
  const asData = JSON.stringify(expected, (_key, value: unknown) => (value instanceof RegExp ? rulesOf(value) : value))
  return validateValue(turnExpectSchema.omit({ settings: true, response: true }), JSON.parse(asData), 'expect')
}

export function judgeRun(expected: RunExpectations, run: Run): Check[] {
  const stderr = expected.stderr === undefined ? [] : [textVerdict(['stderr'], expected.stderr, run.stderr)]
  const exit = expected.exit === undefined ? [] : [checkExit(run, expected.exit)]
  const verdicts = [...stderr, ...judgeTurn(expected, run), ...judgeLogs(expected, run.incidents)]
  return [...exit, ...checkCommand(run, [{ expect: expected }]), ...checksOf(verdicts)]
}

/** Throws, so that a negated matcher fails too: where DSH only left a plugin out, "not offered" would hold. */
export function refuseBrokenRows(run: Run, expected: RunExpectations): void {
  const rows = neverBooted(run) ? [] : run.rows.filter((row) => isLeftOut(row) && !row.name.startsWith(SCOPE))
  const findings = withoutExpected(
    rows.flatMap((row) => diagnoseLeftOut(row, run)),
    run,
    [expected],
  )
  if (findings.length > 0) throw new Error(describeFailures([checkOf('every row activated', findings)], run))
}

/** The failed checks and a short transcript, as `dsh-kit test` shows them. */
export function describeFailures(evidence: Check[], { events }: Run): string {
  const unnamed = { id: '', claim: '', ms: 0, via: 'native', hazard: false, flaky: false } as const
  const result = { ...unnamed, status: 'fail', evidence, timeline: timelineOf(events) } as const
  return `The run is not as expected.\n${describeProblem({ id: '', causes: [], result })}`
}
