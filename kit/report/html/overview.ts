import { type Column, type Comparison, whatChanged } from '../compare.ts'
import { type Markup, markup } from '../markup.ts'
import { STATUSES } from '../results.ts'
import { breakdown, statusCounts, withStatus } from '../tally.ts'
import { counted } from '../../../files/text.ts'
import { exitCodeOf, problemsOf } from '../verdict.ts'
import { anchorOf } from './entries.ts'

/** One run at a glance: its verdict, its counts and what it ran on. */
export function renderRunCard({ label, run }: Column): Markup {
  const problems = problemsOf(run)
  const [tone, verdict] = {
    0: ['pass', 'as expected'],
    1: ['fail', counted(problems.length, 'problem')],
    3: ['fail', 'nothing ran'],
  }[exitCodeOf(run)]
  const bar = STATUSES.map(
    (status) => markup`<i class="${status}" style="flex:${withStatus(run.results, status).length}"></i>`,
  )
  const addOns = Object.entries(run.runtime.addOns ?? {})
  const rows = [
    ...breakdown(run),
    ...problems.filter(({ result }) => !result).map(({ id, causes }) => ['gone', `${id}: ${causes.join('; ')}`]),
  ]
  return markup`
<section class="card">
<h2>DSH ${label} <span class="badge ${tone}">${verdict}</span></h2>
<p class="total">${statusCounts(run.results)}${run.shard && ` in shard ${run.shard.index}/${run.shard.count}`}</p>
<div class="bar">${bar}</div>
<dl>${rows.map(([name, text]) => markup`<dt>${name}</dt><dd>${text}</dd>`)}</dl>
${
  addOns.length > 0 &&
  markup`<details><summary class="muted">${counted(addOns.length, 'add-on')}</summary><ul>${addOns.map(
    ([name, version]) => markup`<li><code>${name}</code> ${version}</li>`,
  )}</ul></details>`
}
</section>`
}

export function renderChanges(comparison: Comparison): Markup | undefined {
  const differences = whatChanged(comparison)
  if (!differences) return undefined
  const positions = new Map(comparison.rows.map(({ id }, position) => [id, position]))
  const items = differences.map(({ id, what }) => {
    const position = positions.get(id)
    const name = position === undefined ? id : markup`<a href="#${anchorOf(position)}">${id}</a>`
    return markup`<dt><code>${name}</code></dt><dd>${what}</dd>`
  })
  const body = items.length > 0 ? markup`<dl class="card">${items}</dl>` : markup`<p>Nothing.</p>`
  return markup`<section id="changes"><h2>What changed</h2>${body}</section>`
}
