import { clip } from '../../../files/text.ts'
import type { Cell, State } from '../cells.ts'
import { type Comparison, GROUPS, notRunIn, notRunText, type Row } from '../compare.ts'
import { type Markup, markup } from '../markup.ts'
import { areaOf } from '../tally.ts'
import type { Problem } from '../verdict.ts'
import { anchorOf } from './anchors.ts'
import { failedFirst, renderPanel, toneOf } from './panel.ts'

/** So that colour is never the only sign. */
const SYMBOLS: Partial<Record<State, string>> = { pass: '✓ ', fail: '✗ ', 'expected-fail': '~ ' }
const LONGEST_GIST = 200

/** Rows by releases, in groups. Under each row lies its evidence, which a cell or the row's name opens. */
export function renderMatrix(comparison: Comparison): Markup {
  const { columns, rows, noun } = comparison
  const labels = columns.map(({ label }) => label)
  const notRun = notRunIn(comparison).map((one) => markup` <small>${notRunText(one, noun)}</small>`)
  const groups = [...Map.groupBy(rows, ({ group }) => group)].map(
    ([group, members]) => markup`
<tbody data-group="${group}"><tr class="heading"><th scope="rowgroup" colspan="${labels.length + 1}">${GROUPS[group]} <span class="count">${members.length}</span>${group === 'not-run' && notRun}</th></tr>${members.map((row) => renderRow(row, labels))}
</tbody>`,
  )
  return markup`<table class="matrix" style="--releases:${labels.length}"><thead><tr><th scope="col">${noun}</th>${labels.map(
    (label) => markup`<th scope="col">${label}</th>`,
  )}</tr></thead>${groups}</table>`
}

function renderRow(row: Row, labels: string[]): Markup {
  const { id, claim, change } = row
  const cells = row.cells.map((cell, at) => ({ cell, label: labels[at] ?? '' }))
  const problem = row.cells.flatMap(({ problems }) => problems)[0]
  const isHazard = row.cells.some(({ results }) => results.some(({ hazard }) => hazard))
  const panels = failedFirst(cells, ({ cell }) => cell.problems.length > 0).map(
    ({ cell, label }) => hasEvidence(cell) && renderPanel(row, label, cell),
  )
  const subject = [
    markup`<a href="#${anchorOf(id)}"><code>${id}</code></a> `,
    isHazard && markup`<span class="badge hazard">hazard</span> `,
    claim && markup`<span class="claim">${claim}</span> `,
    change?.kind === 'claim' && markup`<span class="change">${clip(change.what, LONGEST_GIST)}</span> `,
    problem && markup`<span class="why">${clip(gistOf(problem), LONGEST_GIST)}</span>`,
  ]
  return markup`
<tr class="row" id="${anchorOf(id)}" data-area="${areaOf(id)}" data-tags="${tagsOf(row, isHazard)}"><th scope="row">${subject}</th>${cells.map(
    ({ cell, label }) => markup`<td>${renderCell(id, label, cell)}</td>`,
  )}</tr>
<tr class="evidence"><td colspan="${labels.length + 1}">${panels}</td></tr>`
}

function hasEvidence({ results, problems }: Cell): boolean {
  return results.length + problems.length > 0
}

function renderCell(id: string, label: string, cell: Cell): Markup {
  if (!hasEvidence(cell)) return markup`<span class="cell ${cell.state}">${cell.text}</span>`
  const tone = toneOf(cell) as State
  return markup`<a class="cell ${tone}" href="#${anchorOf(id, label)}" aria-label="${id} on DSH ${label}: ${cell.text}">${SYMBOLS[tone]}${cell.text}</a>`
}

function tagsOf({ cells, change }: Row, isHazard: boolean): string {
  const tags = [
    ...cells.flatMap(({ state, results, problems }) => [
      state,
      ...results.map(({ via }) => via),
      problems.length > 0 && 'problem',
    ]),
    isHazard && 'hazard',
    change && 'differs',
  ]
  return [...new Set(tags.filter(Boolean))].join(' ')
}

/** The one thing to know of a problem before opening it. */
function gistOf({ result, causes }: Problem): string {
  const check = result?.status === 'fail' ? result.evidence.find(({ ok }) => !ok) : undefined
  if (!check) return (result?.status === 'fail' && result.error) || causes.join('; ')
  return check.findings?.[0]?.cause ?? `${check.name}: expected ${check.expected}, observed ${check.observed}`
}
