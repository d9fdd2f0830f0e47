import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KIT_ROOT } from '../../files/kit-files.ts'
import { DSH_PACKAGE } from './packages.ts'

/** The SHA-256 of each of a release's wheels, by file name. */
export type WheelHashes = Record<string, string>

interface WheelLock {
  runtime: { version: string; wheels: WheelHashes }
  /** The last release whose wheel holds the webhook and hook packages, and the folders that are taken from it. */
  lender: { version: string; wheels: WheelHashes; folders: string[] }
  /** The integrity of each npm package that completes a tree, by `name@version`. */
  npm: Record<string, string>
}

export function lockFile(name: string): string {
  return join(KIT_ROOT, 'runtime', name)
}

export function readLock<Lock>(name: string): Lock {
  return JSON.parse(readFileSync(lockFile(name), 'utf8'))
}

/** Goes into a cached folder's name, so that a changed lock gets a new folder. */
export function digestOf(name: string): string {
  return createHash('sha256')
    .update(readFileSync(lockFile(name)))
    .digest('hex')
    .slice(0, 8)
}

export const WHEEL_LOCK: WheelLock = readLock('wheel-lock.json')

export const LOCKED_FROM_NPM: string = readLock<{ dependencies: Record<typeof DSH_PACKAGE, string> }>('package.json')
  .dependencies[DSH_PACKAGE]

/** The runtimes that are locked by hash, newest first. */
export const LOCKED: string[] = [WHEEL_LOCK.runtime.version, LOCKED_FROM_NPM]
