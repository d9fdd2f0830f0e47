import { isPlainObject, spansByValue } from './known.ts'
import { isSecretField } from './names.ts'
import { looksSecret, type Span, spansByShape, spansOf } from './shapes.ts'

export { rememberSecrets } from './known.ts'

export const PLACEHOLDER = /<redacted:[^<>\s]{1,200}>/g

/**
 * Replaces each known or recognisable secret with `<redacted:kind/name>`. Doing it twice changes nothing.
 * Call it before text is cut or compared line by line, since half a secret is not recognised.
 */
export function redact(text: string): string {
  return hide(text, spansIn(text))
}

function spansIn(text: string): Span[] {
  const found = [...spansByValue(text), ...spansByShape(text)]
  if (found.length === 0 || !text.includes('<redacted:')) return found
  const isHidden = new Uint8Array(text.length)
  for (const { start, end } of spansOf(text, PLACEHOLDER, '')) isHidden.fill(1, start, end)
  return found.filter(({ start, end }) => !isHidden[start] && !isHidden[end - 1])
}

/** Spans that overlap are hidden as one, so that no end of either is left. */
function hide(text: string, spans: Span[]): string {
  let result = ''
  let position = 0
  for (const { start, end, label } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= position) result += `${text.slice(position, start)}<redacted:${label}>`
    position = Math.max(position, end)
  }
  return result + text.slice(position)
}

/** `redact`, for every key, string and number inside plain data. A secret number becomes text. */
export function redactDeep<Value>(value: Value): Value {
  return redactField(value, '') as Value
}

function redactField(value: unknown, name: string): unknown {
  if (Array.isArray(value)) return value.map((item) => redactField(item, name))
  if (isPlainObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), redactField(inner, key)]))
  }
  if (typeof value !== 'string' && typeof value !== 'number') return value
  const text = String(value)
  const safe = redact(text)
  if (safe !== text) return safe
  return isSecretField(name) && looksSecret(name, text, true) ? `<redacted:field/${name}>` : value
}
