import { clip, counted, oneLine } from '../../../files/text.ts'
import type { Cell } from '../cells.ts'
import { CHANGES } from '../changes.ts'
import {
  changeCounts,
  type Comparison,
  notRunIn,
  notRunText,
  type Numbered,
  numberProblems,
  type Row,
  whatChanged,
} from '../compare.ts'
import { rangeVerdicts } from '../ranges.ts'
import { type Paint, STATUS_STYLES, type Style } from './paint.ts'
import { renderProblem, renderRanges, renderRemarks, renderTotals } from './summary.ts'

/** A longer table of contracts or scenarios loses the rows that have nothing to say. */
const MOST_ROWS = 60
const LONGEST_CHANGE = 300

/** Several runs, or several plugins: what changed, each red cell's finding, the table, then the counts. */
export function renderComparison(comparison: Comparison, paint: Paint): string {
  const { columns, noun } = comparison
  const numbered = numberProblems(comparison)
  const isCompared = columns.length > 1
  return [
    isCompared && noun !== 'plugin' ? changes(comparison, paint) : '',
    ...[...numbered.values()]
      .flat()
      .map(({ number, title, problem }) => renderProblem(problem, `[${number}] ${title}`, paint)),
    ...columns.flatMap(({ label, run }) => renderRemarks(run, paint, ` on DSH ${label}`)),
    table(comparison, numbered, paint),
    renderRanges(rangeVerdicts(columns.map(({ run }) => run)), paint),
    notRunIn(comparison)
      .map((notRun) => oneLine(notRunText(notRun, noun)))
      .join('\n'),
    ...columns.map(({ label, run }) => renderTotals(run, paint, label)),
    isCompared ? paint('bold', changeCounts(comparison)) : '',
  ]
    .filter(Boolean)
    .join('\n\n')
}

function changes(comparison: Comparison, paint: Paint): string {
  const differences = whatChanged(comparison)
  if (differences.length === 0) return ''
  const claims = new Map(comparison.rows.map(({ id, claim }) => [id, claim]))
  const kinds = [...Map.groupBy(differences, ({ kind }) => kind)].flatMap(([kind, members]) => [
    `${kind === 'add-on' ? 'Add-ons' : CHANGES[kind]}: ${members.length}`,
    ...members.flatMap(({ id, what }) => {
      const claim = claims.get(id)
      const line = `  ${oneLine(id)}: ${paint('yellow', oneLine(clip(what, LONGEST_CHANGE)))}`
      return claim ? [line, `    ${oneLine(claim)}`] : line
    }),
  ])
  const ran = comparison.columns.filter(({ run }) => run.results.length > 0)
  const span = oneLine(ran.map(({ label }) => label).join(' to '))
  return [paint('bold', `What changed from DSH ${span}`), ...kinds].join('\n')
}

function table({ columns, rows, noun }: Comparison, numbered: Map<Cell, Numbered[]>, paint: Paint): string {
  const isQuiet = ({ group }: Row): boolean => group === 'same' || group === 'not-run'
  const shown = rows.length > MOST_ROWS && noun !== 'plugin' ? rows.filter((row) => !isQuiet(row)) : rows
  const textOf = (cell: Cell): string =>
    oneLine([cell.text, ...(numbered.get(cell) ?? []).map(({ number }) => `[${number}]`)].join(' '))
  const head = [`  ${noun}`, ...columns.map(({ label }) => oneLine(label))]
  const body = shown.map(({ id, cells, change }) => [`${change ? '*' : ' '} ${oneLine(id)}`, ...cells.map(textOf)])
  const widths = head.map((title, at) =>
    body.reduce((most, texts) => Math.max(most, texts[at]?.length ?? 0), title.length),
  )
  const padded = (texts: string[]): string[] =>
    texts.map((text, at) => (at < columns.length ? text.padEnd(widths[at] ?? 0) : text))

  const lines = shown.map(({ cells }, at) => {
    const [name, ...texts] = padded(body[at] ?? [])
    return [name, ...cells.map((cell, column) => paint(styleOf(cell), texts[column] ?? ''))].join('  ')
  })
  const hidden = rows.length - shown.length
  return [
    paint('bold', padded(head).join('  ')),
    ...lines,
    ...(hidden > 0
      ? [`  and ${counted(hidden, noun)} with no problem and no change; --html and --markdown list them`]
      : []),
    ...(shown.some(({ change }) => change) ? ['* differs between releases'] : []),
  ].join('\n')
}

function styleOf({ state, problems }: Cell): Style {
  if (problems.length > 0) return 'red'
  return state === 'absent' || state === 'not-run' ? 'dim' : STATUS_STYLES[state]
}
