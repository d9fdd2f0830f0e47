import { fileURLToPath } from 'node:url'
import type { Runtime } from '../runtimes/runtime.ts'
import { shownPath } from '../../files/files.ts'
import { redact } from '../secrets/redact.ts'

/** Why something went wrong and what to do about it, in whole sentences. */
export interface Diagnosis {
  cause: string
  cure: string
  /** `file:line`, or a file, where known. */
  place?: string
  /** The id or the name of the row at fault, where known. */
  row?: string
}

/** A diagnosis as two lines of text. */
export function explain({ place, cause, cure }: Diagnosis): string {
  return redact(`${place ? `${place}: ` : ''}${cause}\n${cure}`)
}

/** A path or file URL, with or without `:line`, as messages show it. Anything else stays as it is. */
export function shownPlace(place: string): string {
  if (place.startsWith('file:///')) return shownPath(fileURLToPath(place))
  return place.startsWith('/') ? shownPath(place) : place
}

/** `file:line` of the first place in a stack trace that is neither DSH's, Node's nor the kit's. */
export function placeIn(trace: string, runtime?: Runtime): string | undefined {
  const places = trace.matchAll(
    /(?:^|\(|at (?:async )?)((?:file:\/\/)?\/[^\n]*?\.[cm]?[jt]s:\d+)(?::\d+\)?(?: \{)?)?$/gm,
  )
  const isOthers = /node_modules\/@deepseek-ai\/(?:dsh|cordis|schemastery|cosmokit)|\/kit\/in-dsh\//
  // In a checkout of DSH, no path tells its packages from a user's.
  const shipped = [...(runtime?.shipped.values() ?? [])].map(({ folder }) => `${folder}/`)
  const isUsers = (path: string): boolean => !isOthers.test(path) && !shipped.some((folder) => path.startsWith(folder))
  const place = [...places]
    .map(([, found = '']) => (found.startsWith('file:') ? fileURLToPath(found) : found))
    .find(isUsers)
  return place && shownPlace(place)
}

export function quoted(names: string[]): string {
  return new Intl.ListFormat('en').format(names.map((name) => `"${name}"`))
}

export function distinct(diagnoses: Diagnosis[]): Diagnosis[] {
  return [...new Map(diagnoses.map((diagnosis) => [explain(diagnosis), diagnosis])).values()]
}
