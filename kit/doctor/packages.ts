import { resolve } from 'node:path'
import { findPackage, type InstalledPackage, nearestPackage } from '../runtimes/packages.ts'

/** The package that a patch in `folder` means by `name`: the one that holds the patch, this project, or one installed there. */
export function usersPackage(name: string, folder: string): InstalledPackage | undefined {
  const starts = [folder, resolve('.')]
  const holder = starts.map(nearestPackage).find((found) => found?.manifest.name === name)
  return holder ?? starts.map((start) => findPackage(name, start)).find(Boolean)
}
