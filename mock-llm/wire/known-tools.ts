import { randomUUID } from 'node:crypto'
import { MIB } from '../../files/limits.ts'
import { Recent } from '../conversation/recent.ts'
import type { OfferedTool } from '../request.ts'
import { mayHoldSurrogate } from '../strict/text.ts'
import { asList, asObject, parseOr } from './json.ts'
import type { Json } from './types.ts'

const LIST = '"tools":['
const NAME = '"name":"'
const STAND_IN = randomUUID()
/** Learning a tool costs as much as parsing it, which would be wasted on tools that never repeat. */
const LEARN_EVERY = 16
/** After so many new tools in a row, the search for known ones is not worth its cost. */
const MOST_MISSES = 4

/** A tool that has been read and found sound. */
export class KnownTool {
  readonly tool: OfferedTool
  /** Its JSON, with one character for each byte. */
  readonly bytes: string
  readonly nameAt: number

  constructor(tool: OfferedTool, json: string) {
    this.tool = tool
    this.bytes = Buffer.from(json).toString('latin1')
    this.nameAt = this.bytes.indexOf(NAME)
  }
}

/** Known tools that stand side by side in a body. */
interface Stretch {
  start: number
  end: number
  tools: KnownTool[]
}

/**
 * Tools are most of a request's bytes, and agents send much the same ones each time.
 * A tool that is the same byte for byte is neither parsed, checked nor stored again.
 */
export class KnownTools {
  readonly #byName = new Recent<KnownTool>(MIB)
  /** The known tools that the last list began with. Most lists begin alike, and one comparison then finds them all. */
  #opening: { bytes: Buffer; tools: KnownTool[] } = { bytes: Buffer.alloc(0), tools: [] }
  #offers = 0

  /** In the body's `tools`, a `KnownTool` stands for each that is known. `json` is the text that was parsed. */
  parse(bytes: Buffer): { body: Json; json: string } {
    const stretches = this.#stretchesIn(bytes)
    if (stretches.length > 0) {
      const standIns = new Map<unknown, KnownTool[]>()
      let json = ''
      let position = 0
      for (const { start, end, tools } of stretches) {
        standIns.set(STAND_IN + start, tools)
        json += `${bytes.toString('utf8', position, start)}"${STAND_IN}${start}"`
        position = end
      }
      json += bytes.toString('utf8', position)
      const body = asObject(parseOr(json, undefined))
      const sent = asList(body.tools)
      // Proves that the bytes were among the body's own `tools`, and not in a list of that name deeper down.
      if (sent.filter((entry) => standIns.has(entry)).length === standIns.size) {
        const tools: unknown[] = []
        for (const entry of sent) for (const tool of standIns.get(entry) ?? [entry]) tools.push(tool)
        body.tools = tools
        return { body, json }
      }
    }
    const json = bytes.toString()
    return { body: asObject(JSON.parse(json)), json }
  }

  /** Takes a sound list that holds new tools, as it was sent and as it was read. */
  offer(sent: unknown[], tools: OfferedTool[]): void {
    if (++this.#offers % LEARN_EVERY !== 0) return
    for (const [index, tool] of tools.entries()) {
      const entry = sent[index]
      if (entry instanceof KnownTool || asObject(entry).defer_loading) continue
      const json = jsonOf(entry)
      if (json && json.length < MIB && !mayHoldSurrogate(json))
        this.#byName.set([tool.name], new KnownTool(tool, json), json.length)
    }
  }

  #stretchesIn(bytes: Buffer): Stretch[] {
    const start = bytes.indexOf(LIST) + LIST.length
    if (start < LIST.length) return []
    const { bytes: opening, tools } = this.#opening
    const end = start + opening.length
    const opensAlike = tools.length > 0 && opening.equals(bytes.subarray(start, end))
    const stretches = opensAlike
      ? this.#search(bytes, end, [{ start, end, tools: [...tools] }])
      : this.#search(bytes, start, [])
    const [first] = stretches
    if (first?.start === start && first.end - start < MIB && !(opensAlike && first.end === end))
      this.#opening = { bytes: Buffer.from(bytes.subarray(start, first.end)), tools: first.tools }
    return stretches
  }

  /** Adds the known tools that stand after `offset`. */
  #search(bytes: Buffer, offset: number, stretches: Stretch[]): Stretch[] {
    const text = bytes.toString('latin1', offset, offset + MIB)
    for (let position = 0, misses = 0; misses < MOST_MISSES && text[position] !== ']';) {
      const nameAt = text.indexOf(NAME, position)
      if (nameAt < 0) break
      const from = position
      position = nameAt + NAME.length
      const known = this.#byName.get(text.slice(position, text.indexOf('"', position)))
      const start = nameAt - (known?.nameAt ?? 0)
      if (!known || start < from || text.slice(start, start + known.bytes.length) !== known.bytes) {
        misses++
        continue
      }
      misses = 0
      position = start + known.bytes.length
      const last = stretches.at(-1)
      if (last?.end === offset + start - 1 && text[start - 1] === ',') {
        last.end = offset + position
        last.tools.push(known)
      } else stretches.push({ start: offset + start, end: offset + position, tools: [known] })
    }
    return stretches
  }
}

/** JSON can be nested deeper than it can be written. */
function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value)
  } catch {
    return undefined
  }
}
