import { randomBytes } from 'node:crypto'
import {
  appendFileSync,
  chmodSync,
  chownSync,
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { onExit } from 'signal-exit'

/** Writes aside and renames, so the file is whole or as it was. It keeps its mode, and a link to it stays a link. */
export function writeWhole(path: string, data: string | Uint8Array, mode?: number): void {
  const old = statSync(path, { throwIfNoEntry: false })
  // A rename would replace a device or a pipe, such as /dev/stdout.
  if (old && !old.isFile()) return writeFileSync(path, data)
  const target = behindLinks(path)
  const aside = join(dirname(target), `.dsh-kit-${randomBytes(6).toString('hex')}`)
  const discard = (): void => rmSync(aside, { force: true })
  const forget = onExit(discard)
  try {
    writeFileSync(aside, data, { flag: 'wx', flush: true, mode: old?.mode ?? mode })
    if (old && process.getuid?.() === 0) chownSync(aside, old.uid, old.gid)
    if (old) chmodSync(aside, old.mode)
    renameSync(aside, target)
  } finally {
    discard()
    forget()
  }
}

/** Adds to the end of a file, or leaves it as it was. */
export function appendWhole(path: string, text: string): void {
  const before = statSync(path, { throwIfNoEntry: false })
  try {
    appendFileSync(path, text)
  } catch (error) {
    if (before?.isFile()) truncateSync(path, before.size)
    throw error
  }
}

/** Unlike `realpath`, it follows a link to a file that is not there yet. */
function behindLinks(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
  return isLink ? behindLinks(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path
}
