import { changeCounts, type Comparison } from '../compare.ts'
import { markup } from '../markup.ts'
import { htmlDocument } from './document.ts'
import { renderFilters } from './filters.ts'
import { MATRIX_STYLE } from './matrix-style.ts'
import { renderMatrix } from './matrix.ts'
import { renderAddOns, renderRanges, renderRuns } from './overview.ts'
import { SCRIPT } from './script.ts'

/** One page that needs no other file. It reads well without scripts; only the filters and copying need them. */
export function renderHtml(comparison: Comparison): string {
  const { columns } = comparison
  const title = `DSH ${columns.map(({ label }) => label).join(' · ')}`
  const commands = [...new Set(columns.map(({ run }) => run.command))].join(', ')
  const body = markup`<header>
<p class="brand">dsh-kit ${commands}</p>
<h1>${title}</h1>
${columns.length > 1 && markup`<p class="headline">${changeCounts(comparison)}.</p>`}
</header>
<main>
${renderFilters(comparison)}
<p class="notice lost" role="status" hidden>This report has no entry for the link that you followed.</p>
<p class="notice nothing" role="status" hidden>Nothing matches this search and these filters. <button type="button" class="clear">Clear them</button></p>
${renderRuns(comparison)}
${renderMatrix(comparison)}
${renderRanges(comparison)}
${renderAddOns(comparison)}
</main>
<footer class="muted">Observed in real DSH processes. Only the model was scripted.</footer>`
  return htmlDocument({ title, style: MATRIX_STYLE, body, script: SCRIPT })
}
