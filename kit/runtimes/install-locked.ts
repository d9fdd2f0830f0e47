import { createHash } from 'node:crypto'
import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KIT_ROOT } from '../../files/kit-files.ts'
import { cached, runtimesFolder } from './cache.ts'
import { npm } from './npm.ts'
import { DSH_PACKAGE } from './packages.ts'
import { withProgress } from './progress.ts'

const LOCKED = join(KIT_ROOT, 'runtime')

/** The folder of the runtime that `runtime/` locks, installed on first use. */
export function installLocked(): Promise<string> {
  const version: string = JSON.parse(readFileSync(join(LOCKED, 'package.json'), 'utf8')).dependencies[DSH_PACKAGE]
  const digest = createHash('sha256')
    .update(readFileSync(join(LOCKED, 'package-lock.json')))
    .digest('hex')
  return cached(`locked-${version}-${digest.slice(0, 8)}`, (aside) =>
    withProgress(`DSH ${version} and its official add-ons into ${runtimesFolder()}`, async () => {
      for (const file of ['package.json', 'package-lock.json']) copyFileSync(join(LOCKED, file), join(aside.path, file))
      const purpose = `install ${DSH_PACKAGE}@${version}`
      await npm(['ci'], aside, purpose).catch(async (error: unknown) => {
        // With no registry, `npm ci` may die without naming the cause. A single request names it.
        await npm(['view', DSH_PACKAGE, 'name', '--prefer-online'], aside, purpose)
        throw error
      })
    }),
  )
}
