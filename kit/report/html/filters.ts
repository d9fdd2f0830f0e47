import { type Comparison, GROUPS } from '../compare.ts'
import { type Markup, markup } from '../markup.ts'
import { STATUSES, VIAS } from '../results.ts'
import { areaOf } from '../tally.ts'

/** Only the script can filter, so it is the script that shows this form. A choice of one is left out. */
export function renderFilters({ columns, rows, noun }: Comparison): Markup {
  const results = columns.flatMap(({ run }) => run.results)
  const groups = Map.groupBy(rows, ({ group }) => group)
  const areas = noun === 'plugin' ? [] : [...new Set(rows.map(({ id }) => areaOf(id)))].toSorted()
  const fields = [
    choice(
      'group',
      [...groups].map(([group, { length }]) => [group, `${GROUPS[group]} (${length})`]),
    ),
    choice(
      'area',
      areas.map((area) => [area, area]),
    ),
    choice(
      'status',
      STATUSES.map((status) => [status, status]),
    ),
    choice(
      'via',
      VIAS.filter((via) => results.some((result) => result.via === via)).map((via) => [via, via]),
    ),
    toggle('problem', 'problems'),
    columns.length > 1 && toggle('differs', 'differences'),
    results.some(({ hazard }) => hazard) && toggle('hazard', 'hazards'),
  ]
  return markup`<form class="filters" role="search" autocomplete="off" hidden>
<input type="search" name="words" aria-label="search" placeholder="Search, errors too">
${fields}
<output class="muted"></output>
</form>`
}

function choice(name: string, options: [value: string, text: string][]): Markup | undefined {
  if (options.length < 2) return undefined
  return markup`<select name="${name}" aria-label="${name}"><option value="">any ${name}</option>${options.map(
    ([value, text]) => markup`<option value="${value}">${text}</option>`,
  )}</select>`
}

function toggle(name: string, label: string): Markup {
  return markup`<label><input type="checkbox" name="${name}"> ${label}</label>`
}
