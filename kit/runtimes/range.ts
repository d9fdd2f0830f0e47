// DSH 0.2's version gate: the releases that a plugin says it runs on.
import { existsSync, realpathSync } from 'node:fs'
import semver from 'semver'
import { DSH_PACKAGE, nearestPackage } from './packages.ts'

/** Each range that must hold, by where it is written: `engines.dsh`, or the name of a peer. Empty admits any DSH. */
export type Range = Record<string, string>

const THIS_RELEASE = /^workspace:[\^~*]$/

/** The range of a plugin's folder, or of the nearest package.json above its file. */
export function rangeOf(pluginPath: string): Range {
  const found = existsSync(pluginPath) ? nearestPackage(realpathSync(pluginPath)) : undefined
  return found ? rangeIn(found.manifest) : {}
}

/** `engines.dsh` decides alone; without it, every DSH peer does, optional or not. */
export function rangeIn({
  engines = {},
  peerDependencies = {},
}: {
  engines?: unknown
  peerDependencies?: unknown
}): Range {
  if (!isMapping(engines)) return malformed('engines', engines)
  if (Object.hasOwn(engines, 'dsh'))
    return typeof engines.dsh === 'string' ? { 'engines.dsh': engines.dsh } : malformed('engines.dsh', engines.dsh)
  if (!isMapping(peerDependencies)) return malformed('peerDependencies', peerDependencies)
  const range: Range = {}
  for (const [name, value] of Object.entries(peerDependencies)) {
    if (typeof value !== 'string') return malformed(name, value)
    const isOfDsh = name === DSH_PACKAGE || name.startsWith(`${DSH_PACKAGE}-`)
    if (isOfDsh && !THIS_RELEASE.test(value)) range[name] = value
  }
  return range
}

export function admits(range: Range | string | undefined, version: string): boolean {
  return Object.keys(unmet(typeof range === 'string' ? { 'engines.dsh': range } : (range ?? {}), version)).length === 0
}

/** The parts of a range that exclude a version. Prereleases count, and an empty or invalid range admits nothing. */
export function unmet(range: Range, version: string): Range {
  const holds = (text: string): boolean =>
    text.trim() !== '' && semver.satisfies(version, text, { includePrerelease: true })
  return Object.fromEntries(Object.entries(range).filter(([, text]) => !holds(text)))
}

export function showRange(range: Range): string {
  return Object.entries(range)
    .map(([place, text]) => `${place} ${JSON.stringify(text)}`)
    .join(', ')
}

/** DSH refuses a plugin whose fields it cannot read, whatever its own version. */
function malformed(place: string, value: unknown): Range {
  return { [place]: `${JSON.stringify(value)} (of the wrong type)` }
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
