// Secrets that can be recognised without being known.
import { isSecretField, isSecretSetting } from './names.ts'

export interface Span {
  start: number
  end: number
  /** `kind/name`. */
  label: string
}

/** Shorter values are too likely to be ordinary words or numbers. */
export const SHORTEST_SECRET = 8
const SHORTEST_PASSWORD = 6

const SHAPES: [label: string, pattern: RegExp][] = [
  ['key/private', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]{0,16384}?-----END [A-Z ]{0,20}PRIVATE KEY-----/g],
  ['key/sk', /(?<=^|[^\w-]|\\[nrt]|%[0-9A-F]{2})sk-[\w-]{20,}/g],
  ['key/aws', /(?<=^|\W|\\[nrt])(?:AKIA|ASIA)[A-Z0-9]{16}\b/g],
  ['key/google', /(?<=^|\W|\\[nrt])AIza[\w-]{35}/g],
  ['token/github', /(?<=^|\W|\\[nrt])(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})/g],
  ['token/npm', /(?<=^|\W|\\[nrt])npm_[A-Za-z0-9]{36}\b/g],
  ['token/slack', /(?<=^|\W|\\[nrt])xox[abprs]-[\w-]{10,}/g],
  ['token/jwt', /(?<=^|[^\w-]|\\[nrt])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g],
  ['token/bearer', /(?<=\b[Bb]earer )[\w.~+/-]{20,}=*/g],
  // A password that is not encoded may hold an @ itself: the last one ends it.
  ['password/url', /(?<=:\/\/[^\s:/"'<]{0,100}:)(?:(?!["'`][,}\]])[^\s/<]){1,200}(?=@)/g],
]

/** A name, and what binds a value to it in a .env file, a query, a flag, JSON, YAML or an inspected object. */
const BINDING = /(?<=^|[^\w\\-]|\\[nrt])(-{0,2})([A-Za-z_][\w-]{0,60})(\\{0,3}["']?[ \t]?[=:][ \t]?)(\\{0,3}["'])?/g
const LONGEST_VALUE = 4096
/** Up to a space, an escaped line break, the quote that ends the text around it, or the next `name=`. */
const BARE_VALUE = /^(?:(?![,;&][\w-]{1,60}=|,\\*["']|\\+[nrt]|\\*["'`](?!\w))\S)*/
const SCHEME = /^(?:Bearer|Basic|Token) /i
/** What stands for a value in a program or a document. */
const STAND_IN = /^(?:\$[{(]|\$[A-Z_]+$|\{\{|[<[{=/]\W|<|[A-Za-z_.]+\()/

export function spansByShape(text: string): Span[] {
  const bound: Span[] = []
  for (const match of text.matchAll(BINDING)) {
    if (match.index >= (bound.at(-1)?.end ?? 0)) bound.push(...boundValue(text, match))
  }
  const shaped = SHAPES.filter(([, pattern]) => text.search(pattern) >= 0).flatMap(([label, pattern]) =>
    spansOf(text, pattern, label),
  )
  if (bound.length === 0) return shaped
  // Among spans of one length, the first names the secret.
  const isVariable = ({ label }: Span): boolean => label.startsWith('env/')
  return [...bound.filter(isVariable), ...shaped, ...bound.filter((span) => !isVariable(span))]
}

export function spansOf(text: string, pattern: RegExp, label: string): Span[] {
  return Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
    label,
  }))
}

function boundValue(text: string, match: RegExpExecArray): Span[] {
  const [head, , name = '', binder = '', quote] = match
  const isVariable = binder === '=' && /^[A-Z][A-Z0-9_]*$/.test(name)
  if (!(isVariable ? isSecretSetting(name) : isSecretField(name))) return []
  const after = match.index + head.length
  const scheme = SCHEME.exec(text.slice(after, after + 7))?.[0] ?? ''
  const start = after + scheme.length
  const rest = text.slice(start, start + LONGEST_VALUE)
  const value = quotedValue(rest, quote) ?? BARE_VALUE.exec(rest)?.[0].replace(/[,;)\]}]{1,8}$/, '') ?? ''
  const isSecret = isVariable ? isLongEnough(name, value) : looksSecret(name, value, Boolean(quote || scheme))
  if (!isSecret || STAND_IN.test(value)) return []
  return [{ start, end: start + value.length, label: `${isVariable ? 'env' : 'field'}/${name}` }]
}

function quotedValue(rest: string, quote: string | undefined): string | undefined {
  if (!quote) return undefined
  const end = rest.search(new RegExp(`(?<!\\\\)${quote.replaceAll('\\', '\\\\')}(?!\\w)`))
  return end < 0 ? undefined : rest.slice(0, end)
}

function isLongEnough(name: string, value: string): boolean {
  return value.length >= (/pass/i.test(name) ? SHORTEST_PASSWORD : SHORTEST_SECRET)
}

/** Tells a secret from prose, and from a word of code such as `password: options.password` or `token: 'identifier'`. */
export function looksSecret(name: string, value: string, isQuoted: boolean): boolean {
  if (!isLongEnough(name, value) || /<redacted:|^[A-Z]+_[A-Z_]+\W{0,3}$/.test(value)) return false
  return /\d/.test(value) ? !/^[a-z]+ [a-z]+ /i.test(value) : isQuoted && !/\s/.test(value) && !/token/i.test(name)
}
