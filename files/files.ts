import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, isAbsolute, relative, resolve } from 'node:path'
import { EnvironmentError, InputError, messageOf } from './errors.ts'
import { inMib, LIMITS } from './limits.ts'
import { writeWhole } from './write.ts'

/** How a message names a file: relative to the working folder when it lies below it. */
export function shownPath(path: string): string {
  const short = relative(process.cwd(), resolve(path))
  return short.startsWith('..') || isAbsolute(short) ? path : short || '.'
}

/** Reads a file that a user named, or says why it cannot be read. */
export function readBytes(path: string, limit: number = LIMITS.fileBytes): Buffer {
  const refusal = (why: string, options?: ErrorOptions): InputError =>
    new InputError(`${shownPath(path)}: ${why}`, options)
  try {
    const stats = statSync(path)
    if (stats.isDirectory()) throw refusal('this is a folder. Name a file.')
    if (stats.size > limit) {
      throw refusal(`the file is ${inMib(stats.size)}, over the limit of ${inMib(limit)}. Split it.`)
    }
    return readFileSync(path)
  } catch (error) {
    if (error instanceof InputError) throw error
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    throw refusal(missing ? 'no such file. Check the path.' : messageOf(error), { cause: error })
  }
}

const UTF_8 = new TextDecoder('utf-8', { fatal: true })

/** As `readBytes`, decoded as UTF-8 with any BOM dropped. */
export function readText(path: string, limit?: number): string {
  const bytes = readBytes(path, limit)
  try {
    return UTF_8.decode(bytes)
  } catch (error) {
    throw new InputError(`${shownPath(path)}: the file is not UTF-8 text. Save it as UTF-8.`, { cause: error })
  }
}

/** A fault of the machine, where any other fault of a write lies in the path that the user gave. */
const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EIO']

/** Writes all or nothing, so neither a kill nor a full disk leaves half of a user's file. */
export function writeText(path: string, text: string | Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeWhole(path, text)
  } catch (error) {
    const said = `${shownPath(path)}: cannot write the file: ${messageOf(error)}`
    if (!NO_ROOM.includes((error as NodeJS.ErrnoException).code ?? '')) throw new InputError(said, { cause: error })
    throw new EnvironmentError(`${said}. It is left as it was. Free some space, or write it elsewhere.`, {
      cause: error,
    })
  }
}
