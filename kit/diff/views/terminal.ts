import { hanging, oneLine } from '../../../files/text.ts'
import type { Paint, Style } from '../../report/terminal/paint.ts'
import { type Chapter, type Group, type Item, type Outline, textOf } from './outline.ts'

const STYLES: Record<Chapter['tone'], Style> = { fail: 'red', warning: 'yellow', pass: 'green', event: 'dim' }

/** The summary stands last, where a terminal leaves the reader. */
export function renderTerminal({ title, summary, chapters }: Outline, paint: Paint): string {
  const blocks = chapters.map(({ title: heading, tone, groups }) =>
    [paint('bold', paint(STYLES[tone], oneLine(heading))), ...groups.map((group) => groupText(group, paint))].join(
      '\n',
    ),
  )
  return [...blocks, [paint('bold', oneLine(title)), ...summary.map(oneLine)].join('\n')].join('\n\n')
}

function groupText({ title, items, count, isFolded }: Group, paint: Paint): string {
  if (isFolded) return `\n  ${paint('bold', title)} ${paint('dim', `(${count}; --all lists them)`)}`
  return [
    ...(title ? [`\n  ${paint('bold', oneLine(title))}`] : []),
    ...items.map((item) => itemText(item, title ? '    ' : '  ')),
  ].join('\n')
}

function itemText({ head, details }: Item, margin: string): string {
  const lines = details.map(([label, line]) => hanging(`${margin}  ${oneLine(label)}: `, textOf(line)))
  return [hanging(margin, textOf(head)), ...lines].join('\n')
}
