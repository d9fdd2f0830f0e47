import { existsSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { EnvironmentError, InputError } from '../../../files/errors.ts'
import { shownPath } from '../../../files/files.ts'
import { MIB } from '../../../files/limits.ts'
import type { TempFolder } from '../../process/temp.ts'
import { amend, cached, inScratch, runtimesFolder } from '../cache.ts'
import { WHEEL_LOCK, type WheelHashes } from '../locks.ts'
import { DSH_PACKAGE, type InstalledPackage, readPackage } from '../packages.ts'
import { type Report, withProgress } from '../progress.ts'
import { readProvenance, writeProvenance } from '../provenance.ts'
import { download, sha256Of } from '../pypi/download.ts'
import { asSemver, parseWheelName, runsOn } from '../pypi/wheel-name.ts'
import { complete } from './complete.ts'
import { findWheel } from './find.ts'
import { mend } from './mend.ts'
import { executableIn, unpack } from './unpack.ts'

/** At the peak: a tree, and beside it an executable and its wheel. */
const ROOM_BYTES = 640 * MIB

interface Source {
  label: string
  /** Gives the path of the executable, with its sidecars beside it. */
  executable(work: TempFolder, report: Report): Promise<string>
}

export function installLockedWheel(name: string): Promise<string> {
  const { version, wheels } = WHEEL_LOCK.runtime
  return install(name, inIndex(version, wheels), { strict: true })
}

/** The folder of a DSH version from its wheel. A cached version needs no network. */
export function installWheel(version: string): Promise<string> {
  const { lender } = WHEEL_LOCK
  return install(`pypi-${version}`, inIndex(version, version === lender.version ? lender.wheels : undefined))
}

export async function latestWheelVersion(): Promise<string> {
  return asSemver((await findWheel('latest')).version)
}

/** A wheel on disk is unpacked into the cache, where it is known by its content. */
export async function installWheelFile(file: string, sha256: string): Promise<string> {
  const label = shownPath(file)
  const name = parseWheelName(basename(file))
  if (name && !runsOn(name, process))
    throw new InputError(
      `${label}: this wheel is for another system. Give one for ${process.platform}-${process.arch}.`,
    )
  return install(`file-${sha256.slice(0, 16)}`, { label, executable: (work) => executableIn(file, label, work) })
}

export async function installExecutable(file: string): Promise<string> {
  const sha256 = await sha256Of(file)
  return install(`file-${sha256.slice(0, 16)}`, { label: shownPath(file), executable: async () => file })
}

function inIndex(version: string, locked: WheelHashes | undefined): Source {
  return {
    label: `DSH ${version} from its wheel`,
    async executable(work, report) {
      const wheel = await findWheel(version, locked)
      const file = await download(wheel, work.path, report)
      report('unpacking')
      const executable = await executableIn(file, wheel.filename, work).catch((error: unknown) => {
        throw error instanceof InputError ? new EnvironmentError(error.message) : error
      })
      rmSync(file)
      return executable
    },
  }
}

async function install(name: string, source: Source, { strict = false } = {}): Promise<string> {
  const tree = join(runtimesFolder(), name)
  if (existsSync(tree)) {
    if (readProvenance(tree).lacks.length > 0) await tryAgain(tree, source.label)
    return tree
  }
  const build = (aside: TempFolder): Promise<void> =>
    withProgress(`${source.label} into ${runtimesFolder()}`, async (report) => {
      const additions = await inScratch(async (work) => {
        const executable = await source.executable(work, report)
        await unpack(executable, aside.path, work)
        return mend(aside.path, executable)
      })
      const dsh = dshOf(aside.path, source.label)
      writeProvenance(aside.path, { added: [], borrowed: {}, additions, lacks: [] })
      await inScratch((work) => complete(aside.path, dsh, { work, report, strict }))
    })
  return cached(name, build, { roomBytes: ROOM_BYTES })
}

/** The runtime works as it is, so a cache that cannot be written to is no error. */
function tryAgain(tree: string, label: string): Promise<void> {
  const retry = (): Promise<void> =>
    inScratch((work) => complete(tree, dshOf(tree, label), { work, report: () => {}, strict: false }))
  return amend(tree, retry).catch(() => {})
}

function dshOf(tree: string, label: string): InstalledPackage {
  const dsh = readPackage(join(tree, 'node_modules', DSH_PACKAGE))
  if (dsh) return dsh
  throw new EnvironmentError(`${label}: it has no dsh command, as the first wheels had none. Choose a later release.`)
}
