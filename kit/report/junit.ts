import { type Column, type Comparison, notRunIn } from './compare.ts'
import { type Markup, markup } from './markup.ts'
import type { Result, Results } from './results.ts'
import { areaOf } from './tally.ts'
import { describeProblem } from './terminal/problem.ts'
import { oneLine } from '../../files/text.ts'
import { type Problem, problemsOf, whyNotPassed } from './verdict.ts'
import { borrowedInFull, findingText } from './wording.ts'

interface TestCase {
  id: string
  suite: string
  run: Results
  result?: Result | undefined
  problem?: Problem | undefined
  /** Why it was not run here, as it was on another release. */
  notRun?: string
}

/** The case that stands for a run which could not be made. */
const RUN = 'dsh-kit/run'

type Outcome = 'failure' | 'error' | 'skipped' | 'pass'

/** JUnit XML with a suite for each area of each run. A case fails exactly when it fails its run. */
export function renderJunit(comparison: Comparison): string {
  const { columns } = comparison
  const cases = columns.flatMap((column) => [
    ...casesOf(column.run, columns.length > 1 ? ` on DSH ${column.label}` : ''),
    ...notRunCases(comparison, column),
  ])
  const suites = [...Map.groupBy(cases, ({ suite }) => suite)].map(
    ([suite, members]) => markup`
  <testsuite name="${suite}" ${totals(members)} skipped="${count(members, 'skipped')}">
    <properties>
      <property name="dsh.version" value="${oneLine(members[0]?.run.runtime.version ?? '')}"/>
    </properties>${members.map(renderCase)}
  </testsuite>`,
  )
  // Jenkins' schema allows no `skipped` on the root.
  const { source } = markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="dsh-kit" ${totals(cases)}>${suites}
</testsuites>
`
  // GitLab and Jenkins would take this for an order to publish a file.
  return source.replaceAll('[[ATTACHMENT|', '[[ATTACHMENT\\|')
}

function casesOf(run: Results, suffix: string): TestCase[] {
  const problems = problemsOf(run)
  const problemByResult = new Map(problems.map((problem) => [problem.result, problem]))
  return [
    ...run.results.map((result) => ({ id: result.id, result, problem: problemByResult.get(result) })),
    ...problems.filter(({ result }) => !result).map((problem) => ({ id: problem.id, problem })),
    ...(run.error === undefined ? [] : [{ id: RUN, problem: { id: RUN, causes: [run.error] } }]),
  ].map((testCase) => Object.assign(testCase, { run, suite: oneLine(areaOf(testCase.id) + suffix) }))
}

function notRunCases(comparison: Comparison, { label, run }: Column): TestCase[] {
  const { ids = [], why = '' } = notRunIn(comparison).find((notRun) => notRun.label === label) ?? {}
  return ids.map((id) => ({ id, run, suite: oneLine(`not run on DSH ${label}`), notRun: why }))
}

/** Readers know no expected failure, so it counts as skipped and never as a pass. */
function outcomeOf({ result, problem }: TestCase): Outcome {
  if (!problem) return result?.status === 'pass' ? 'pass' : 'skipped'
  const crashed = result?.status === 'fail' && result.error !== undefined && result.evidence.every(({ ok }) => ok)
  return crashed || problem.id === RUN ? 'error' : 'failure'
}

function count(cases: TestCase[], outcome: Outcome): number {
  return cases.filter((testCase) => outcomeOf(testCase) === outcome).length
}

function seconds(cases: TestCase[]): string {
  return (cases.reduce((sum, { result }) => sum + (result?.ms ?? 0), 0) / 1000).toFixed(3)
}

function totals(cases: TestCase[]): Markup {
  const [failures, errors] = [count(cases, 'failure'), count(cases, 'error')]
  return markup`tests="${cases.length}" failures="${failures}" errors="${errors}" time="${seconds(cases)}"`
}

function renderCase(testCase: TestCase): Markup {
  const children = [renderOutcome(testCase), renderOutput(testCase)].map((child) => child && markup`\n      ${child}`)
  return markup`
    <testcase classname="${testCase.suite}" name="${oneLine(testCase.id)}" time="${seconds([testCase])}">${children}
    </testcase>`
}

/** Some readers show the message and others the body, so both say why. */
function renderOutcome(testCase: TestCase): Markup | undefined {
  const { result, problem, notRun } = testCase
  const outcome = outcomeOf(testCase)
  if (problem) {
    const message = oneLine(problem.causes.join('; '))
    return markup`<${outcome} message="${message}">${describeProblem(problem)}</${outcome}>`
  }
  if (outcome === 'pass') return undefined
  const message = oneLine(result ? `${result.status}: ${whyNotPassed(result)}` : `not run: ${notRun}`)
  return markup`<skipped message="${message}">${message}</skipped>`
}

function renderOutput({ result, run }: TestCase): Markup | undefined {
  if (!result) return undefined
  const lines = [
    result.claim,
    ...(run.command === 'verify' ? [`via: ${result.via}`] : []),
    ...(result.borrowed ? [borrowedInFull(result.borrowed)] : []),
    ...(result.warnings ?? []).map((warning) => `warning: ${findingText(warning)}`),
    ...(result.notes ?? []),
  ]
  return markup`<system-out>${lines.join('\n')}</system-out>`
}
