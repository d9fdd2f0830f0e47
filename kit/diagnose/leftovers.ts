import { join } from 'node:path'
import { homeLayer, insertedRows } from '../harness/boot/layers.ts'
import type { Finding } from './finding.ts'

/** The rows of the user's own patches that load a part of these packages. Uninstalling one does not take them out. */
export function diagnoseLeftRows(home: string, profile: string, packages: string[]): (Finding & { patch: string })[] {
  return ['cordis.patch.yml', `profiles/${profile}/cordis.patch.yml`].flatMap((file) =>
    rowsOf(join(home, file)).flatMap(({ id, name }) => {
      const owner = packages.find((one) => `/${name}/`.includes(`/${one}/`))
      if (!owner) return []
      return {
        code: 'row-left-behind',
        cause: `The plugin wrote the row "${id}" into the user's own patch, $DSH_HOME/${file}. It loads ${name.slice(name.indexOf(owner))}, and stays when ${owner} is uninstalled, so that every boot then fails or complains.`,
        cure: "Put the row in the plugin's own bundle patch, or mount it with ctx.plugin, and keep the user's choice in a setting.",
        row: id,
        patch: join(home, file),
      }
    }),
  )
}

function rowsOf(patch: string): { id: string; name: string }[] {
  const rows = homeLayer(patch).flatMap(({ file }) => insertedRows(file))
  return rows.map(({ row }) => ({ id: String(row.id), name: String(row.name) }))
}
