/** Controls, separators and direction overrides that steer a terminal, and code points that XML forbids. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu

/** Spells out, as `\u001b`, each character that no view may pass on. Line feeds and tabs stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\r' ? '\\r' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** As `printable`, with line feeds and tabs spelt out too. */
export function oneLine(text: string): string {
  return printable(text).replaceAll('\n', '\\n').replaceAll('\t', '\\t')
}

/** Keeps both ends of a long text, since the cause of a crash is often at the end. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text
  const half = Math.floor(most / 2)
  return `${text.slice(0, half)} [… ${text.length - 2 * half} characters …] ${text.slice(-half)}`.toWellFormed()
}

/** Puts `label` before the first line, and lines the others up under it. */
export function hanging(label: string, text: string): string {
  return label + printable(text).replaceAll('\n', `\n${' '.repeat(label.length)}`)
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ')
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`
}

/** An order that is the same in every locale. */
export function byCodeUnit(a: string, b: string): number {
  return Number(a > b) - Number(a < b)
}
