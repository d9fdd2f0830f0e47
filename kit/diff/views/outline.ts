// A diff as headings and items, which each view then writes in its own way.

/** Plain words, a name to set as code, or a sentence whose backticks mark code. */
export type Span = string | { code: string } | { prose: string }

export interface Item {
  head: Span[]
  /** Lines below it, each with a label such as `was`. */
  details: [label: string, line: Span[]][]
}

export interface Group {
  title: string
  items: Item[]
  /** How many differences the items stand for. */
  count: number
  /** Few readers want it, so a view may show its title alone. */
  isFolded?: boolean
}

export interface Chapter {
  title: string
  tone: 'fail' | 'warning' | 'pass' | 'event'
  groups: Group[]
}

export interface Outline {
  title: string
  summary: string[]
  chapters: Chapter[]
}

export function groupOf(title: string, items: Item[]): Group {
  return { title, items, count: items.length }
}

export function withoutEmpty(chapters: Chapter[]): Chapter[] {
  return chapters
    .map((chapter) => ({ ...chapter, groups: chapter.groups.filter(({ items }) => items.length > 0) }))
    .filter(({ groups }) => groups.length > 0)
}

export function codeList(names: string[], separator = ', '): Span[] {
  return names.flatMap((name, at) => (at === 0 ? [{ code: name }] : [separator, { code: name }]))
}

export function textOf(spans: Span[]): string {
  return spans.map((span) => (typeof span === 'string' ? span : 'code' in span ? span.code : span.prose)).join('')
}
