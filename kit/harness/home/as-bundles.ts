// DSH 0.2 saves a setting into the profile's own patch, and refuses to where a --patch file has the row.
// So for the web app, plugins are listed in the profile as `dsh plugin add` would list them.
import { dirname, join } from 'node:path'
import { bundlePatches, readPackage } from '../../runtimes/packages.ts'
import type { Folder } from './folder.ts'
import { anchored, readPatch } from './patch-rows.ts'
import { patchText } from './patch.ts'
import type { Mounted } from './plugins.ts'

/** Holds the rows of plugins that have no bundle of their own, and the configs. */
const OWN_BUNDLE = 'dsh-kit-rows'
const MANIFEST = 'profiles/web/package.json'
const STOCK = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app']

interface Profile {
  dependencies?: Record<string, string>
  dsh: { profile: { bundles: string[] } }
  /** What the kit listed for an earlier boot. */
  listedByKit?: string[]
}

/** Lists what is mounted in the profile `web`, in place of what the kit listed there before. */
export function listAsBundles(home: Folder, { patches, subjects }: Pick<Mounted, 'patches' | 'subjects'>): void {
  const text = home.read(MANIFEST)
  const profile: Profile = text ? JSON.parse(text) : { private: true, dsh: { profile: { bundles: STOCK } } }
  const earlier = profile.listedByKit ?? []
  if (patches.length === 0 && earlier.length === 0) return

  const whole = subjects.flatMap(({ path, name }) => {
    const files = name ? bundlePatches(readPackage(path)?.manifest).map((file) => join(path, file)) : []
    return name && files.length > 0 && files.every((file) => patches.includes(file)) ? { name, files } : []
  })
  const rest = patches
    .filter((patch) => !whole.some(({ files }) => files.includes(patch as string)))
    .flatMap((patch) => (typeof patch === 'string' ? anchored(readPatch(patch), dirname(patch)) : patch))
  const own = { name: OWN_BUNDLE, version: '1.0.0', dsh: { bundle: { patch: './rows.yml' } } }
  home.write(`profiles/web/node_modules/${OWN_BUNDLE}/package.json`, JSON.stringify(own))
  home.write(`profiles/web/node_modules/${OWN_BUNDLE}/rows.yml`, patchText(rest))

  const kept = profile.dsh.profile.bundles.filter((name) => !earlier.includes(name))
  const added = [...whole.map(({ name }) => name), ...(rest.length > 0 ? [OWN_BUNDLE] : [])].filter(
    (name) => !kept.includes(name),
  )
  const dependencies = Object.entries(profile.dependencies ?? {}).filter(([name]) => !earlier.includes(name))
  profile.dependencies = Object.fromEntries([...dependencies, ...added.map((name) => [name, '*'])])
  profile.dsh.profile.bundles = [...kept, ...added]
  home.write(MANIFEST, JSON.stringify({ ...profile, listedByKit: added }))
}
