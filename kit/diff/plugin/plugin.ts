// What an upgrade does to one plugin: by its source, and by running it.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { InputError, messageOf } from '../../../files/errors.ts'
import { readText, shownPath, writeText } from '../../../files/files.ts'
import { lineFinder } from '../../../files/syntax.ts'
import type { Subject } from '../../check/subject.ts'
import { REFUSED, type Surface } from '../../harness/surface/surface.ts'
import { type TempFolder, tempFolder } from '../../process/temp.ts'
import { npm } from '../../runtimes/npm.ts'
import { readPackage } from '../../runtimes/packages.ts'
import { admits, rangeOf, showRange, unmet } from '../../runtimes/range.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import type { Comparison } from '../surface/compare.ts'
import { counts, type Use } from './ledger.ts'
import { readUses, type SourceUses } from './read-uses.ts'
import { type Runs, runOnBoth } from './runs.ts'

export interface PluginDiff extends SourceUses, Runs {
  /** As it was named. */
  plugin: string
  /** Why it could not be compared in full. */
  error?: string
}

export interface PluginJob {
  name: string
  subject: Subject
  runtimes: [from: Runtime, to: Runtime]
  comparison: Comparison
  /** False: none of its code is run. */
  run: boolean
}

export function touches({ uses, runs }: PluginDiff): boolean {
  return uses.some(counts) || runs.length > 0
}

/** What goes wrong with one plugin is part of its result, so that the others still get theirs. */
export async function diffPlugin({ name, subject, runtimes, comparison, run }: PluginJob): Promise<PluginDiff> {
  const diff: PluginDiff = {
    plugin: name,
    files: 0,
    uses: [],
    unresolved: [],
    ran: 0,
    failOnBoth: 0,
    runs: [],
    notes: [],
  }
  const isLocal = subject.kind === 'file' || subject.kind === 'folder'
  const unpacked = isLocal ? undefined : tempFolder('unpacked')
  try {
    const path = unpacked ? await unpack(subject.source, unpacked) : subject.source
    const barred = barredBy(path, comparison, unpacked && name)
    Object.assign(diff, readUses(path, comparison, unpacked && name))
    diff.uses.unshift(...barred)
    if (diff.files === 0) throw new InputError('it has no JavaScript or TypeScript file to read.')
    if (run) Object.assign(diff, await runOnBoth({ subject, runtimes, isBarred: barred.length > 0 }))
    else diff.notes.push('It was not run (--no-run).')
  } catch (error) {
    diff.error = messageOf(error)
  } finally {
    unpacked?.remove()
  }
  return diff
}

async function unpack(source: string, folder: TempFolder): Promise<string> {
  writeText(join(folder.path, 'package.json'), '{}')
  if (existsSync('.npmrc')) writeText(join(folder.path, '.npmrc'), readText('.npmrc'))
  await npm(['install', '--ignore-scripts', source], folder, 'get its source')
  const [name = ''] = Object.keys(readPackage(folder.path)?.manifest.dependencies ?? {})
  return join(folder.path, 'node_modules', name)
}

/** The use of a version gate that the newer runtime has, and that the plugin's range no longer passes. */
function barredBy(path: string, { from, to }: Comparison, label: string | undefined): Use[] {
  const range = rangeOf(path)
  const field = 'engines.dsh' in range ? 'engines.dsh' : 'peerDependencies'
  const isRefusedOn = ({ sections, version }: Surface): boolean =>
    sections.gate?.[field]?.value === REFUSED && !admits(range, version)
  if (!isRefusedOn(to) || isRefusedOn(from)) return []
  const excluding = unmet(range, to.version)
  const [first = ''] = Object.keys(excluding)
  const file = manifestAbove(path)
  const text = readText(file)
  const at = text.indexOf(`"${first.replace('engines.', '')}"`, text.indexOf(`"${field.replace('.dsh', '')}"`))
  const place = `${label ? `${label}/package.json` : shownPath(file)}:${lineFinder(text)(at)}`
  const others = Object.keys(excluding).length - 1
  const now = `refused: ${showRange({ [first]: excluding[first] ?? '' })}${others > 0 ? ` (and ${others} more)` : ''} excludes ${to.version}`
  return [
    {
      change: { section: 'gate', path: [field], what: 'value', breaks: true, was: 'loaded', now },
      places: [place],
      standing: 'bare',
    },
  ]
}

function manifestAbove(path: string): string {
  const file = join(path, 'package.json')
  return existsSync(file) || dirname(path) === path ? file : manifestAbove(dirname(path))
}
