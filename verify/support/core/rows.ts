import { pathToFileURL } from 'node:url'
import type { Patch, Row } from '../../../kit/harness/home/patch.ts'
import { kitModule } from '../../../files/kit-files.ts'

/** For the source of a plugin that a contract writes itself. */
export const IMPORT_NOTE = `import { note } from ${JSON.stringify(moduleUrl('support/core/plugins/note'))}`

/** The row for `area/name`, a module in that area's plugins folder. Its id is the name. */
export function pluginRow(plugin: `${string}/${string}`, config?: unknown): Row {
  const [area, id = ''] = plugin.split('/')
  return { id, name: moduleUrl(`contracts/${area}/plugins/${id}`), config }
}

/** The row for tools with these names, each of which notes that it ran. */
export function markersRow(...names: string[]): Row {
  return { id: `markers-${names[0]}`, name: moduleUrl('support/core/plugins/markers'), config: { names } }
}

export function insert(...rows: Row[]): Patch {
  return [{ insert: rows }]
}

function moduleUrl(path: string): string {
  return pathToFileURL(kitModule(`verify/${path}`)).href
}
