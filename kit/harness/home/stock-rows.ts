import { join } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import { didYouMean } from '../../../files/nearest.ts'
import { bundlePatches } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Patch, Row } from './patch.ts'
import { readStockPatch } from './stock-patch.ts'

/** The bundles that define stock rows, the base first. */
export const BUNDLES: [string, ...string[]] = [
  '@deepseek-ai/dsh-base',
  '@deepseek-ai/dsh-headless',
  '@deepseek-ai/dsh-web-app',
]

export function findStockRow(runtime: Runtime, id: string): Row | undefined {
  for (const bundle of BUNDLES) {
    const row = rowsOf(runtime, bundle).find((candidate) => candidate.id === id)
    if (row) return row
  }
  return undefined
}

/** Rows as the runtime's own bundles insert them, config and all. A small profile is built from these. */
export function stockRows(runtime: Runtime, ids: string[]): Row[] {
  return ids.map((id) => {
    const row = findStockRow(runtime, id)
    if (row) return row
    const known = BUNDLES.flatMap((bundle) => rowsOf(runtime, bundle).map((other) => other.id))
    throw new InputError(`rows: no bundle of DSH ${runtime.version} has a row "${id}".${didYouMean(id, known)}`)
  })
}

export function rowsOf(runtime: Runtime, bundle: string): Row[] {
  const found = runtime.package(bundle)
  return found ? bundlePatches(found.manifest).flatMap((patch) => rowsIn(join(found.folder, patch))) : []
}

function rowsIn(file: string): Row[] {
  return (readStockPatch(file).data as Patch).flatMap((entry) => (entry.insert as Row[] | undefined) ?? [])
}
