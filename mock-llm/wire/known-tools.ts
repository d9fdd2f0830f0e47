import { randomUUID } from 'node:crypto'
import { MIB } from '../../files/limits.ts'
import type { OfferedTool } from '../request.ts'
import { mayHoldSurrogate } from '../strict/text.ts'
import { asObject, parseOr } from './json.ts'
import type { Json } from './types.ts'

export interface ToolList {
  tools: OfferedTool[]
  /** The names of those that are declared, but not offered until the history adds them. */
  deferred: string[]
  complaint: string | undefined
}

const KEY = '"tools":'
const STAND_IN = randomUUID()
const KEPT_LISTS = 8
/** Learning a list costs as much as parsing it, which would be wasted on tools that never repeat. */
const LEARN_EVERY = 16

/**
 * An agent sends the same tools with every request, and they are most of its bytes.
 * A list that is the same byte for byte is neither parsed, checked nor stored again.
 */
export class KnownTools {
  readonly #read: (sent: unknown) => ToolList
  readonly #lists: { json: Buffer; list: ToolList }[] = []
  #misses = 0

  constructor(read: (sent: unknown) => ToolList) {
    this.#read = read
  }

  parse(bytes: Buffer): { body: Json; text: string; list: ToolList } {
    const start = bytes.indexOf(KEY) + KEY.length
    const known = this.#lists.find(({ json }) => json.equals(bytes.subarray(start, start + json.length)))
    if (known) {
      const rest = `${bytes.toString('utf8', 0, start)}"${STAND_IN}"${bytes.toString('utf8', start + known.json.length)}`
      const body = asObject(parseOr(rest, undefined))
      // Proves that the bytes were the body's own `tools`, and not a key of that name deeper down.
      if (body.tools === STAND_IN) return { body, text: rest, list: known.list }
    }
    const text = bytes.toString()
    const body = asObject(JSON.parse(text))
    const list = this.#read(body.tools)
    if (
      !known &&
      list.tools.length > 0 &&
      !mayHoldSurrogate(text) &&
      bytes.length < MIB &&
      ++this.#misses % LEARN_EVERY === 0
    ) {
      this.#lists.unshift({ json: Buffer.from(JSON.stringify(body.tools)), list })
      this.#lists.splice(KEPT_LISTS)
    }
    return { body, text, list }
  }
}
