import { duration } from '../../../files/text.ts'
import type { Cell } from '../cells.ts'
import type { Row } from '../compare.ts'
import { type Markup, markup } from '../markup.ts'
import type { Check, Finding, Result } from '../results.ts'
import { whyNotPassed } from '../verdict.ts'
import { borrowedInFull } from '../wording.ts'
import { anchorOf } from './anchors.ts'
import { renderTurn } from './turn.ts'
import { badge, block, diffBlock, value } from './values.ts'

type Fact = [name: string, text: string | false | undefined]

export function toneOf({ problems, state }: Cell): string {
  return problems.length > 0 ? 'fail' : state
}

/** All that one run saw of one row, with what failed first. */
export function renderPanel({ id, claim }: Row, label: string, cell: Cell): Markup {
  const { results, problems } = cell
  const anchor = anchorOf(id, label)
  const causesOf = (result?: Result): string[] =>
    problems.filter((problem) => problem.result === result).flatMap(({ causes }) => causes)
  const step = (result: Result): Markup =>
    markup`<details class="step"${Boolean(causesOf(result).length > 0 || result.warnings?.length) && markup` open`}><summary>${badge(result.status)} <code>${result.id.slice(result.id.lastIndexOf('/') + 1)}</code> ${result.claim}</summary>${renderResult(result, causesOf(result))}</details>`
  const body = failedFirst(results, (result) => causesOf(result).length > 0).map((result) =>
    result.id === id
      ? markup`${result.claim !== claim && markup`<p>${result.claim}</p>`}${renderResult(result, causesOf(result))}`
      : step(result),
  )
  return markup`
<section class="panel ${problems.length > 0 && 'problem'}" id="${anchor}" tabindex="-1">
<header><h3>DSH ${label} ${badge(toneOf(cell), cell.text)}</h3><a class="permalink" href="#${anchor}">Link</a><button type="button" class="close">Close</button></header>
${causesOf().map((cause) => markup`<p class="why">${cause}</p>`)}${body}
</section>`
}

export function failedFirst<Item>(items: Item[], hasFailed: (item: Item) => boolean): Item[] {
  return [...items.filter(hasFailed), ...items.filter((item) => !hasFailed(item))]
}

function renderResult(result: Result, causes: string[]): Markup {
  const { status, evidence, warnings = [], timeline = [], rerun, screenshot } = result
  const caveats: Fact[] = [
    ['problem', causes.join('\n')],
    ['reason', (status === 'unsupported' || status === 'expected-fail') && whyNotPassed(result)],
    ['ran on', result.borrowed && borrowedInFull(result.borrowed)],
    ['what to do', result.advice],
  ]
  const facts: Fact[] = [
    ['notes', result.notes?.join('\n')],
    ['control', result.control && [result.control, result.controlNote].filter(Boolean).join(': ')],
    ['at', result.place],
    ['source', result.source],
    ['adapter', result.adapter],
    ['took', status !== 'unsupported' && duration(result.ms)],
  ]
  return markup`${[
    renderFacts(caveats),
    result.error && block(result.error, 'error'),
    evidence.filter(({ ok }) => !ok).map(renderCheck),
    warnings.map(
      (warning) => markup`<div class="check warning"><h4><b>!</b> warning</h4>${renderFinding(warning)}</div>`,
    ),
    rerun &&
      markup`<div class="rerun"><code class="command">${rerun}</code><button type="button" class="copy" aria-live="polite">Copy the rerun command</button></div>`,
    evidence.filter(({ ok }) => ok).map(renderCheck),
    renderFacts(facts),
    screenshot && markup`<img src="data:image/png;base64,${screenshot}" alt="DSH's page, as the run saw it">`,
    timeline.length > 0 && renderTurn(timeline),
  ]}`
}

function renderFacts(facts: Fact[]): Markup | false {
  const items = facts.flatMap(([name, text]) => (text ? markup`<dt>${name}</dt> <dd>${text}</dd> ` : []))
  return items.length > 0 && markup`<dl>${items}</dl>`
}

function renderCheck({ name, ok, expected, observed, findings = [], place, diff }: Check): Markup {
  const seen = findings.length > 0 ? findings.map(renderFinding) : value(observed)
  return markup`
<div class="check ${ok ? 'pass' : 'fail'}"><h4><b>${ok ? '✓' : '✗'}</b> ${name} ${place && markup`<code class="muted">${place}</code>`}</h4>
<dl><dt>expected</dt> <dd>${value(expected)}</dd> <dt>observed</dt> <dd>${seen}</dd></dl>${diff && diffBlock(diff)}</div>`
}

function renderFinding({ code, cause, cure, place, row }: Finding): Markup {
  const where = [place, row && `row ${row}`, code].filter(Boolean).join(' · ')
  return markup`<div class="finding"><p>${cause}</p> ${cure && markup`<p><strong>Cure:</strong> ${cure}</p>`} <code class="muted">${where}</code></div>`
}
