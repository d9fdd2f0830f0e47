import { clip, indent } from '../../../files/text.ts'
import { changeCounts, type Comparison, GROUPS, notRunIn, notRunText, numberProblems, whatChanged } from '../compare.ts'
import { rangeVerdicts } from '../ranges.ts'
import { byLoan, countedIn, statusCounts } from '../tally.ts'
import { describeProblem } from '../terminal/problem.ts'
import { shortfallOf } from '../verdict.ts'
import { findingText } from '../wording.ts'
import { code, fenced, leadingCode, page, plain, table } from './escape.ts'

const LONGEST_CHANGE = 300

/** The table of rows by releases. A red cell links to its finding, further down. */
export function renderMarkdownComparison(comparison: Comparison): string {
  const { columns, rows, noun } = comparison
  const isCompared = columns.length > 1
  const numbered = numberProblems(comparison)
  const body = rows.map(({ id, cells, group, change }) => [
    code(id),
    ...cells.map((cell) => {
      const first = numbered.get(cell)?.[0]
      return first ? `❌ [${plain(cell.text)}](#finding-${first.number})` : plain(cell.text)
    }),
    ...(isCompared ? [change ? `**${GROUPS[group]}**: ${plain(clip(change.what, LONGEST_CHANGE))}` : ''] : []),
  ])
  const addOns = whatChanged(comparison).filter(({ kind }) => kind === 'add-on')
  const findings = [...numbered.values()].flat()
  return page([
    `# DSH ${columns.map(({ label }) => plain(label)).join(' · ')}`,
    isCompared ? `**${changeCounts(comparison)}.**` : '',
    [
      ...columns.flatMap(runItems),
      ...notRunIn(comparison).map((notRun) => `- ${plain(notRunText(notRun, noun))}`),
    ].join('\n'),
    table([noun, ...columns.map(({ label }) => plain(label)), ...(isCompared ? ['change'] : [])], body),
    noun === 'contract'
      ? "A status with no remark was reached natively. `kit` marks the kit's stand-in, which says nothing of DSH's own flags."
      : '',
    ...section('Version ranges', rangeItems(comparison)),
    ...section(
      'Add-ons',
      addOns.map(({ id, what }) => `- ${leadingCode(id)}: ${plain(what)}`),
    ),
    ...section('Warnings', warningItems(comparison)),
    findings.length > 0 ? '## Findings' : '',
    ...findings.flatMap(({ number, title, problem }) => [
      `### Finding ${number}`,
      leadingCode(title),
      fenced(describeProblem(problem)),
    ]),
  ])
}

function section(title: string, items: string[]): string[] {
  return items.length > 0 ? [`## ${title}`, items.join('\n')] : []
}

function runItems({ label, run }: Comparison['columns'][number]): string[] {
  const shortfall = shortfallOf(run)
  return [
    `- DSH ${plain(label)}: ${statusCounts(countedIn(run).results)}${shortfall ? `. ${plain(shortfall)}` : ''}`,
    ...[...byLoan(run.results)].map(([loan, members]) => `  - ${statusCounts(members)} on ${plain(loan)}`),
    ...(run.runtime.notes ?? []).map((note) => `  - Note: ${plain(note)}`),
  ]
}

function rangeItems({ columns }: Comparison): string[] {
  return rangeVerdicts(columns.map(({ run }) => run)).flatMap(({ plugin, statements, engines }) => [
    ...statements.map((statement) => `- ${leadingCode(plugin)} ${plain(statement)}.`),
    ...(engines ? ['  - For its package.json:', indent(indent(fenced(engines)))] : []),
  ])
}

function warningItems({ columns, rows }: Comparison): string[] {
  return rows.flatMap(({ id, cells }) =>
    columns.flatMap(({ label }, at) =>
      (cells[at]?.results ?? [])
        .flatMap(({ warnings = [] }) => warnings)
        .map(
          (warning) =>
            `- ${leadingCode(id)} on DSH ${plain(label)}: ${plain(findingText(warning).replaceAll('\n', ' '))}`,
        ),
    ),
  )
}
