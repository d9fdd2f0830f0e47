import { extname } from 'node:path'
import type { Patch, Row } from 'dsh-kit'

/** For the source of a plugin that a contract writes itself. */
export const IMPORT_NOTE = `import { note } from ${JSON.stringify(moduleUrl('support/core/plugins/note'))}`

/** The row for `area/name`, a module in that area's plugins folder. Its id is the name. */
export function pluginRow(plugin: `${string}/${string}`, config?: unknown): Row {
  const [area, id = ''] = plugin.split('/')
  return { id, name: moduleUrl(`contracts/${area}/plugins/${id}`), config }
}

/** The row for tools with these names, each of which notes that it ran. */
export function markersRow(...names: string[]): Row {
  return { ...supportRow('markers', { names }), id: `markers-${names[0]}` }
}

/** The row for a plugin of this folder. */
export function supportRow(id: string, config?: unknown): Row {
  return { id, name: moduleUrl(`support/core/plugins/${id}`), config }
}

export function insert(...rows: Row[]): Patch {
  return [{ insert: rows }]
}

export function disable(...ids: string[]): Patch {
  return ids.map((id) => ({ id, disabled: true }))
}

function moduleUrl(path: string): string {
  // A checkout has the sources, and the package their compiled form.
  return new URL(`../../${path}${extname(import.meta.filename)}`, import.meta.url).href
}
