import { type Markup, markup } from '../markup.ts'

const QUOTED = /(["'`])(?:\\.|(?!\1)[^\\])*\1?/g
const UNESCAPED: Record<string, string> = { '\\n': '\n', '\\"': '"' }
const DIFF_TONES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' }

export function badge(tone: string, text = tone): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`
}

/** A check writes its values on one line. Here each `\n` inside quotes is a line break again. */
export function value(text: string): Markup {
  const unfolded = (quoted: string): string => quoted.replace(/\\./g, (escape) => UNESCAPED[escape] ?? escape)
  return block(text.includes('\n') ? text : text.replace(QUOTED, unfolded))
}

/** A parser drops the first line break after `<pre>`, so one is there to be dropped. */
export function block(text: string, tone = ''): Markup {
  return markup`<pre class="${tone}">\n${text}</pre>`
}

export function diffBlock(diff: string): Markup {
  const lines = diff.trimEnd().split(/(?<=\n)/)
  return markup`<pre class="diff">${lines.map((line) => markup`<span class="${DIFF_TONES[line.charAt(0)]}">${line}</span>`)}</pre>`
}
