import { existsSync, lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir } from '../../launcher/cache-dir.js'
import { EnvironmentError, messageOf } from '../../files/errors.ts'
import { removeFolder } from '../process/sweep.ts'
import { runtimesFolder } from './cache.ts'

/** All that the kit puts in the cache. Anything else there is the user's, since DSH_KIT_CACHE may name any folder. */
const PARTS = ['runtimes', 'add-ons', 'python', 'surveys', 'node', 'compiled', 'tools']

export interface CacheEntry {
  name: string
  bytes: number
}

export function cacheContents(): CacheEntry[] {
  const runtimes = existsSync(runtimesFolder())
    ? readdirSync(runtimesFolder()).map((name) => join('runtimes', name))
    : []
  const names = [...runtimes, ...PARTS.slice(1)].filter((name) => existsSync(join(cacheDir(), name)))
  return names.map((name) => ({ name, bytes: sizeOf(join(cacheDir(), name)) }))
}

export function clearCache(): void {
  try {
    for (const part of PARTS) removeFolder(join(cacheDir(), part))
  } catch (error) {
    throw new EnvironmentError(`cannot clear the cache ${cacheDir()}: ${messageOf(error)}`, { cause: error })
  }
}

function sizeOf(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.reduce(
    (sum, file) => sum + (lstatSync(join(file.parentPath, file.name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  )
}
