import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { InputError } from '../../../files/errors.ts'
import type { Row } from '../home/patch.ts'
import { readStockPatch } from '../home/stock-patch.ts'
import { BUNDLES } from '../home/stock-rows.ts'
import { bundlePatches, findPackage, type InstalledPackage, readPackage } from '../../runtimes/packages.ts'
import { type DataPath, readYaml, type YamlFile } from '../../../files/yaml-file.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Settings } from '../../in-dsh/settings.ts'

/** What one process was booted from. */
export interface Boot {
  runtime: Runtime
  profile: string
  /** The `--patch` files. */
  patches: string[]
  subjects: Settings['subjects']
  home: string
  /** Where the patches that the kit wrote stand. */
  kitFolder: string
}

/** One patch file of a boot. */
export interface Layer {
  file: YamlFile
  /** The package whose bundle it is. */
  bundle?: string
  /** True for one that the kit wrote, whose lines would mean nothing to the user. */
  isKits?: boolean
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
  const { name } = found.manifest
  const read = BUNDLES.includes(name) ? readStockPatch : readYaml
  return files.filter(existsSync).map((file) => ({ file: read(file), bundle: name }))
}

/** The bundles that a profile's folder lists; `undefined` if it is no profile's folder. */
export function bundlesOf(folder: string): string[] | undefined {
  return readPackage(folder)?.manifest?.dsh?.profile?.bundles
}

/** The layers of a boot, in the order that DSH applies them. */
export function layersOf(boot: Boot | undefined, runtime: Runtime): Layer[] {
  if (!boot) return []
  const folder = join(boot.home, 'profiles', boot.profile)
  const bundles = (bundlesOf(folder) ?? []).map((name) => runtime.package(name) ?? findPackage(name, folder))
  const inHome = [folder, boot.home].flatMap((holder) => homeLayer(join(holder, 'cordis.patch.yml')))
  const given = boot.patches
    .filter(existsSync)
    .map((file) => ({ file: readYaml(file), isKits: file.startsWith(boot.kitFolder) }))
  return [...bundles.flatMap(bundleLayer), ...inHome, ...given]
}

/** A plugin can spoil a patch in the home. That is no bad input of the user's, and the next boot says what is wrong. */
export function homeLayer(file: string): Layer[] {
  try {
    return existsSync(file) ? [{ file: readYaml(file) }] : []
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}

/** The module that a row names, or for a package whose entry cannot be told, its folder. */
export function fileOfRow({ name }: { name: string }, boot: Boot | undefined): string | undefined {
  const path = name.startsWith('file:') ? fileURLToPath(name) : name
  const folder = join(boot?.home ?? '/', 'profiles', boot?.profile ?? '')
  if (isAbsolute(path) || path.startsWith('.'))
    return [...(boot?.patches ?? []).map(dirname), folder].map((from) => resolve(from, path)).find(existsSync)
  const [specifier = path] = path.split(/(?<=.)@/)
  try {
    return createRequire(join(folder, 'package.json')).resolve(specifier)
  } catch {
    return findPackage(specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/'), folder)?.folder
  }
}

/** A place in a layer, for the middle of a sentence. */
export function describeLayer({ file, bundle }: Layer, at: DataPath): string {
  return bundle ? `the bundle ${bundle} (${file.place(at)})` : `the patch ${file.place(at)}`
}
