import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, normalize } from 'node:path'
import { bundlePatches, type InstalledPackage } from '../runtimes/packages.ts'
import { shownPath } from '../../files/files.ts'
import type { Finding } from '../diagnose/index.ts'
import { bundleRows } from './mount.ts'
import type { Subject } from './subject.ts'
import { clientFileOf } from '../harness/page/places.ts'
import { patchRefusalOnStderr } from '../harness/boot/stderr.ts'

/** What Node tries for a path that names no file itself. */
const ENDINGS = ['', '.js', '.json', '/index.js']

/** The conditions under which DSH imports a row's module. */
const CONDITIONS = new Set(['.', 'node', 'import', 'module-sync', 'default'])

/** The bundle patch, the entry and the browser half, where the installed package lacks them. */
export function missingFiles(installed: InstalledPackage, subject: Subject): Finding[] {
  const { folder, manifest } = installed
  const { exports, main } = manifest as typeof manifest & { exports?: unknown; main?: string }
  const patches = bundlePatches(manifest)
  const entry = exports === undefined ? (main ?? 'index.js') : exportedEntry(exports)
  const client = clientFileOf(manifest)
  const lacks = (file: string | undefined): file is string => file !== undefined && !fileIn(folder, file)
  // A bundle of other packages' rows needs no entry, whatever `npm init` wrote.
  const isLoaded = patches.length === 0 || bundleRows(installed).some(({ name }) => name === manifest.name)
  // Node falls back to index.js.
  const isNeeded = isLoaded && (exports !== undefined || lacks('index.js'))
  return [
    ...patches.filter(lacks).map((patch) => missing('bundle patch', patch, subject)),
    ...(lacks(entry) && (isNeeded || inSource(subject, entry)) ? [missing('entry', entry, subject)] : []),
    ...(manifest.dsh?.client && lacks(client) ? [missing('browser half', client, subject)] : []),
    ...(manifest.dsh?.client && client === undefined ? [unexportedHalf(subject)] : []),
  ]
}

/** pnpm writes package.json anew when it packs, which hides this fault. */
export function packingNotes(folder: string): string[] {
  if (!readFileSync(join(folder, 'package.json'), 'utf8').startsWith('\uFEFF')) return []
  return [
    'package.json starts with a byte order mark. pnpm drops it when it packs; where it stays, DSH does not boot. Remove it.',
  ]
}

function exportedEntry(exports: unknown): string | undefined {
  if (typeof exports === 'string') return exports
  const chosen = Object.entries(exports ?? {}).filter(([key]) => Array.isArray(exports) || CONDITIONS.has(key))
  return chosen.map(([, target]) => exportedEntry(target)).find(Boolean)
}

function missing(role: string, file: string, subject: Subject): Finding {
  return {
    code: 'file-not-packed',
    cause: `The ${role} ${normalize(file)} is missing from the installed package, so DSH cannot load the plugin.`,
    cure: cureFor(normalize(file), subject),
    place: subject.kind === 'folder' ? shownPath(join(subject.source, 'package.json')) : undefined,
  }
}

/** DSH 0.2 reads a bundle's patch as it installs it, and rolls back if it cannot. */
export function unreadablePatch(subject: Subject, stderr: string): Finding | undefined {
  const refusal = patchRefusalOnStderr(stderr)
  if (!refusal) return undefined
  const { file, reason, line, isMissing } = refusal
  if (isMissing) return missing('bundle patch', file, subject)
  const place = (subject.kind === 'folder' ? shownPath(join(subject.source, file)) : file) + (line ? `:${line}` : '')
  const cure = 'Write it as a YAML list of "- id: …" and "- insert: […]" entries.'
  return { code: 'bad-patch', cause: `DSH cannot read this patch: ${reason}.`, cure, place }
}

function unexportedHalf(subject: Subject): Finding {
  return {
    ...missing('browser half', '', subject),
    cause: 'package.json declares dsh.client and exports no "./client", so the web app does not start.',
    cure: 'Add "./client" to "exports", with the path of the browser half.',
  }
}

function cureFor(file: string, subject: Subject): string {
  const present = inSource(subject, file)
  if (present) return `Add "${present}" to "files" in package.json, and see that no .npmignore or .gitignore drops it.`
  return subject.kind === 'folder'
    ? 'The folder lacks it too: correct the path, or build first. check runs no scripts.'
    : `Build it, add "${file}" to "files" in package.json, and pack again.`
}

function fileIn(folder: string, file: string): string | undefined {
  return ENDINGS.map((ending) => file + ending).find((name) => existsSync(join(folder, name)))
}

function inSource({ kind, source }: Subject, file: string): string | undefined {
  return kind === 'folder' ? fileIn(source, file) : undefined
}

/** Makes a finding speak of the user's own files, and name the cure for one that packing left out. */
export function inUsersTerms(installed: InstalledPackage, subject: Subject): (finding: Finding) => Finding {
  const { folder, manifest } = installed
  const own = subject.kind === 'folder' ? shownPath(subject.source) : manifest.name
  const profiles = dirname(dirname(folder.slice(0, -manifest.name.length)))
  const homes = [profiles, join(profiles, '../../.dsh/profiles')]
  const anyOf = (paths: string[]): string =>
    paths.map((path) => path.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|')
  // It may have run in any profile, and in a home that was reached by its default name.
  const profile = `(?:${anyOf(homes.flatMap((home) => [`file://${home}`, home, shownPath(home)]))})/[^/]+/`
  const inPackage = new RegExp(`${profile}node_modules/${anyOf([manifest.name])}/`, 'g')
  const rename = (text: string): string => text.replaceAll(inPackage, () => (own === '.' ? '' : `${own}/`))

  return (finding) => ({
    ...finding,
    file: finding.file?.match(inPackage) ? undefined : finding.file,
    cause: rename(finding.cause),
    cure: finding.file?.match(inPackage) ? cureFor(finding.file.replaceAll(inPackage, ''), subject) : finding.cure,
    place: finding.place && rename(finding.place),
  })
}
