import { join } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import { didYouMean } from '../../../files/nearest.ts'
import { readYaml } from '../../../files/yaml-file.ts'
import { bundlePatches } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Patch, Row } from './patch.ts'
import { lineOf } from '../lines/index.ts'

const rowsByPatchFile = new Map<string, Row[]>()

/** Rows as the runtime's own bundles insert them, config and all. A small profile is built from these. */
export function stockRows(runtime: Runtime, ids: string[]): Row[] {
  return ids.map((id) => {
    for (const bundle of lineOf(runtime).bundles) {
      const row = rowsOf(runtime, bundle).find((candidate) => candidate.id === id)
      if (row) return row
    }
    const known = lineOf(runtime).bundles.flatMap((bundle) => rowsOf(runtime, bundle).map((row) => row.id))
    throw new InputError(`rows: no bundle of DSH ${runtime.version} has a row "${id}".${didYouMean(id, known)}`)
  })
}

export function rowsOf(runtime: Runtime, bundle: string): Row[] {
  const found = runtime.package(bundle)
  return found ? bundlePatches(found.manifest).flatMap((patch) => rowsIn(join(found.folder, patch))) : []
}

function rowsIn(file: string): Row[] {
  const rows =
    rowsByPatchFile.get(file) ??
    (readYaml(file).data as Patch).flatMap((entry) => (entry.insert as Row[] | undefined) ?? [])
  rowsByPatchFile.set(file, rows)
  return rows
}
