import { cellText, type Comparison, type Difference, whatChanged } from '../compare.ts'
import { statusCounts } from '../tally.ts'
import { indent, oneLine } from '../../../files/text.ts'
import { nothingRan, problemsOf, whyNothingRan } from '../verdict.ts'
import { type Paint, STATUS_STYLES } from './paint.ts'

/** What changed between two runs, or a matrix of more; then what fails each. */
export function renderComparison(comparison: Comparison, paint: Paint): string {
  const differences = whatChanged(comparison)
  const verdicts = comparison.columns.flatMap(({ label, run }) => [
    `${paint('bold', `DSH ${oneLine(label)}`)}: ${statusCounts(run.results)}`,
    ...problemsOf(run).map(({ id, causes }) => `  ${paint('red', 'FAIL')} ${oneLine(`${id}: ${causes.join('; ')}`)}`),
    ...(nothingRan(run) ? [indent(whyNothingRan(run))] : []),
  ])
  return `${differences ? diff(comparison, differences, paint) : matrix(comparison, paint)}\n\n${verdicts.join('\n')}`
}

function diff({ columns, rows }: Comparison, differences: Difference[], paint: Paint): string {
  const span = `from DSH ${oneLine(columns.map(({ label }) => label).join(' to '))}`
  if (differences.length === 0) return `Nothing changed ${span}.`
  const claims = new Map(rows.map(({ id, claim }) => [id, claim]))
  return [
    paint('bold', `What changed ${span}`),
    ...differences.flatMap(({ id, what }) => {
      const claim = claims.get(id)
      return [`  ${oneLine(id)}: ${paint('yellow', oneLine(what))}`, ...(claim ? [`    ${oneLine(claim)}`] : [])]
    }),
    `  ${rows.filter(({ differs }) => !differs).length} unchanged`,
  ].join('\n')
}

function matrix({ columns, rows }: Comparison, paint: Paint): string {
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0)
  const idWidth = widest(rows.map(({ id }) => oneLine(id)))
  const labels = columns.map(({ label }) => oneLine(label))
  const widths = labels.map((label, column) => widest([label, ...rows.map(({ cells }) => cellText(cells[column]))]))
  const pad = (text: string, column: number): string =>
    text.padEnd(column + 1 < widths.length ? (widths[column] ?? 0) : 0)
  const lines = rows.map(({ id, cells, differs }) => {
    const texts = cells.map((cell, column) =>
      paint(cell ? STATUS_STYLES[cell.status] : 'dim', pad(cellText(cell), column)),
    )
    return [`${differs ? '*' : ' '} ${oneLine(id).padEnd(idWidth)}`, ...texts].join('  ')
  })
  const head = [' '.repeat(idWidth + 2), ...labels.map(pad)].join('  ')
  const legend = `* differs between runtimes: ${rows.filter(({ differs }) => differs).length} of ${rows.length}`
  return [paint('bold', head), ...lines, '', legend].join('\n')
}
