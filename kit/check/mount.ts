import { basename } from 'node:path'
import type { Launch } from '../harness/home/options.ts'
import type { Row } from '../harness/home/patch.ts'
import type { InstalledPackage } from '../runtimes/packages.ts'
import { InputError } from '../../files/errors.ts'
import { readYaml } from '../../files/yaml-file.ts'
import { bundleLayer, insertedRows } from '../harness/boot/layers.ts'
import { rememberSecrets } from '../secrets/redact.ts'

/** What a user does after `dsh plugin add`: give the plugin its config, and a row if it has no bundle. */
export function mountInstalled(installed: InstalledPackage, patches: string[], config: unknown): Launch {
  const { name, dsh } = installed.manifest
  const rows = [
    ...bundleRows(installed),
    ...patches.flatMap((patch) => insertedRows(readYaml(patch)).map(({ row }) => row)),
  ]
  const own = rows.find((row) => row.name === name) ?? rows.find((row) => String(row.name).startsWith(`${name}/`))
  if (!own && !dsh?.bundle) {
    return { aids: false, patches: [[{ insert: [{ id: `plugin-${basename(name)}`, name, config }] }], ...patches] }
  }
  if (config === undefined) return { aids: false, patches }

  const row = own ?? (rows.length === 1 ? rows[0] : undefined)
  if (!row?.id) throw new InputError(`--config: no row with an id loads ${name}. Configure its rows with --patch.`)
  const merged = { ...(row.config as object), ...(config as object) }
  return { aids: false, patches: [...patches, [{ id: row.id, config: merged }]] }
}

/** It learns the patch's secrets too. One that cannot be read is the plugin's fault, and the boot will say so. */
export function bundleRows(installed: InstalledPackage): Row[] {
  try {
    const files = bundleLayer(installed).map(({ file }) => file)
    rememberSecrets(files.map(({ data }) => data))
    return files.flatMap(insertedRows).map(({ row }) => row)
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}
