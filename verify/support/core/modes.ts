import { statSync } from 'node:fs'

/** The permission bits in octal, as `chmod` takes them; `undefined` if there is no such file. */
export function modeOf(path: string): string | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mode.toString(8).slice(-3)
}
