import { readFileSync } from 'node:fs'
import { extname, join } from 'node:path'

const EXTENSION = extname(import.meta.filename)
const CODE_ROOT = join(import.meta.dirname, '..')

/** The folder of the kit's package.json: compiled code stands one level deeper, in dist/. */
export const KIT_ROOT: string = EXTENSION === '.ts' ? CODE_ROOT : join(CODE_ROOT, '..')

export const KIT_BIN: string = join(KIT_ROOT, 'bin', 'dsh-kit.js')

export const KIT_VERSION: string = JSON.parse(readFileSync(join(KIT_ROOT, 'package.json'), 'utf8')).version

/** The path of one of the kit's modules, given with no extension: its source in a checkout, else its compiled form. */
export function kitModule(path: string): string {
  return join(CODE_ROOT, path + EXTENSION)
}
