import { duration } from '../../../files/text.ts'
import { contentsOf, hasFailed, stretchesOf } from '../abridge.ts'
import { type Markup, markup } from '../markup.ts'
import type { TimelineEntry } from '../results.ts'
import { block } from './values.ts'

const MOST_UNFOLDED = 30

/** The released kit kept this many of a turn's last entries, and did not say so. */
const ONCE_KEPT = 200

/** A long turn shows its ends and its failed calls. The rest is folded, and says what it holds. */
export function renderTurn(entries: TimelineEntry[]): Markup {
  const items = stretchesOf(entries, MOST_UNFOLDED).map(({ isShown, entries: members }) =>
    isShown
      ? members.map(item)
      : markup`<li class="gap"><details><summary>${contentsOf(members)} left out here; show them</summary><ol class="timeline">${members.map(item)}</ol></details></li>`,
  )
  const lostItsStart = entries.length === ONCE_KEPT && entries.every(({ kind }) => kind !== 'user')
  const warning = markup`<li class="gap">The start of the turn was left out: the results file holds only its last ${ONCE_KEPT} entries.</li>`
  return markup`<h4>Timeline</h4><ol class="timeline">${lostItsStart && warning}${items}</ol>`
}

function item(entry: TimelineEntry): Markup {
  const { ms, kind, text, leftOut } = entry
  if (leftOut) return markup`<li class="gap">${text}</li>`
  const failed = hasFailed(entry)
  return markup`<li class="${failed ? 'failed' : kind}"><span class="muted">${duration(ms)}</span> <b>${failed ? `✗ ${kind}` : kind}</b> ${block(text)}</li>`
}
