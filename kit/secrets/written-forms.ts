// One value can be written in many ways. Each character that a format escapes may stand in any of its forms.

const ENTITIES: Partial<Record<string, string>> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }
const SHORT_ESCAPES: Partial<Record<string, string>> = { '\b': 'b', '\f': 'f', '\v': 'v', '\0': '0', '\u001b': 'e' }

const BACKSLASH = String.raw`(?:\\|%(?:25)?5[Cc])`
/** Three layers of JSON put seven before a quote. */
const BACKSLASHES = `${BACKSLASH}{1,7}`

/**
 * Any spacing: escaped, encoded, folded by YAML, or broken into joined strings by `inspect`. These bring quotes,
 * backslashes and plus signs, so a value's own beside a space count as spacing too, and no search can run wild.
 */
const SPACING_CODES = '(?:2[027Bb]|0[9ADad]|5[Cc]|60)'
const SPACING = String.raw`(?:[\s+\\'"\x60]|(?<=${BACKSLASH})(?:[nrt]|(?:u00|x)${SPACING_CODES})|%(?:25)?${SPACING_CODES}|&(?:#3[49]|#x2[27]|quot|apos);)`

/** Between double quotes, YAML may break a line in the middle of a word. */
const FOLD = String.raw`(?:\\\n *)?`

const hex = (code: number, digits: number): string =>
  code
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)

function formsOf(character: string, fold: string): string {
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
    units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join(fold),
  ]
  return `(?:${BACKSLASHES}(?:${escapes.join('|')})|${BACKSLASH}{0,7}(?:${forms.join('|')}))`
}

function patternOf(run: string, fold: string): string {
  if (/[A-Za-z0-9]/.test(run)) return run
  if (/[ \t\r\n]/.test(run)) return `${SPACING}{1,${run.length * 8 + 80}}`
  if (run.startsWith('\\')) return `${BACKSLASH}{${run.length},${run.length * 8}}`
  // YAML doubles an apostrophe, and a shell makes three of it.
  if (run.startsWith("'")) return `${formsOf("'", fold)}{${run.length},${run.length * 3}}`
  return formsOf(run, fold)
}

/** Finds `value` as it is, and as JSON, YAML, a URL, HTML, a shell or `inspect` writes it. */
export function writtenForms(value: string, mayBeFolded = false): string {
  const fold = mayBeFolded ? FOLD : ''
  return (value.match(/[+\\'"`]*[ \t\r\n][ \t\r\n+\\'"`]*|\\+|'+|./gsu) ?? [])
    .map((run) => patternOf(run, fold))
    .join(fold)
}

/** The part of its base64 that does not depend on what stands around it, for each of the three alignments. */
function base64Forms(value: string): string[] {
  const bytes = Buffer.from(value)
  return [0, 1, 2].map((shift) => {
    const encoded = Buffer.concat([Buffer.alloc(shift), bytes]).toString('base64')
    return encoded.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3))
  })
}

/** Finds one value in any text. Its expressions are slow to build, so that waits for a text that may hold it. */
export class ValueSearch {
  readonly #value: string
  readonly #base64: string[]
  /** Each form has one of these letter for letter, unless it is folded. */
  readonly #words: string[]
  readonly #patterns = new Map<boolean, RegExp>()

  constructor(value: string) {
    this.#value = value
    this.#base64 = base64Forms(value)
    const longestWord = (text: string): string =>
      text.split(/[^A-Za-z0-9]/).reduce((a, b) => (b.length > a.length ? b : a))
    this.#words = [value, ...this.#base64].map(longestWord)
  }

  patternFor(text: string): RegExp | undefined {
    const isFolded = text.includes('\\\n')
    const joined = isFolded ? text.replace(/\\\n */g, '') : text
    if (!this.#words.some((word) => joined.includes(word))) return undefined
    if (!this.#patterns.has(isFolded)) {
      const base64 = this.#base64.map((form) => form.replaceAll('+', '[+-]').replaceAll('/', '[/_]'))
      this.#patterns.set(isFolded, new RegExp([writtenForms(this.#value, isFolded), ...base64].join('|'), 'g'))
    }
    return this.#patterns.get(isFolded)
  }
}
