import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { InputError, messageOf } from '../files/errors.ts'
import { MIB } from '../files/limits.ts'
import { appendWhole } from '../files/write.ts'
import type { ModelRequest } from './request.ts'
import type { Scrub } from './script/describe.ts'

const DEFAULT_ENTRIES = 1000
const MOST_BYTES = 64 * MIB

/** The newest requests in memory, and every request in a file if one is named. */
export class Journal {
  readonly requests: ModelRequest[] = []
  dropped = 0
  readonly #notes: { bytes: number; scrub: Scrub }[] = []
  readonly #limit: number
  readonly #file: string | undefined
  #bytes = 0

  constructor(limit = DEFAULT_ENTRIES, file?: string) {
    this.#limit = limit
    this.#file = file
    if (file === undefined) return
    try {
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, '', { flag: 'a' })
    } catch (error) {
      throw new InputError(`${file}: cannot write the journal: ${messageOf(error)}`, { cause: error })
    }
  }

  enter(request: ModelRequest, bytes: number, scrub: Scrub): void {
    this.requests.push(request)
    this.#notes.push({ bytes, scrub })
    this.#bytes += bytes
    while (this.requests.length > this.#limit || this.#bytes > MOST_BYTES) {
      this.requests.shift()
      this.#bytes -= this.#notes.shift()?.bytes ?? 0
      this.dropped++
    }
  }

  /** Not buffered: the line is in the file by the time that the client has its answer. */
  store(request: ModelRequest, scrub: Scrub): void {
    if (this.#file !== undefined) appendWhole(this.#file, `${serialise(request, scrub)}\n`)
  }

  toJson(): string {
    const entries = this.#notes.map(({ scrub }, index) => serialise(this.requests[index], scrub))
    return `{"dropped":${this.dropped},"requests":[${entries.join(',')}]}`
  }
}

function serialise(request: ModelRequest | undefined, scrub: Scrub): string {
  try {
    return JSON.stringify(request, (_key, value: unknown) => {
      if (typeof value !== 'string' && typeof value !== 'number') return value
      const safe = scrub(String(value))
      return safe === String(value) ? value : safe
    })
  } catch (error) {
    // JSON can be nested deeper than it can be written, and one such request must not spoil the others.
    return JSON.stringify({ number: request?.number, problem: `cannot be shown: ${messageOf(error)}` })
  }
}
