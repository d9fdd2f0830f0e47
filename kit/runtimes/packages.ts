import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { InputError, messageOf } from '../../files/errors.ts'
import { readText, shownPath } from '../../files/files.ts'

export const SCOPE = '@deepseek-ai/'
export const DSH_PACKAGE = `${SCOPE}dsh`
export const PACKAGE_NAME = /^(?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/

export interface Manifest {
  name: string
  version: string
  bin?: string | Record<string, string>
  engines?: Record<string, string>
  dependencies?: Record<string, string>
  peerDependencies?: Record<string, string>
  peerDependenciesMeta?: Record<string, { optional?: boolean }>
  exports?: unknown
  dshKit?: unknown
  dsh?: { bundle?: { patch?: string | string[] }; client?: unknown; profile?: { bundles?: string[] } }
}

export interface InstalledPackage {
  folder: string
  manifest: Manifest
}

/** A bundle's patch files, relative to its folder. DSH 0.1 takes one; 0.2 also takes a list. */
export function bundlePatches(manifest: Manifest | undefined): string[] {
  return [manifest?.dsh?.bundle?.patch || []].flat()
}

export function readPackage(folder: string): InstalledPackage | undefined {
  const file = join(folder, 'package.json')
  if (!existsSync(file)) return undefined
  const text = readText(file)
  try {
    return { folder: realpathSync.native(folder), manifest: JSON.parse(text) }
  } catch (error) {
    throw new InputError(`${shownPath(file)}: not valid JSON: ${messageOf(error)}`, { cause: error })
  }
}

/** The package.json at or above a path. It is not read, so it may be broken. */
export function nearestManifest(path: string): string | undefined {
  const file = join(path, 'package.json')
  if (existsSync(file)) return file
  return dirname(path) === path ? undefined : nearestManifest(dirname(path))
}

export function nearestPackage(path: string): InstalledPackage | undefined {
  const file = nearestManifest(path)
  return file === undefined ? undefined : readPackage(dirname(file))
}

/** Looks for the package's folder alone, so one whose code is broken still counts as present. */
export function findPackage(name: string, from: string): InstalledPackage | undefined {
  return findIn(placesFor(name, from), name)
}

function placesFor(name: string, from: string): string[] {
  return createRequire(join(from, 'package.json')).resolve.paths(name) ?? []
}

function findIn(places: string[], name: string): InstalledPackage | undefined {
  for (const place of places) {
    const found = readPackage(join(place, name))
    if (found) return found
  }
  return undefined
}

/** DSH and every official package that it depends on, however deeply: what DSH ships. */
export function shippedPackages(dsh: InstalledPackage, added: string[] = []): Map<string, InstalledPackage> {
  const found = new Map([[dsh.manifest.name, dsh]])
  for (const { folder, manifest } of found.values()) {
    let places: string[] | undefined
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
      if (!name.startsWith(SCOPE) || found.has(name) || added.includes(name)) continue
      places ??= placesFor(name, folder).filter((place) => existsSync(join(place, SCOPE)))
      const dependency = findIn(places, name)
      if (dependency) found.set(name, dependency)
    }
  }
  return found
}
