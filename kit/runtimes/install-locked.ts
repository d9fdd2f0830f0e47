import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../files/errors.ts'
import { cached, isCached, runtimesFolder } from './cache.ts'
import { digestOf, LOCKED, LOCKED_FROM_NPM, lockFile } from './locks.ts'
import { npm } from './npm.ts'
import { DSH_PACKAGE } from './packages.ts'
import { withProgress } from './progress.ts'
import { readProvenance } from './provenance.ts'

export { LOCKED }

const PREFIX = 'locked-'

/** Whether the path lies in a locked runtime that the kit installed. A copy of one does not count. */
export function isInLocked(path: string): boolean {
  return path.startsWith(join(runtimesFolder(), PREFIX))
}

/** Where a locked runtime is, or will be. */
export function lockedFolder(version: string): string {
  return join(runtimesFolder(), lockedName(version))
}

/** The folder of a runtime that `runtime/` locks, installed on first use. */
export async function installLocked(version: string = LOCKED_FROM_NPM): Promise<string> {
  if (!LOCKED.includes(version)) throw new InputError(`DSH ${version} is not locked. These are: ${LOCKED.join(', ')}.`)
  if (version === LOCKED_FROM_NPM) return installFromNpm(version)
  const folder = lockedFolder(version)
  if (isCached(folder) && readProvenance(folder).lacks.length === 0) return folder
  const { installLockedWheel } = await import('./wheel/install.ts')
  return installLockedWheel(lockedName(version))
}

function lockedName(version: string): string {
  return `${PREFIX}${version}-${digestOf(version === LOCKED_FROM_NPM ? 'package-lock.json' : 'wheel-lock.json')}`
}

function installFromNpm(version: string): Promise<string> {
  return cached(lockedName(version), (aside) =>
    withProgress(`DSH ${version} and its official add-ons into ${runtimesFolder()}`, async () => {
      for (const file of ['package.json', 'package-lock.json']) copyFileSync(lockFile(file), join(aside.path, file))
      const purpose = `install ${DSH_PACKAGE}@${version}`
      await npm(['ci'], aside, purpose).catch(async (error: unknown) => {
        // With no registry, `npm ci` may die without naming the cause. A single request names it.
        await npm(['view', DSH_PACKAGE, 'name', '--prefer-online'], aside, purpose)
        throw error
      })
    }),
  )
}
