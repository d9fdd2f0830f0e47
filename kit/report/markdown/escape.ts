import { oneLine, printable } from '../../../files/text.ts'

/** Renderers disagree on a backslash before these. */
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '`': '&#96;' }

/** An underscore inside a word never makes emphasis, so `tool_call` stays readable. The last two stop autolinks. */
const ACTIVE = /[\\*[\]|~$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu

/** Text that means only itself in Markdown, anywhere but at the start of a line. */
export function plain(text: string): string {
  return oneLine(text)
    .replace(ACTIVE, '\\$&')
    .replace(/[&<>`]/g, (character) => ENTITIES[character] ?? character)
}

/** A code span, or plain text where renderers disagree on what a span would hold. */
export function code(text: string): string {
  const line = oneLine(text)
  return /^$|^\s|\s$|[`<|]/.test(line) ? plain(text) : `\`${line}\``
}

/** A sentence by a contract's author. Words in backticks are set as code; nothing else is markup. */
export function prose(text: string): string {
  const parts = text.split(/(?<!`)`([^`<|\s](?:[^`<|]*[^`<|\s])?)`(?!`)/)
  return parts.map((part, position) => (position % 2 === 1 ? code(part) : plain(part))).join('')
}

/** As `code`, for the start of a list item, where a leading `-` or `1.` would open another block. */
export function leadingCode(text: string): string {
  return code(text).replace(/^[\s\d+=-]/, (character) => `&#${character.charCodeAt(0)};`)
}

/** A block of code, behind a fence that nothing in it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}text\n${printable(text)}\n${fence}`
}

/** Cells must be escaped already. */
export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

export function page(blocks: string[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
