// Whether the module that an inserted row names will resolve.
import { existsSync } from 'node:fs'
import { dirname, isAbsolute, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { distance } from 'fastest-levenshtein'
import type { Release } from '../harness/home/kit-layer.ts'
import { shownPath } from '../../files/files.ts'
import type { Findings } from './findings.ts'
import { usersPackage } from './packages.ts'
import { profileBundles } from './stack.ts'
import { isDisabled, placeOf, type Tree, type Written } from './tree.ts'

/** So few edits from the name of one of DSH's packages, a name is a slip. */
const SLIP = 2

export function examineModules(release: Release, tree: Tree, findings: Findings): void {
  for (const row of tree.rows) {
    const [written] = row.history
    if (written.layer.stock || isDisabled(row)) continue
    if (typeof row.name !== 'string') {
      findings.leftOut.add(written.data)
      findings.add(placeOf(written), 'This inserted row has no "name".', 'Name the package or file that it loads.')
    } else if (/^(?:[./~]|file:)/.test(row.name)) examinePath(release, written, findings)
    else if (!row.name.includes(':')) examinePackage(release, written, findings)
  }
}

function examinePath(release: Release, written: Written, findings: Findings): void {
  const { version } = release.runtime
  const { data, layer } = written
  const { name } = data
  const place = placeOf(written, 'name')
  const isUrl = name.startsWith('file:///') && URL.canParse(name)
  const path = isUrl ? fileURLToPath(name) : resolve(dirname(layer.file.path), name)
  const startsAtPatch = release.line.core.namesStartAtPatchFile || profileBundles(layer.file) !== undefined
  const exists = existsSync(path)

  if (!exists) findings.leftOut.add(data)
  else if (!isUrl && !isAbsolute(name)) findings.modules.set(data, pathToFileURL(path).href)
  if (name.startsWith('.') && !startsAtPatch) {
    findings.add(
      place,
      `The relative path ${name} will not resolve: DSH ${version} starts it at the profile's folder, not at this patch.${exists ? '' : ' There is no such file beside the patch either.'}`,
      `Use an absolute path${exists ? ` (${path})` : ''}, or in a bundle the name of its package.`,
    )
  } else if (!exists) {
    findings.add(
      place,
      `${name} will not resolve: there is no ${shownPath(path)}.`,
      'Correct the path, with its extension.',
    )
  }
}

function examinePackage(release: Release, written: Written, findings: Findings): void {
  const { data, layer } = written
  const place = placeOf(written, 'name')
  const name = /^(?:@[^/]*\/)?[^/]*/.exec(data.name)?.[0] ?? ''
  if (release.runtime.shipped.has(name)) return
  const folder = dirname(layer.file.path)
  const found = usersPackage(name, folder) ?? release.runtime.package(name)
  if (found) return void findings.packages.set(name, found.folder)

  findings.leftOut.add(data)
  const meant = [...release.runtime.shipped.keys()].find(
    (known) => distance(known, name) <= SLIP || known.endsWith(`/${name}`),
  )
  if (/\.[cm]?[jt]s$/.test(data.name) && existsSync(resolve(folder, data.name))) {
    const cause = `The relative path ${data.name} will not resolve: DSH takes it for the name of a package.`
    findings.add(place, cause, `Use an absolute path (${resolve(folder, data.name)}).`)
  } else if (meant) {
    findings.add(place, `DSH ${release.runtime.version} has no package "${name}".`, `Did you mean "${meant}"?`)
  } else {
    findings.isPartial = true
    findings.note(place, `not examined: the package "${name}" is not installed here. The profile must have it.`)
  }
}
