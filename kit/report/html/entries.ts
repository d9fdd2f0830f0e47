import type { Comparison } from '../compare.ts'
import { type Markup, markup } from '../markup.ts'
import type { Check, Result, TimelineEntry } from '../results.ts'
import { areaOf } from '../tally.ts'
import { duration } from '../../../files/text.ts'
import { problemsOf, whyNotPassed } from '../verdict.ts'
import { borrowedInFull, findingText, observedText } from '../wording.ts'

/** By position, since an id may hold any character. */
export function anchorOf(position: number): string {
  return `result-${position + 1}`
}

/** An entry for each id, with a panel for each run that has it. Those that fail a run start open. */
export function renderEntries({ columns, rows }: Comparison): Markup[] {
  const causesByResult = new Map(
    columns.flatMap(({ run }) => problemsOf(run).map(({ result, causes }) => [result, causes])),
  )
  return rows.map(({ id, claim, cells, differs }, position) => {
    const results = cells.filter((cell) => cell !== undefined)
    const problem = results.some((result) => causesByResult.has(result))
    const hazard = results.some((result) => result.hazard)
    const flaky = results.some((result) => result.flaky)
    const vias = [...new Set(results.map(({ via }) => via))]
    const statuses = results.map(({ status }) => status)
    const tags = [...statuses, ...vias, problem && 'problem', hazard && 'hazard', differs && 'differs'].filter(Boolean)
    const panels = cells.map(
      (cell, column) => cell && panel(cell, causesByResult.get(cell), columns.length > 1 && columns[column]?.label),
    )
    return markup`
<details class="entry" id="${anchorOf(position)}" data-area="${areaOf(id)}" data-tags="${tags.join(' ')}"${problem && markup` open`}>
<summary><span class="statuses">${cells.map((cell) => badge(cell?.status ?? 'absent'))}</span><span class="subject"><code>${id}</code> <span class="claim">${claim}</span></span><span class="remarks">${flaky && badge('flaky')}${hazard && badge('hazard')}${vias.map(badge)}</span></summary>${panels}
</details>`
  })
}

function badge(word: string): Markup {
  return markup`<span class="badge ${word}">${word}</span>`
}

function panel(result: Result, causes: string[] | undefined, label: string | false | undefined): Markup {
  const { status, evidence, timeline = [] } = result
  const facts: [name: string, text: string | false | undefined][] = [
    ['problem', causes?.join('\n')],
    ['reason', (status === 'unsupported' || status === 'expected-fail') && whyNotPassed(result)],
    ['what to do', result.advice],
    ['ran on', result.borrowed && borrowedInFull(result.borrowed)],
    ['warnings', result.warnings?.map(findingText).join('\n')],
    ['notes', result.notes?.join('\n')],
    ['control', result.control && [result.control, result.controlNote].filter(Boolean).join(': ')],
    ['at', result.place],
    ['source', result.source],
    ['adapter', result.adapter],
    ['took', status !== 'unsupported' && duration(result.ms)],
  ]
  return markup`
<div class="panel">${label && markup`<h3>DSH ${label} ${badge(status)}</h3>`}
<dl>${facts.map(([name, text]) => text && markup`<dt>${name}</dt><dd>${text}</dd>`)}${
    result.rerun && markup`<dt>rerun</dt><dd><code class="command">${result.rerun}</code></dd>`
  }</dl>
${result.error && markup`<pre class="error">${result.error}</pre>`}
${evidence.length > 0 && markup`<table class="checks"><thead><tr><th>check</th><th>expected</th><th>observed</th></tr></thead><tbody>${evidence.map(checkRow)}</tbody></table>`}
${timeline.length > 0 && markup`<h4>Timeline</h4><ol class="timeline">${timeline.map(timelineItem)}</ol>`}
</div>`
}

function checkRow(check: Check): Markup {
  const { name, ok, expected, place, diff } = check
  return markup`<tr class="${ok ? 'pass' : 'fail'}"><th scope="row"><b>${ok ? '✓' : '✗'}</b> ${name}${
    place && markup`<br><small class="muted">${place}</small>`
  }</th><td><pre>${expected}</pre></td><td><pre>${observedText(check)}</pre>${diff && markup`<pre class="diff">${diff}</pre>`}</td></tr>`
}

function timelineItem({ ms, kind, text }: TimelineEntry): Markup {
  return markup`<li class="${kind}"><span class="muted">${duration(ms)}</span><b>${kind}</b><pre>${text}</pre></li>`
}
