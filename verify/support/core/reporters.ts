import { type Folder, type Patch, patchText, type Row } from 'dsh-kit'
import { pluginRow } from './rows.ts'

/** A row that notes its config under its id when it is mounted. */
export function reporter(id: string, config: object = {}): Row {
  return { ...pluginRow('composition/reporter', { row: id, ...config }), id }
}

/** Gives a reporter another config. */
export function reconfigure(id: string, config: object): Patch[number] {
  return { id, config: { row: id, ...config } }
}

/** Writes a package that is a bundle: one whose patch joins each profile that lists it. */
export function writeBundle(
  folder: Folder,
  at: string,
  manifest: { name: string; version?: string },
  patch: Patch,
): void {
  const dsh = { bundle: { patch: './cordis.patch.yml' } }
  folder.write(`${at}/package.json`, JSON.stringify({ version: '1.0.0', type: 'module', ...manifest, dsh }))
  folder.write(`${at}/cordis.patch.yml`, patchText(patch))
}
