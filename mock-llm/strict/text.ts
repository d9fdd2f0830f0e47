// JavaScript reads any text, and a provider's JSON parser does not.
import { isUtf8 } from 'node:buffer'
import type { Complain, Json } from '../wire/types.ts'

/** In valid UTF-8, half a character can only be written as an escape. */
export function mayHoldSurrogate(json: string): boolean {
  return json.includes('\\u') && /\\u[dD][89a-fA-F]/.test(json)
}

/** `json` is the text that `body` was parsed from. */
export function checkText(bytes: Buffer, json: string, body: Json, complain: Complain): void {
  if (!isUtf8(bytes)) complain('The body must be valid UTF-8.')
  if (!mayHoldSurrogate(json)) return
  // DSH's own extra fields carry its log, which is not the plugin's to get right.
  const place = loneSurrogateIn(Object.entries(body).filter(([name]) => !name.startsWith('dsh_')))
  if (place === undefined) return
  complain(
    `${place.slice(0, 200).toWellFormed()}: this text holds a lone surrogate, as when slice() cuts an emoji in half. ` +
      'Cut by code point, or call toWellFormed().',
  )
}

/** Without recursion, since a body may be nested deeper than the stack. */
function loneSurrogateIn(open: [place: string, value: unknown][]): string | undefined {
  for (const [place, value] of open) {
    if (typeof value === 'string' && !value.isWellFormed()) return place
    if (typeof value !== 'object' || value === null) continue
    for (const [key, inner] of Object.entries(value)) {
      if (!key.isWellFormed()) return place
      open.push([Array.isArray(value) ? `${place}[${key}]` : `${place}.${key}`, inner])
    }
  }
  return undefined
}
