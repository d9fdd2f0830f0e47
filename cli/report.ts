import type { Command } from 'commander'
import { shownPath } from '../files/files.ts'
import { mergeShards, type ResultsFile } from '../kit/report/merge.ts'
import { readResults } from '../kit/report/read-results.ts'
import type { Results } from '../kit/report/results.ts'
import { applyBaseline, readBaseline } from '../verify/baseline.ts'
import { addReportOptions, checkReportOptions, finishReports, type ReportOptions } from './reporting.ts'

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
  const files = mergeShards(paths.flatMap(runsIn))
  return finishReports(
    files.map(({ name, run }) => ({ name, run: judged(run) })),
    options,
  )
}

function runsIn(path: string): ResultsFile[] {
  return readResults(path).map((run) => ({ name: shownPath(path), run }))
}
