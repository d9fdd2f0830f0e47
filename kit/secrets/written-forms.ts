// One value can be written in many ways. Each character that a format escapes may stand in any of its forms.

const ENTITIES: Partial<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }
const SHORT_ESCAPES: Partial<Record<string, string>> = { '\b': 'b', '\f': 'f', '\v': 'v', '\0': '0', '\u001b': 'e' }

/** Three layers of JSON put seven backslashes before a quote. */
const BACKSLASHES = String.raw`\\{1,7}`

/**
 * Any spacing: escaped, encoded, folded by YAML, or broken into joined strings by `inspect`. These bring quotes,
 * backslashes and plus signs, so a value's own beside a space count as spacing too, and no search can run wild.
 */
const SPACING_CODES = '(?:2[027Bb]|0[9ADad]|5[Cc]|60)'
const SPACING = String.raw`(?:[\s+\\'"\x60]|(?<=\\)(?:[nrt]|(?:u00|x)${SPACING_CODES})|%(?:25)?${SPACING_CODES}|&(?:#3[49]|#x2[27]|quot|apos);)`

/** Between double quotes, YAML may break a line in the middle of a word. */
const FOLD = String.raw`(?:\\\n *)?`

const hex = (code: number, digits: number): string =>
  code
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)

function formsOf(character: string): string {
  const code = character.codePointAt(0) as number
  const units = character.split('').map((unit) => unit.charCodeAt(0))
  const escapes = [
    units.map((unit) => `u${hex(unit, 4)}`).join(BACKSLASHES),
    ...(code < 0x100 ? [`x${hex(code, 2)}`] : []),
    ...(SHORT_ESCAPES[character] ?? ''),
  ]
  const forms = [
    Array.from(Buffer.from(character), (byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    `&(?:#${code}|#x${hex(code, 1)}${ENTITIES[character] ? `|${ENTITIES[character]}` : ''});`,
    `${BACKSLASHES}(?:${escapes.join('|')})`,
    String.raw`\\{0,7}` + units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join(FOLD),
  ]
  return `(?:${forms.join('|')})`
}

function patternOf(run: string): string {
  if (/[A-Za-z0-9]/.test(run)) return run
  if (/[ \t\r\n]/.test(run)) return `${SPACING}{1,${run.length * 8 + 80}}`
  if (run.startsWith('\\')) return String.raw`(?:\\|%(?:25)?5[Cc]){${run.length},${run.length * 8}}`
  // YAML doubles an apostrophe, and a shell makes three of it.
  if (run.startsWith("'")) return `${formsOf("'")}{${run.length},${run.length * 3}}`
  return formsOf(run)
}

/** Finds `value` as it is, and as JSON, YAML, a URL, HTML, a shell or `inspect` writes it. */
export function writtenForms(value: string): string {
  return (value.match(/[+\\'"`]*[ \t\r\n][ \t\r\n+\\'"`]*|\\+|'+|./gsu) ?? []).map(patternOf).join(FOLD)
}

/** The part of its base64 that does not depend on what stands around it, for each of the three alignments. */
export function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value)
  return [0, 1, 2].map((shift) => {
    const encoded = Buffer.concat([Buffer.alloc(shift), bytes]).toString('base64')
    const core = encoded.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3))
    return core.replaceAll('+', '[+-]').replaceAll('/', '[/_]')
  })
}
