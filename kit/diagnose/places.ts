import { readFileSync, statSync } from 'node:fs'
import { isAbsolute, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Runtime } from '../runtimes/runtime.ts'
import { shownPath } from '../../files/files.ts'

/** A path or file URL, with or without `:line`, as messages show it. Anything else stays as it is. */
export function shownPlace(place: string): string {
  if (place.startsWith('file:///')) return shownPath(fileURLToPath(place))
  return isAbsolute(place) ? shownPath(place) : place
}

/** `file:line` of the first place in a stack trace that is neither DSH's, Node's nor the kit's. */
export function placeIn(trace: string, runtime?: Runtime): string | undefined {
  const places = trace.matchAll(
    /(?:^|\(|at (?:async )?)((?:file:\/\/\/|\/|\w:\\)[^\n]*?\.[cm]?[jt]s:\d+)(?::\d+\)?(?: \{)?)?$/gm,
  )
  const isOthers = /node_modules\/@deepseek-ai\/(?:dsh|cordis|schemastery|cosmokit)|\/kit\/in-dsh\//
  // In a checkout of DSH, no path tells its packages from a user's.
  const shipped = [...(runtime?.shipped.values() ?? [])].map(({ folder }) => folder + sep)
  const isUsers = (path: string): boolean =>
    !isOthers.test(path.replaceAll(sep, '/')) && !shipped.some((folder) => path.startsWith(folder))
  const place = [...places]
    .map(([, found = '']) => (found.startsWith('file:') ? fileURLToPath(found) : found))
    .find(isUsers)
  return place && shownPlace(place)
}

/** `file:line` of the first line that holds the text, or the file alone. */
export function placeOfText(file: string, text: string): string {
  const isFile = statSync(file, { throwIfNoEntry: false })?.isFile()
  const at = isFile
    ? readFileSync(file, 'utf8')
        .split('\n')
        .findIndex((line) => line.includes(text))
    : -1
  return shownPlace(file) + (at === -1 ? '' : `:${at + 1}`)
}
