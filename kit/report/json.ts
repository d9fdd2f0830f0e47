import { type Comparison, notRunIn, whatChanged } from './compare.ts'
import { rangeVerdicts } from './ranges.ts'

/** One run is written as it is; several, under `runs`. Whatever makes a table has that too. */
export function renderJson(comparison: Comparison): string {
  const runs = comparison.columns.map(({ run }) => run)
  const [first] = runs
  const data =
    runs.length > 1
      ? { format: 1, runs, differences: whatChanged(comparison), notRun: notRunIn(comparison), ...tableOf(comparison) }
      : { ...first, ...(comparison.noun === 'plugin' && tableOf(comparison)) }
  return `${JSON.stringify(data, null, 2)}\n`
}

function tableOf({ columns, rows }: Comparison): object {
  const verdicts = rangeVerdicts(columns.map(({ run }) => run))
  return {
    matrix: {
      columns: columns.map(({ label }) => label),
      rows: rows.map(({ id, cells }) => ({
        id,
        cells: cells.map(({ state, text, problems }) => ({
          status: state,
          text,
          problems: problems.map((problem) => ({ id: problem.id, causes: problem.causes })),
        })),
      })),
    },
    rangeVerdicts:
      verdicts.length > 0
        ? verdicts.map(({ plugin, statements, engines }) => ({ plugin, statements, engines }))
        : undefined,
  }
}
