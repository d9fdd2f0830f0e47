import { code, leadingCode, page, plain, prose } from '../../report/markdown/escape.ts'
import { markup } from '../../report/markup.ts'
import type { Group, Item, Outline, Span } from './outline.ts'

/** `preface` is Markdown, to stand below the title. */
export function renderMarkdown({ title, summary, chapters }: Outline, preface: string[] = []): string {
  return page([
    `# ${plain(title)}`,
    ...preface,
    summary.map((line) => `- ${leading(plain(line))}`).join('\n'),
    ...chapters.flatMap((chapter) => [`## ${plain(chapter.title)}`, ...chapter.groups.flatMap(groupBlocks)]),
  ])
}

function groupBlocks({ title, items, count, isFolded }: Group): string[] {
  const list = items.map(itemLines).join('\n')
  if (isFolded) return [markup`<details><summary>${title} (${count})</summary>`.source, list, '</details>']
  return [title && `### ${plain(title)}`, list]
}

function itemLines({ head, details }: Item): string {
  return [`- ${lineOf(head)}`, ...details.map(([label, line]) => `  - ${lineOf([`${label}: `, ...line])}`)].join('\n')
}

function lineOf(spans: Span[]): string {
  const written = spans.map((span, at) => {
    if (typeof span === 'string') return plain(span.replaceAll('\n', ' '))
    return 'code' in span ? (at === 0 ? leadingCode : code)(span.code) : prose(span.prose.replaceAll('\n', ' '))
  })
  return leading(written.join(''))
}

/** At the start of an item, `- ` or `1. ` would open another list, and spaces a block of code. */
function leading(text: string): string {
  return text.replace(/^[\s+=-]|(?<=^\d+)[.)](?=\s)/, (character) => `&#${character.charCodeAt(0)};`)
}
