import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, extname, isAbsolute, join, resolve, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Settings } from '../../in-dsh/settings.ts'
import { InputError } from '../../../files/errors.ts'
import { shownPath } from '../../../files/files.ts'
import { link } from '../../process/links.ts'
import { bundlePatches, PACKAGE_NAME, readPackage } from '../../runtimes/packages.ts'
import type { Plugin } from './options.ts'
import { anchored, insertedRows, readPatch, withRows } from './patch-rows.ts'
import type { Patch, Row } from './patch.ts'

export interface Mounted {
  /** These go before the caller's own patches. */
  patches: (string | Patch)[]
  /** These go after them: the config of a plugin that one of them mounts. */
  overrides: Patch[]
  subjects: Settings['subjects']
}

interface Subject {
  path: string
  config?: unknown
  id?: string
  /** A package's own name; a file has none. */
  name?: string
  /** The patch files of a bundle. */
  bundle?: string[]
}

/**
 * The patches that mount plugins where they stand, each once. A package is linked into the profile under its own name.
 * `stockRows` are those that the profile has already.
 */
export function mountPlugins(
  plugins: Plugin[],
  ownPatches: (string | Patch)[],
  profileFolder: string,
  stockRows: Row[] = [],
): Mounted {
  const mounted: Mounted = { patches: [], overrides: [], subjects: [] }
  if (plugins.length === 0) return mounted
  const subjects = distinct(plugins.map(subjectOf))
  const ownFiles = ownPatches.flatMap((patch) =>
    typeof patch === 'string' && existsSync(patch) ? realpathSync(patch) : [],
  )
  const ownRows = ownPatches.flatMap(rowsOf)
  const bundledRows = subjects.flatMap(({ bundle = [] }) => bundle.flatMap(rowsOf))
  const takenIds = new Set([...stockRows, ...ownRows, ...bundledRows, ...subjects].map(({ id }) => id))

  for (const subject of subjects) {
    const { path, name, bundle, config } = subject
    if (name) link(path, join(profileFolder, 'node_modules', name))
    mounted.subjects.push(name ? { path, name } : { path: dirname(path) })
    const isIt = (row: Row): boolean => (name ? row.name === name : fileOf(row) === path)

    if (bundle) {
      const isRepeated = (row: Row): boolean => ownRows.some((own) => own.name === row.name && isPartOf(row, subject))
      const files = bundle.filter((file) => !ownFiles.includes(realpathSync(file)))
      mounted.patches.push(...files.map((file) => (rowsOf(file).some(isRepeated) ? without(file, isRepeated) : file)))
      if (config === undefined) continue
      const row = configurableRow(subject, bundle)
      const own = isRepeated(row) ? ownRows.find((candidate) => candidate.name === row.name) : undefined
      ;(own ? mounted.overrides : mounted.patches).push(configured(own ?? row, config))
      continue
    }
    const present = [...ownRows, ...bundledRows, ...stockRows].find(
      (row) => isIt(row) && row.id === (subject.id ?? row.id),
    )
    if (!present) {
      const id = subject.id ?? freeId(name ? basename(name) : basename(path, extname(path)), takenIds)
      mounted.patches.push([{ insert: [{ id, name: name ?? pathToFileURL(path).href, config }] }])
    } else if (config !== undefined) mounted.overrides.push(configured(present, config))
  }
  return mounted
}

/** Throws what `mountPlugins` would throw for this plugin. */
export function checkPlugin(plugin: Plugin): void {
  const subject = subjectOf(plugin)
  if (subject.bundle && subject.config !== undefined) configurableRow(subject, subject.bundle)
}

function subjectOf(plugin: Plugin): Subject {
  const { use, ...settings } = typeof plugin === 'string' ? { use: plugin } : plugin
  const shown = shownPath(resolve(use))
  if (!existsSync(use)) throw new InputError(`${shown}: no such plugin file or folder. Check the path.`)
  const path = realpathSync(use)
  if (!statSync(path).isDirectory()) return { ...settings, path }

  const manifest = readPackage(path)?.manifest
  if (!manifest?.name || !PACKAGE_NAME.test(manifest.name))
    throw new InputError(`${shown}: a plugin folder needs a package.json with a valid name.`)
  const patches = bundlePatches(manifest)
  const absent = patches.find((patch) => !existsSync(join(path, patch)))
  if (absent)
    throw new InputError(
      `${shown}: package.json names the bundle patch "${absent}", which is missing. Build or add it.`,
    )
  return {
    ...settings,
    path,
    name: manifest.name,
    bundle: patches.length > 0 ? patches.map((patch) => join(path, patch)) : undefined,
  }
}

/** A plugin that is listed again takes the later settings. Only a second `id` asks for a second row. */
function distinct(subjects: Subject[]): Subject[] {
  const kept: Subject[] = []
  for (const subject of subjects) {
    const { path, id, config } = subject
    const earlier = kept.find((other) => other.path === path && (other.bundle || !id || !other.id || other.id === id))
    if (earlier) Object.assign(earlier, { id: id ?? earlier.id, config: config ?? earlier.config })
    else kept.push(subject)
  }
  return kept
}

/** A patch that cannot be read mounts nothing; whoever loads it says why. */
function rowsOf(patch: string | Patch): Row[] {
  try {
    return insertedRows(typeof patch === 'string' ? anchored(readPatch(patch), dirname(patch)) : patch)
  } catch (error) {
    if (error instanceof InputError) return []
    throw error
  }
}

function without(bundle: string, isDropped: (row: Row) => boolean): Patch {
  return withRows(anchored(readPatch(bundle), dirname(bundle)), (row) => (isDropped(row) ? [] : [row]))
}

function fileOf({ name }: Row): string | undefined {
  const path = name.startsWith('file:///') ? fileURLToPath(name) : name
  return isAbsolute(path) && existsSync(path) ? realpathSync(path) : undefined
}

function isPartOf(row: Row, { name, path }: Subject): boolean {
  return `${row.name}/`.startsWith(`${name}/`) || (fileOf(row)?.startsWith(path + sep) ?? false)
}

function configurableRow(subject: Subject, bundle: string[]): Row {
  const rows = bundle.flatMap((file) => insertedRows(anchored(readPatch(file), dirname(file))))
  const choices = subject.id
    ? [rows.filter(({ id }) => id === subject.id)]
    : [rows.filter(({ name }) => name === subject.name), rows.filter((row) => isPartOf(row, subject)), rows]
  const [row] = choices.find((choice) => choice.length === 1) ?? []
  if (row) return row
  const ids = rows.map(({ id }) => id).join(', ') || 'none'
  throw new InputError(
    `${bundle.map(shownPath).join(', ')}: say which row takes the config, with "id". Its rows are: ${ids}.`,
  )
}

/** The keys of `config` go over those that the row has. DSH itself would replace them all. */
function configured(row: Row, config: unknown): Patch {
  const areMappings = [row.config, config].every((value) => value?.constructor === Object)
  return [{ id: row.id, config: areMappings ? { ...(row.config as object), ...(config as object) } : config }]
}

function freeId(wanted: string, taken: Set<string | undefined>): string {
  let id = wanted
  for (let count = 2; taken.has(id); count++) id = `${wanted}-${count}`
  taken.add(id)
  return id
}
