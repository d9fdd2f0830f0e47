import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Instance } from '../harness/instance.ts'
import type { Row } from '../harness/home/patch.ts'
import { bundlePatches, findPackage, type InstalledPackage, readPackage } from '../runtimes/packages.ts'
import { type DataPath, readYaml, type YamlFile } from '../../files/yaml-file.ts'

/** One patch file of a boot. */
export interface Layer {
  file: YamlFile
  /** The package whose bundle it is. */
  bundle?: string
}

export interface Inserted {
  row: Row
  at: DataPath
}

/** The rows of a list, and those of the groups among them. */
export function rowsIn(list: unknown, at: DataPath): Inserted[] {
  return (Array.isArray(list) ? list : []).flatMap((row: Row | null, index) =>
    row ? [{ row, at: [...at, index] }, ...(row.group ? rowsIn(row.config, [...at, index, 'config']) : [])] : [],
  )
}

export function insertedRows({ data }: YamlFile): Inserted[] {
  return (Array.isArray(data) ? data : []).flatMap((entry, index) => rowsIn(entry?.insert, [index, 'insert']))
}

export function bundleLayer(found: InstalledPackage | undefined): Layer[] {
  if (!found) return []
  const files = bundlePatches(found.manifest).map((patch) => join(found.folder, patch))
  return files.filter(existsSync).map((file) => ({ file: readYaml(file), bundle: found.manifest.name }))
}

/** The bundles that a profile's folder lists; `undefined` if it is no profile's folder. */
export function bundlesOf(folder: string): string[] | undefined {
  return readPackage(folder)?.manifest?.dsh?.profile?.bundles
}

/** The profile and the `--patch` files of the handle's newest process. */
export function lastBoot(dsh: { instance: Instance }): { profile?: string; patches: string[] } {
  const args = dsh.instance.plans.at(-1)?.command.args ?? []
  const valuesOf = (flag: string): string[] => args.filter((_arg, index) => args[index - 1] === flag)
  return { profile: valuesOf('--profile')[0], patches: valuesOf('--patch') }
}

/** The layers of the handle's newest process, in the order that DSH applies them. */
export function layersOf(dsh: { instance: Instance }): Layer[] {
  const { profile, patches } = lastBoot(dsh)
  const folder = dsh.instance.home.at(`profiles/${profile}`)
  const bundles = (bundlesOf(folder) ?? []).map(
    (name) => dsh.instance.runtime.package(name) ?? findPackage(name, folder),
  )
  const files = [join(folder, 'cordis.patch.yml'), dsh.instance.home.at('cordis.patch.yml'), ...patches].filter(
    existsSync,
  )
  return [...bundles.flatMap(bundleLayer), ...files.map((file) => ({ file: readYaml(file) }))]
}

/** A place in a layer, for the middle of a sentence. */
export function describeLayer({ file, bundle }: Layer, at: DataPath): string {
  return bundle ? `the bundle ${bundle} (${file.place(at)})` : `the patch ${file.place(at)}`
}
