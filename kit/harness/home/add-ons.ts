// Add-ons: official packages that a release does not ship. Which of them a run used is observed, and always said.
import { appendFileSync, existsSync, readFileSync, realpathSync } from 'node:fs'
import { join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { kitModule } from '../../../files/kit-files.ts'
import type { AddOnSettings, AddOnUse } from '../../in-dsh/add-ons.ts'
import { ADD_ONS } from '../../runtimes/add-ons.ts'
import { type InstalledPackage, SCOPE } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'

export const SDK_CLIENT = `${SCOPE}dsh-sdk-client`

/** Names a run's log of add-ons to a kit that is started inside it. */
export const LOG_VARIABLE = 'DSH_KIT_ADD_ON_LOG'

/** Add-ons that come from another release than the DSH that they ran on. */
export interface Loan {
  release: string
  packages: string[]
  shim?: string
}

const listed = (words: Iterable<string>): string => new Intl.ListFormat('en-GB').format([...new Set(words)].toSorted())

export function addOnsOf(runtime: Runtime): InstalledPackage[] {
  return ADD_ONS.filter((name) => !runtime.shipped.has(name)).flatMap((name) => runtime.package(name) ?? [])
}

function borrowedOf(runtime: Runtime): InstalledPackage['manifest'][] {
  return addOnsOf(runtime).flatMap(({ manifest }) => (manifest.version === runtime.version ? [] : manifest))
}

/** What mounts add-ons in a DSH process. With `findsThem: false` it only fits and logs them. */
export function addOnSettings(runtime: Runtime, log: string | undefined, { findsThem = true } = {}): AddOnSettings {
  return {
    anchor: findsThem ? pathToFileURL(join(runtime.beside, 'package.json')).href : undefined,
    folders: Object.fromEntries(
      addOnsOf(runtime).map(({ manifest, folder }) => [manifest.name, pathToFileURL(realpathSync(folder) + sep).href]),
    ),
    borrowed: borrowedOf(runtime).map(({ name }) => name),
    log,
  }
}

/** The URL to import into a DSH process that has no preload. */
export function addOnHook(runtime: Runtime, log: string | undefined): string {
  const url = pathToFileURL(kitModule('kit/in-dsh/add-ons-alone'))
  url.searchParams.set('settings', JSON.stringify(addOnSettings(runtime, log)))
  return url.href
}

/** For a package that the kit's own process loads. One that DSH ships is no add-on, and is not logged. */
export function logUse(runtime: Runtime, log: string, name: string): void {
  if (!runtime.shipped.has(name)) appendFileSync(log, `${JSON.stringify({ name } satisfies AddOnUse)}\n`)
}

export function usesIn(log: string): AddOnUse[] {
  const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []
  return [...new Set(lines)].map((line) => JSON.parse(line))
}

export function loanOf(runtime: Runtime, uses: AddOnUse[]): Loan | undefined {
  const used = uses.length > 0 ? borrowedOf(runtime).filter(({ name }) => uses.some((use) => use.name === name)) : []
  if (used.length === 0) return undefined
  const shims = [...new Set(uses.flatMap(({ shim }) => shim ?? []))].toSorted()
  return {
    release: listed(used.map(({ version }) => version)),
    packages: used.map(({ name }) => name.slice(SCOPE.length)),
    ...(shims.length > 0 && { shim: shims.join('; ') }),
  }
}

export function notesOnLoan(runtime: Runtime, uses: AddOnUse[]): string[] {
  const loan = loanOf(runtime, uses)
  if (!loan) return []
  const shim = loan.shim ? ` The kit's shim supplied ${loan.shim}.` : ''
  return [`${listed(loan.packages)}: borrowed from DSH ${loan.release}, not ${runtime.version}'s own.${shim}`]
}
