import { existsSync, mkdtempSync, rmdirSync, statSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { InputError } from '../../files/errors.ts'

/** Refuses a path that a report could not be written to, and leaves nothing behind. */
export function checkWritable(path: string, flag: string): void {
  const refuse = (cause: string): never => {
    throw new InputError(`${flag} ${path}: ${cause}`)
  }
  if (path === '' || path.startsWith('--')) refuse('the file name is missing. Name a file.')
  const stats = existsSync(path) ? statSync(path) : undefined
  if (stats?.isDirectory() || path.endsWith(sep)) refuse('this is a folder. Name a file.')
  // Reports are renamed into place, which would replace a device or a pipe.
  if (stats && !stats.isFile()) refuse('this is not a regular file. Name a file, or "-" for stdout.')

  let folder = dirname(resolve(path))
  while (!existsSync(folder)) folder = dirname(folder)
  try {
    // Only a real write tells: permission bits say nothing for root, or on a full disk.
    rmdirSync(mkdtempSync(join(folder, '.dsh-kit-')))
  } catch (error) {
    refuse(`cannot write in ${folder} (${(error as NodeJS.ErrnoException).code}). Choose another place.`)
  }
}
