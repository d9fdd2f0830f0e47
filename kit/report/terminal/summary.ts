import { type RangeVerdict, rangeVerdicts } from '../ranges.ts'
import type { Result, Results } from '../results.ts'
import { breakdown, countedIn, statusCounts, withStatus } from '../tally.ts'
import { counted, hanging, indent, oneLine, printable } from '../../../files/text.ts'
import { exitCodeOf, type Problem, problemsOf, shortfallOf, whyNotPassed } from '../verdict.ts'
import { findingText } from '../wording.ts'
import type { Paint } from './paint.ts'
import { describeProblem } from './problem.ts'

const IDS_PER_NOTE = 5

/** What ends a run on the terminal: each problem in full, what else is worth knowing, then the counts. */
export function renderSummary(run: Results, paint: Paint): string {
  const problems = problemsOf(run).map((problem) => renderProblem(problem, problem.id, paint))
  const ranges = rangeVerdicts([run]).filter(({ isAtOdds }) => isAtOdds)
  return [...problems, ...renderRemarks(run, paint), renderRanges(ranges, paint), renderTotals(run, paint)]
    .filter(Boolean)
    .join('\n\n')
}

export function renderProblem(problem: Problem, title: string, paint: Paint): string {
  return `${paint('red', 'FAIL')} ${paint('bold', oneLine(title))}\n${indent(describeProblem(problem))}`
}

/** What fails nothing. `suffix` tells one run's sections from another's. */
export function renderRemarks({ command, results }: Results, paint: Paint, suffix = ''): string[] {
  const reasons = (status: Result['status']): string =>
    groupByRemark(withStatus(results, status), (result) => [whyNotPassed(result)])
  const isOnePlugin = command === 'check' && new Set(results.map(({ plugin }) => plugin)).size === 1
  const mostIds = isOnePlugin ? 0 : IDS_PER_NOTE
  return Object.entries({
    Warnings: groupByRemark(results, ({ warnings = [] }) => warnings.map(findingText), mostIds),
    // What each of several plugins adds would bury the table. The page and the JSON have it.
    Notes: command === 'check' && !isOnePlugin ? '' : groupByRemark(results, ({ notes = [] }) => notes, mostIds),
    'Expected failures': reasons('expected-fail'),
    Unsupported: reasons('unsupported'),
  }).flatMap(([title, groups]) => (groups ? `${paint('yellow', title + oneLine(suffix))}\n${indent(groups)}` : []))
}

export function renderRanges(verdicts: RangeVerdict[], paint: Paint): string {
  const lines = verdicts.flatMap(({ plugin, statements, engines }) => [
    ...statements.map((statement) => oneLine(`${plugin} ${statement}.`)),
    ...(engines ? [`  For its package.json: ${oneLine(engines)}`] : []),
  ])
  return lines.length > 0 ? `${paint('yellow', 'Version ranges')}\n${indent(lines.join('\n'))}` : ''
}

export function renderTotals(run: Results, paint: Paint, label = run.runtime.version): string {
  const shard = run.shard ? `, shard ${run.shard.index}/${run.shard.count}` : ''
  const { noun, results } = countedIn(run)
  const subject = `${counted(results.length, noun)} on DSH ${oneLine(label)}${shard}`
  const shortfall = shortfallOf(run)
  if (shortfall && run.error !== undefined && run.results.length === 0)
    return `${paint('bold', `DSH ${oneLine(label)}`)}: ${paint('red', printable(shortfall))}`
  const lines = [
    `${paint('bold', subject)}: ${paint(exitCodeOf(run) === 0 ? 'green' : 'red', statusCounts(results))}`,
    ...breakdown(run).map(([name, text]) => hanging(`  ${name.padEnd(10)}`, text)),
    ...(shortfall ? ['', paint('red', printable(shortfall))] : []),
  ]
  return lines.join('\n')
}

/** Says each remark once, above the ids that share it. */
function groupByRemark(results: Result[], remarksOf: (result: Result) => string[], mostIds = Infinity): string {
  const pairs = results.flatMap((result) => remarksOf(result).map((remark) => ({ remark, id: result.id })))
  return [...Map.groupBy(pairs, ({ remark }) => remark)]
    .flatMap(([remark, group]) => {
      const ids = group.slice(0, mostIds).map(({ id }) => oneLine(id))
      if (ids.length > 0 && ids.length < group.length) ids.push(`and ${group.length - ids.length} more`)
      return [hanging('- ', remark), ...ids.map((id) => `    ${id}`)]
    })
    .join('\n')
}
