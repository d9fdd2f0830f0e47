// Whether the module that an inserted row names will resolve.
import { existsSync } from 'node:fs'
import { dirname, isAbsolute, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { distance } from 'fastest-levenshtein'
import type { Release } from '../harness/home/kit-layer.ts'
import { shownPath } from '../../files/files.ts'
import type { Casebook } from './casebook.ts'
import { usersPackage } from './packages.ts'
import { profileBundles } from './stack.ts'
import { isDisabled, placeOf, type Tree, type Written } from './tree.ts'

/** So few edits from the name of one of DSH's packages, a name is a slip. */
const SLIP = 2

export function examineModules(release: Release, tree: Tree, casebook: Casebook): void {
  for (const row of tree.rows) {
    const [written] = row.history
    if (written.layer.stock || isDisabled(row)) continue
    if (typeof row.name !== 'string') {
      casebook.leftOut.add(written.data)
      casebook.add(
        'bad-module',
        placeOf(written),
        'This inserted row has no "name".',
        'Name the package or file that it loads.',
      )
    } else if (/^(?:[./~]|file:)/.test(row.name)) examinePath(release, written, casebook)
    else if (!row.name.includes(':')) examinePackage(release, written, casebook)
  }
}

function examinePath(release: Release, written: Written, casebook: Casebook): void {
  const { version } = release.runtime
  const { data, layer } = written
  const { name } = data
  const place = placeOf(written, 'name')
  const isUrl = name.startsWith('file:///') && URL.canParse(name)
  const path = isUrl ? fileURLToPath(name) : resolve(dirname(layer.file.path), name)
  const startsAtPatch = release.line.core.namesStartAtPatchFile || profileBundles(layer.file) !== undefined
  const exists = existsSync(path)

  if (!exists) casebook.leftOut.add(data)
  else if (!isUrl && !isAbsolute(name)) casebook.modules.set(data, pathToFileURL(path).href)
  if (name.startsWith('.') && !startsAtPatch) {
    casebook.add(
      'missing-file',
      place,
      `The relative path ${name} will not resolve: DSH ${version} starts it at the profile's folder, not at this patch.${exists ? '' : ' There is no such file beside the patch either.'}`,
      `Use an absolute path${exists ? ` (${path})` : ''}, or in a bundle the name of its package.`,
    )
  } else if (!exists) {
    casebook.add(
      'missing-file',
      place,
      `${name} will not resolve: there is no ${shownPath(path)}.`,
      'Correct the path, with its extension.',
    )
  }
}

function examinePackage(release: Release, written: Written, casebook: Casebook): void {
  const { data, layer } = written
  const place = placeOf(written, 'name')
  const name = /^(?:@[^/]*\/)?[^/]*/.exec(data.name)?.[0] ?? ''
  if (release.runtime.shipped.has(name)) return
  const folder = dirname(layer.file.path)
  const found = usersPackage(name, folder) ?? release.runtime.package(name)
  if (found) return void casebook.packages.set(name, found.folder)

  casebook.leftOut.add(data)
  const meant = [...release.runtime.shipped.keys()].find(
    (known) => distance(known, name) <= SLIP || known.endsWith(`/${name}`),
  )
  if (/\.[cm]?[jt]s$/.test(data.name) && existsSync(resolve(folder, data.name))) {
    const cause = `The relative path ${data.name} will not resolve: DSH takes it for the name of a package.`
    casebook.add('missing-file', place, cause, `Use an absolute path (${resolve(folder, data.name)}).`)
  } else if (meant) {
    casebook.add(
      'missing-package',
      place,
      `DSH ${release.runtime.version} has no package "${name}".`,
      `Did you mean "${meant}"?`,
    )
  } else {
    casebook.isPartial = true
    casebook.note(place, `not examined: the package "${name}" is not installed here. The profile must have it.`)
  }
}
