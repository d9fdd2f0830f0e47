// The secrets that this process has been told of.
import { unescape } from 'node:querystring'
import { endsAsSecret, inWords, isSecretField, isSecretSetting } from './names.ts'
import { SHORTEST_SECRET, type Span, spansByShape, spansOf } from './shapes.ts'
import { base64Forms, writtenForms } from './written-forms.ts'

/** A longer one is found piece by piece, since an expression has a limit to its size. */
const LONGEST_PIECE = 1000
const PIECES = new RegExp(`[^\\r\\n]{1,${LONGEST_PIECE}}`, 'gu')
const SHORTEST_BESIDE_ITS_NAME = 3

const known = new Map<string, { pattern: RegExp; label: string }>()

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
      for (const [key, inner] of Object.entries(value)) visit(inner, key, passedOn)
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
  const label = `${source}/${source === 'env' ? inWords(name) : name}`
  const credential = /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1]
  if (credential) rememberSecret(credential, label)
  if (value.length >= SHORTEST_SECRET) rememberSecret(value, label)
  else if (value.length >= SHORTEST_BESIDE_ITS_NAME && !/^(?:true|false|none|null|keyless)$/i.test(value)) {
    const binding = String.raw`${writtenForms(name.slice(-100))}\\{0,3}["']?[ ]?[=:][\s[]{0,4}\\{0,3}["']?`
    known.set(`${name}=${value}`, { pattern: new RegExp(`(?<=${binding})${writtenForms(value)}(?!\\w)`, 'g'), label })
  }
}

function rememberShapes(text: string): void {
  for (const { start, end, label } of spansByShape(text).toReversed()) {
    const value = text.slice(start, end)
    // `postgres://postgres:postgres@…` must not hide that word everywhere.
    if (/^[a-z]+$/.test(value)) continue
    for (const form of [value, unescape(value)]) if (!known.has(form)) rememberSecret(form, label)
  }
}

/** From now on, hides `value`, and each of its lines, behind `label`, which is `kind/name`. */
export function rememberSecret(value: string, label: string): void {
  if (value.includes('<redacted:')) return
  const pieces = [value.length <= LONGEST_PIECE ? value : '', ...(value.match(PIECES) ?? [])]
  for (const piece of new Set(pieces.map((each) => each.trim()))) {
    if (piece.length < SHORTEST_SECRET || known.get(piece)?.label === label) continue
    known.set(piece, { pattern: new RegExp([writtenForms(piece), ...base64Forms(piece)].join('|'), 'g'), label })
  }
}

export function spansByValue(text: string): Span[] {
  return known
    .values()
    .flatMap(({ pattern, label }) => (text.search(pattern) < 0 ? [] : spansOf(text, pattern, label)))
    .toArray()
}

rememberSecrets({ ...process.env })
