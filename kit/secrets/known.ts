// The secrets that this process has been told of.
import { unescape } from 'node:querystring'
import { endsAsSecret, inWords, isSecretField, isSecretSetting } from './names.ts'
import { SHORTEST_SECRET, type Span, spansByShape, spansOf } from './shapes.ts'
import { ValueSearch, writtenForms } from './written-forms.ts'

/** A longer one is found piece by piece, since an expression has a limit to its size. */
const LONGEST_PIECE = 1000
const PIECES = new RegExp(`[^\\r\\n]{1,${LONGEST_PIECE}}`, 'gu')
const SHORTEST_BESIDE_ITS_NAME = 3

const known = new Map<string, { search: Pick<ValueSearch, 'patternFor'>; label: string }>()

/** `env`: variables, config and patches. `field`: other data, such as HTTP stubs, where fewer names mark a secret. */
export type Source = 'env' | 'field'

/**
 * From now on, hides the secrets in any plain data: what stands under a secret's name, be it text, a number, a list
 * or a map, and what has a secret's shape in any other text, such as the password of a URL.
 */
export function rememberSecrets(data: unknown, source: Source = 'env'): void {
  const [marksText, marksAny] = source === 'env' ? [isSecretSetting, endsAsSecret] : [isSecretField, isSecretField]
  const seen = new Set<unknown>()
  const visit = (value: unknown, name: string, within: string | undefined): void => {
    // `maxTokens` is a count, and `tokens` a list of them.
    const isCount = typeof value === 'number' && /s$/i.test(name)
    const marks = typeof value === 'string' ? marksText(name) : marksAny(name) && !isCount
    const owner = marks ? name : within
    if (typeof value === 'string') rememberShapes(value)
    if (typeof value === 'string' || typeof value === 'number') {
      if (owner) rememberNamed(String(value), owner, source)
    } else if (Array.isArray(value) && !seen.has(value)) {
      seen.add(value)
      // In a command's arguments, a flag names the word after it.
      value.forEach((item, index) => visit(item, /^--([\w-]+)$/.exec(textOf(value[index - 1]))?.[1] ?? '', owner))
      seen.delete(value)
    } else if (isPlainObject(value) && !seen.has(value)) {
      seen.add(value)
      // A map under `auth` also holds its method and its address.
      const passedOn = /auth$/i.test(name) ? within : owner
      // `{ name, value }` is how lists of variables and headers are written, and `{ name, text }` fills a form.
      const nameOf = (key: string): string => (/^(?:value|text)$/.test(key) && textOf(value.name)) || key
      for (const [key, inner] of Object.entries(value)) visit(inner, nameOf(key), passedOn)
      seen.delete(value)
    }
  }
  visit(data, '', undefined)
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))
}

function rememberNamed(value: string, name: string, source: Source): void {
  // Snapshots hold these labels, so their spelling stays.
  const label = `${source}/${(source === 'env' ? inWords(name) : name).replace(/[\s<>"\\]/g, '_').slice(-100)}`
  const credential = /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1]
  if (credential) rememberValue(credential, label, source === 'env')
  if (value.length >= SHORTEST_SECRET) rememberValue(value, label, source === 'env')
  else if (value.length >= SHORTEST_BESIDE_ITS_NAME && !/^(?:true|false|none|null|keyless)$/i.test(value)) {
    const binding = String.raw`${writtenForms(name.slice(-100))}\\{0,3}["']?[ ]?[=:][\s[]{0,4}\\{0,3}["']?`
    const pattern = new RegExp(`(?<=${binding})${writtenForms(value)}(?!\\w)`, 'g')
    known.set(`${name}=${value}`, { search: { patternFor: () => pattern }, label })
  }
}

function rememberShapes(text: string): void {
  for (const { start, end, label } of spansByShape(text).toReversed()) {
    const value = text.slice(start, end)
    // `postgres://postgres:postgres@…` must not hide that word everywhere.
    if (/^[a-z]+$/.test(value)) continue
    for (const form of [value, unescape(value)]) rememberValue(form, label)
  }
}

/** Hides the value, and each of its lines. A setting's name is the better label, so only that replaces another. */
function rememberValue(value: string, label: string, isSetting = false): void {
  if (value.includes('<redacted:')) return
  const pieces = [value.length <= LONGEST_PIECE ? value : '', ...(value.match(PIECES) ?? [])]
  for (const piece of pieces.map((each) => each.trim())) {
    const earlier = known.get(piece)
    if (piece.length < SHORTEST_SECRET || (earlier && !isSetting)) continue
    known.set(piece, { search: earlier?.search ?? new ValueSearch(piece), label })
  }
}

export function spansByValue(text: string): Span[] {
  return [...known.values()].flatMap(({ search, label }) => {
    const pattern = search.patternFor(text)
    return pattern ? spansOf(text, pattern, label) : []
  })
}

rememberSecrets({ ...process.env })
