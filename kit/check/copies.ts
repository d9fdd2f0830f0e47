import { dirname, relative } from 'node:path'
import { globSync } from 'tinyglobby'
import { type InstalledPackage, type Manifest, readPackage, SCOPE } from '../runtimes/packages.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import type { Finding } from '../diagnose/index.ts'
import { bundleRows } from './mount.ts'
import { BUNDLES } from '../harness/home/stock-rows.ts'

const MANIFESTS = ['**/node_modules/[!@]*/package.json', '**/node_modules/@*/*/package.json']
const CORDIS = `${SCOPE}cordis`

/**
 * DSH's packages of which a process can have only one, by the names of their copies: Cordis, and those that a stock row loads.
 * A second copy of a plain library, such as schemastery, does no harm.
 */
function singletons(runtime: Runtime): Map<string, InstalledPackage | undefined> {
  const rows = BUNDLES.flatMap((name) => runtime.package(name) ?? []).flatMap(bundleRows)
  const names = [CORDIS, ...rows.map(({ name }) => name)]
  return new Map(names.map((name) => [name, runtime.shipped.get(name)])).set('cordis', runtime.package(CORDIS))
}

/** The second copies that an install has put in a profile. */
export function secondCopies(runtime: Runtime, profileFolder: string, plugin: InstalledPackage): Finding[] {
  const owns = singletons(runtime)
  const manifests = globSync(MANIFESTS, { cwd: profileFolder, absolute: true })
  return manifests
    .flatMap((file) => readPackage(dirname(file)) ?? [])
    .flatMap(({ folder, manifest: { name, version } }) => {
      const own = owns.get(name)
      if (!own || folder === plugin.folder || folder === own.folder) return []
      return secondCopy(name, `${version} (in ${relative(profileFolder, folder)})`, own, plugin.manifest)
    })
}

/** The second copies that a plugin asks for, which may be why it does not install. */
export function declaredCopies(runtime: Runtime, plugin: Manifest): Finding[] {
  const owns = singletons(runtime)
  return Object.entries(plugin.dependencies ?? {}).flatMap(([name, range]) => {
    const own = owns.get(name)
    return own ? secondCopy(name, range, own, plugin) : []
  })
}

function secondCopy(name: string, version: string, { manifest: own }: InstalledPackage, plugin: Manifest): Finding {
  return {
    code: 'second-copy',
    cause: `The plugin brings a second copy of ${name}: ${version}, beside DSH's own ${own.version}. Two copies share no classes or symbols, even at one version.`,
    cure: plugin.dependencies?.[name]
      ? `Take ${name} out of "dependencies", do not bundle it, and list ${own.name} under "peerDependencies".`
      : `A dependency brings it in: that package must list ${own.name} under "peerDependencies".`,
  }
}
