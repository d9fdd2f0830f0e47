import { htmlDocument } from '../../report/html/document.ts'
import { type Markup, markup } from '../../report/markup.ts'
import type { Chapter, Group, Item, Outline, Span } from './outline.ts'

const OWN_STYLE = `
nav { display: flex; flex-wrap: wrap; gap: .4rem; margin: .8rem 0 }
nav .badge { white-space: normal }
section > h2 { padding-left: .6rem; border-left: 4px solid var(--tone) }
details { margin: .5rem 0 }
summary { cursor: pointer; font-weight: 600 }
ul { margin: .3rem 0; padding: 0; list-style: none }
li { padding: .35rem 0; border-top: 1px solid var(--line); white-space: pre-wrap }
li dl { margin: .1rem 0 0 1rem; grid-template-columns: fit-content(30%) minmax(0, 1fr) }
code { padding: 0 .2em; border-radius: 4px; background: color-mix(in srgb, var(--muted) 12%, transparent) }
`

/** One page that needs no other file, and no script. */
export function renderHtml({ title, summary, chapters }: Outline): string {
  const body = markup`<header>
<p class="brand">dsh-kit diff</p>
<h1>${title}</h1>
${summary.map((line) => markup`<p>${line}</p>`)}
<nav>${chapters.map((chapter) => markup`<a class="badge ${chapter.tone}" href="#${anchorOf(chapter.title)}">${chapter.title}</a>`)}</nav>
</header>
<main>
${chapters.map(chapterOf)}
</main>`
  return htmlDocument({ title, style: OWN_STYLE, body })
}

/** By name, so that a link still leads there once the page is made again. */
function anchorOf(title: string): string {
  return title.replace(/[^\w.-]/gu, (character) =>
    character === ' ' ? '+' : `~${character.codePointAt(0)?.toString(16)}~`,
  )
}

function chapterOf({ title, tone, groups }: Chapter): Markup {
  return markup`<section id="${anchorOf(title)}" class="${tone}"><h2>${title}</h2>${groups.map(groupOf)}</section>\n`
}

function groupOf({ title, items, count, isFolded }: Group): Markup {
  const list = markup`<ul>${items.map(itemOf)}</ul>`
  if (!title) return markup`<div class="card">${list}</div>`
  return markup`<details class="card"${!isFolded && markup` open`}><summary>${title} <span class="muted">${count}</span></summary>${list}</details>\n`
}

function itemOf({ head, details }: Item): Markup {
  const lines = details.map(([label, line]) => markup`<dt>${label}</dt><dd>${line.map(spanOf)}</dd>`)
  return markup`<li>${head.map(spanOf)}${lines.length > 0 && markup`<dl>${lines}</dl>`}</li>\n`
}

function spanOf(span: Span): Markup {
  if (typeof span === 'string') return markup`${span}`
  if ('code' in span) return markup`<code>${span.code}</code>`
  return markup`${span.prose.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? spanOf({ code: part }) : part))}`
}
