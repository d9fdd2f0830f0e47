import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { InputError } from '../../../files/errors.ts'
import { readYaml } from '../../../files/yaml-file.ts'
import type { Patch, PatchEntry, Row } from './patch.ts'
import { rememberSecrets } from '../../secrets/redact.ts'

/** Reads a patch file and learns its secrets. It checks only that it is a list: the rest is for DSH to judge. */
export function readPatch(path: string): Patch {
  const file = readYaml(path)
  rememberSecrets(file.data)
  if (Array.isArray(file.data)) return file.data
  throw new InputError(`${file.place([])}: a patch is a list. Start each entry with "- id:" or "- insert:".`)
}

export function insertedRows(patch: Patch): Row[] {
  return patch.flatMap(rowsIn).filter((row) => typeof row?.name === 'string')
}

/** The same patch with each inserted row replaced by what `change` makes of it. */
export function withRows(patch: Patch, change: (row: Row) => Row[]): Patch {
  return patch.map((entry) => (rowsIn(entry).length > 0 ? { ...entry, insert: rowsIn(entry).flatMap(change) } : entry))
}

/** The same patch with its relative module names made absolute, so that it can stand anywhere. */
export function anchored(patch: Patch, folder: string): Patch {
  return withRows(patch, (row) => [
    /^\.\.?\//.test(row?.name) ? { ...row, name: pathToFileURL(resolve(folder, row.name)).href } : row,
  ])
}

function rowsIn(entry: PatchEntry): Row[] {
  return Array.isArray(entry?.insert) ? entry.insert : []
}
