import type { Result, Results } from '../results.ts'
import { breakdown, NOUNS, statusCounts, withStatus } from '../tally.ts'
import { counted, hanging, indent, oneLine } from '../../../files/text.ts'
import { exitCodeOf, nothingRan, problemsOf, whyNothingRan, whyNotPassed } from '../verdict.ts'
import { findingText } from '../wording.ts'
import type { Paint } from './paint.ts'
import { describeProblem } from './problem.ts'

const IDS_PER_NOTE = 5

/** What ends a run on the terminal: each problem in full, what else is worth knowing, then the counts. */
export function renderSummary(run: Results, paint: Paint): string {
  const problems = problemsOf(run).map(
    (problem) => `${paint('red', 'FAIL')} ${paint('bold', oneLine(problem.id))}\n${indent(describeProblem(problem))}`,
  )
  const section = (title: string, groups: string): string => groups && `${paint('yellow', title)}\n${indent(groups)}`
  const reasons = (status: Result['status']): string =>
    groupByRemark(withStatus(run.results, status), (result) => [whyNotPassed(result)])
  // The notes of `check` are all about its one plugin.
  const idsPerNote = run.command === 'check' ? 0 : IDS_PER_NOTE
  return [
    ...problems,
    section(
      'Warnings',
      groupByRemark(run.results, ({ warnings = [] }) => warnings.map(findingText), idsPerNote),
    ),
    section(
      'Notes',
      groupByRemark(run.results, ({ notes = [] }) => notes, idsPerNote),
    ),
    section('Expected failures', reasons('expected-fail')),
    section('Unsupported', reasons('unsupported')),
    [headline(run, paint), ...breakdown(run).map(([label, text]) => hanging(`  ${label.padEnd(10)}`, text))].join('\n'),
    nothingRan(run) ? paint('red', whyNothingRan(run)) : '',
  ]
    .filter(Boolean)
    .join('\n\n')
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

function headline(run: Results, paint: Paint): string {
  const shard = run.shard ? `, shard ${run.shard.index}/${run.shard.count}` : ''
  const subject = `${counted(run.results.length, NOUNS[run.command])} on DSH ${oneLine(run.runtime.version)}${shard}`
  return `${paint('bold', subject)}: ${paint(exitCodeOf(run) === 0 ? 'green' : 'red', statusCounts(run.results))}`
}
