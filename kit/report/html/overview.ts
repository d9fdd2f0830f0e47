import { counted } from '../../../files/text.ts'
import { type Column, type Comparison, notRunIn, notRunText, whatChanged } from '../compare.ts'
import { type Markup, markup } from '../markup.ts'
import { rangeVerdicts } from '../ranges.ts'
import { STATUSES } from '../results.ts'
import { breakdown, byLoan, countedIn, statusCounts, withStatus } from '../tally.ts'
import { exitCodeOf, problemsOf, shortfallOf } from '../verdict.ts'
import { badge, block } from './values.ts'

/** Each run at a glance. What qualifies its counts stays in view; the rest unfolds. */
export function renderRuns(comparison: Comparison): Markup {
  const notRun = notRunIn(comparison)
  const cards = comparison.columns.map((column) => {
    const { label, run } = column
    const { results } = countedIn(run)
    const shortfall = shortfallOf(run)
    const skipped = notRun.find((one) => one.label === label)
    const caveats = [
      skipped ? notRunText(skipped, comparison.noun) : run.filters?.length && `Filters: ${run.filters.join(' ')}`,
      ...[...byLoan(run.results)].map(([loan, members]) => `${statusCounts(members)} on ${loan}`),
    ]
    const bar = STATUSES.map(
      (status) => markup`<i class="${status}" style="flex:${withStatus(results, status).length}"></i>`,
    )
    return markup`
<section class="card">
<h2>DSH ${label} ${verdictOf(column)}</h2>
<div class="bar">${bar}</div>
<p>${statusCounts(results)}${run.shard && ` in shard ${run.shard.index}/${run.shard.count}`}</p>
${shortfall && block(shortfall, 'error')}${caveats.map((caveat) => (caveat ? markup`<p class="muted">${caveat}</p>` : ''))}${details(column)}
</section>`
  })
  return markup`<div class="cards">${cards}</div>`
}

function verdictOf({ run }: Column): Markup {
  const exitCode = exitCodeOf(run)
  if (exitCode === 0) return badge('pass', 'as expected')
  if (exitCode === 1) return badge('fail', counted(problemsOf(run).length, 'problem'))
  return badge('fail', run.error !== undefined && run.results.length > 0 ? 'not all ran' : 'nothing ran')
}

function details({ run }: Column): Markup | undefined {
  const addOns = Object.entries(run.runtime.addOns ?? {}).map(([name, version]) => `${name} ${version}`)
  const rows = [...breakdown(run), ...(addOns.length > 0 ? [['add-ons', addOns.join('\n')]] : [])]
  if (rows.length === 0) return undefined
  return markup`<details><summary class="muted">Totals, and what the kit added</summary><dl>${rows.map(
    ([name, text]) => markup`<dt>${name}</dt><dd>${text}</dd>`,
  )}</dl></details>`
}

export function renderRanges({ columns }: Comparison): Markup | undefined {
  const items = rangeVerdicts(columns.map(({ run }) => run)).map(
    ({ plugin, statements, engines }) =>
      markup`<dt><code>${plugin}</code></dt><dd>${statements.map((statement) => `It ${statement}.\n`)}${engines && markup`For its package.json: <code class="command">${engines}</code>`}</dd>`,
  )
  return items.length > 0 ? markup`<h2>Version ranges</h2><dl class="card">${items}</dl>` : undefined
}

export function renderAddOns(comparison: Comparison): Markup | undefined {
  const items = whatChanged(comparison)
    .filter(({ kind }) => kind === 'add-on')
    .map(({ id, what }) => markup`<dt><code>${id}</code></dt><dd>${what}</dd>`)
  return items.length > 0 ? markup`<h2>Add-ons that differ</h2><dl class="card">${items}</dl>` : undefined
}
