export const MATRIX_STYLE = `
body > footer { margin-top: 1.5rem }
summary, button { cursor: pointer }
button, select, [type=search] {
  padding: .3rem .6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit;
}
.headline { font-size: 1.05rem; font-weight: 600 }
.notice { margin: .8rem 0; padding: .7rem 1rem; border: 1px solid var(--amber); border-radius: 10px; background: var(--card) }
.cards { align-items: start; font-size: .9rem }
.filters {
  position: sticky; top: 0; z-index: 2; display: flex; flex-wrap: wrap; align-items: center; gap: .4rem .6rem;
  padding: .6rem 0; background: var(--page); font-size: .9rem;
}
.filters [type=search] { flex: 1 1 14rem; min-width: 0 }
.filters select { width: 7.5rem }
.filters output { min-width: 5.5rem; text-align: right }

.matrix { table-layout: fixed; background: var(--card); box-shadow: 0 0 0 1px var(--line) }
.matrix thead { position: sticky; top: var(--filters, 0); z-index: 1; background: var(--card); box-shadow: 0 1px var(--line) }
.matrix thead th { color: var(--ink); font-weight: 700 }
.matrix thead th + th { width: min(11rem, 74vw / (var(--releases) + 1)); text-align: center }
.heading th { padding-top: .6rem; background: var(--page); font-weight: 700 }
.heading small { display: block; color: var(--muted); font-weight: 400 }
.count { margin-left: .3rem; color: var(--muted); font-weight: 400 }
.row { scroll-margin-top: calc(var(--filters, 0px) + var(--headings, 2.4rem)) }
.row.selected { box-shadow: inset 3px 0 var(--blue) }
.row code { font-weight: 700 }
.row td { padding: .35rem .25rem }
.claim, .why, .change { display: block; font-size: .87rem }
.claim { color: var(--muted) }
.why { color: var(--red) }
.change { color: var(--amber) }
.cell {
  display: block; padding: .25rem .3rem; border-radius: 6px; color: var(--tone); font-size: .82rem; font-weight: 600; text-align: center;
}
a.cell { background: color-mix(in srgb, var(--tone) 13%, transparent) }
a.cell.fail { background: var(--tone); color: var(--card) }
a.cell[aria-expanded=true] { outline: 2px solid var(--blue); outline-offset: 1px }
span.cell { font-weight: 400 }

.matrix .evidence { border: 0 }
.evidence > td { padding: 0 }
.panel {
  margin: .2rem .6rem .8rem; padding: .3rem .9rem .8rem; border: 1px solid var(--line); border-radius: 8px; outline: 0;
  scroll-margin-top: 9rem;
}
.panel.problem { border-color: var(--red) }
.panel > header { display: flex; align-items: baseline; gap: .8rem }
.panel h3 { flex: 1; margin: .4rem 0 }
.panel h3 .badge { white-space: normal }
.panel button, .permalink { flex: none; font-size: .82rem }
.panel dl { grid-template-columns: 5.5rem minmax(0, 1fr); font-size: .87rem }
.panel img { max-width: 100%; border: 1px solid var(--line); border-radius: 6px }
html:not(.scripted) :is(button, .panel:not(.problem, :target, .row:target + tr *)) { display: none }
.step { padding: .3rem 0; border-top: 1px solid var(--line) }
.check { margin: .4rem 0; padding: .2rem .7rem; border-left: 3px solid var(--tone) }
.check:not(.pass) { background: color-mix(in srgb, var(--tone) 7%, transparent) }
.check h4, .check dl { margin: .1rem 0 }
.check b { color: var(--tone) }
.check h4 code { font-weight: 400 }
.finding { margin-bottom: .3rem; white-space: normal }
.finding p { white-space: pre-wrap }
.error, .diff { margin: .4rem 0; padding: .5rem .7rem; border-radius: 6px }
.diff { background: var(--card) }
.diff span { display: block }
.diff :is(.added, .removed, .hunk), .timeline .failed pre { background: color-mix(in srgb, var(--tone) 11%, transparent); color: var(--tone) }
.rerun { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem .8rem; margin: .6rem 0; padding: .4rem .7rem; border-radius: 6px; background: var(--page) }
.command { flex: 1 1 16rem; white-space: pre-wrap; user-select: all }

.timeline { margin: 0; padding: 0; list-style: none; font-size: 13px }
.timeline li:not(.gap) { display: grid; grid-template-columns: 4.6rem 6.5rem minmax(0, 1fr) }
.timeline li > span { padding-right: .7rem; text-align: right; font-variant-numeric: tabular-nums }
.timeline b { padding: 0 0 .2rem .7rem; border-left: 2px solid var(--tone); color: var(--tone) }
.gap { margin: .3rem 0; padding: .2rem 0; border-block: 1px dashed var(--line); color: var(--amber) }
.gap ol { color: var(--ink) }

@media (max-width: 48rem), (max-height: 30rem) { .filters { position: static } }
/* A row's name takes a line of its own, so that every release keeps its column. */
@media (max-width: 48rem) {
  body { padding-inline: .5rem }
  .filters [type=search] { flex-basis: 100% }
  .filters select { flex: 1 1 40% }
  .filters output { flex: 1 }
  .matrix, .matrix :is(thead, tbody, .evidence, .evidence > td, .heading, .heading th) { display: block }
  .matrix :is(thead tr, .row) { display: grid; grid-template-columns: repeat(var(--releases), minmax(0, 1fr)) }
  .matrix thead th:first-child { display: none }
  .matrix thead th + th { width: auto; padding-inline: .15rem; font-size: .82rem }
  .row th { grid-column: 1 / -1; padding-bottom: 0 }
  .cell { padding-inline: .1rem; font-size: .75rem }
  .panel { margin-inline: .2rem; padding-inline: .4rem }
  .panel dl, dl { display: block }
  .check { padding-inline: .4rem }
  .timeline li:not(.gap) { grid-template-columns: auto 1fr }
  .timeline li > span { order: 1 }
  .timeline b { padding: .3rem 0 0; border: 0 }
  .timeline pre { grid-column: 1 / -1; order: 2 }
}
`
