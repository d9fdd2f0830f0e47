import type { Command } from 'commander'
import { shownPath } from '../files/files.ts'
import { compare, type Comparison, whatChanged } from '../kit/report/compare.ts'
import { renderHtml } from '../kit/report/html/page.ts'
import { renderJunit } from '../kit/report/junit.ts'
import { renderMarkdownComparison } from '../kit/report/markdown/comparison.ts'
import { mergeShards } from '../kit/report/merge.ts'
import { readResults } from '../kit/report/read-results.ts'
import type { Results } from '../kit/report/results.ts'
import { renderComparison } from '../kit/report/terminal/comparison.ts'
import { exitCodeOf } from '../kit/report/verdict.ts'
import { redactDeep } from '../kit/secrets/redact.ts'
import { applyBaseline, readBaseline } from '../verify/baseline.ts'
import {
  addReportOptions,
  annotate,
  checkReportOptions,
  finishReports,
  type ReportOptions,
  say,
  writeReports,
} from './reporting.ts'

const HELP = `
The exit code is that of the runs: 1 if any holds a failure or differs from the baseline,
3 if nothing ran in one of them. A difference between two runtimes alone is not a failure.

Example:
  dsh-kit report shard-*.json --html report.html
  dsh-kit report before.json after.json`

export function define(command: Command): void {
  command
    .description('Merge the shards of a run, show what changed between two runtimes, or draw a matrix of several.')
    .argument('<results...>', 'files that --json wrote; to compare, give the older runtime first')
    .option('--baseline <file>', 'fail on any change from this baseline')
  addReportOptions(command, ['json', 'junit', 'html', 'markdown'])
  command.addHelpText('after', HELP).action((paths: string[], options: ReportOptions) => {
    process.exitCode = report(paths, options)
  })
}

function report(paths: string[], options: ReportOptions): number {
  checkReportOptions(options, paths)
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline)
  const judged = (run: Results): Results =>
    baseline ? applyBaseline(run, baseline, { wholeCatalogue: !run.filters?.length }) : run
  const files = mergeShards(paths.map((path) => ({ name: shownPath(path), run: readResults(path) })))
  const runs = files.map(({ name, run }) => ({ name, run: judged(run) }))
  const [first] = runs
  if (first && runs.length === 1) return finishReports(first.run, options)
  return finishComparison(compare(redactDeep(runs)), options)
}

function finishComparison(comparison: Comparison, options: ReportOptions): number {
  const runs = comparison.columns.map(({ run }) => run)
  say((paint) => renderComparison(comparison, paint))
  for (const { label, run } of comparison.columns) annotate(run, ` on DSH ${label}`)
  writeReports(options, {
    json: () => `${JSON.stringify({ format: 1, runs, differences: whatChanged(comparison) }, null, 2)}\n`,
    junit: () => renderJunit(comparison.columns),
    html: () => renderHtml(comparison),
    markdown: () => renderMarkdownComparison(comparison),
  })
  const codes = runs.map(exitCodeOf)
  return codes.includes(1) ? 1 : Math.max(...codes)
}
