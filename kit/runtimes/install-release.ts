import semver from 'semver'
import { EnvironmentError, InputError } from '../../files/errors.ts'
import { cachedFolder, isCached } from './cache.ts'
import { installLocked } from './install-locked.ts'
import { installVersion, versionOfTag } from './install-version.ts'
import { LOCKED, WHEEL_LOCK } from './locks.ts'
import { asSemver } from './pypi/wheel-name.ts'

/** The folder of a published DSH: a version or a dist-tag, with `npm:` or `pypi:` before it to choose the source. */
export async function installRelease(wanted: string): Promise<string> {
  const { source, version, isExact } = await releaseNamedBy(wanted)
  if (source === 'pypi') return fromWheel(version)
  if (!source && isExact && LOCKED.includes(version)) return installLocked(version)
  return source === 'npm' ? installVersion(version) : fromEither(version)
}

/** The version that a name stands for today. Nothing is installed. */
export async function releaseNamedBy(wanted: string): Promise<{ source?: string; version: string; isExact: boolean }> {
  const [, source, name = ''] = /^(?:(npm|pypi):)?(.*)$/s.exec(wanted) ?? []
  const exact = semver.valid(asSemver(name))
  if (exact) return { source, version: exact, isExact: true }
  if (source !== 'pypi') return { source, version: await versionOfTag(name), isExact: false }
  if (name !== 'latest') throw new InputError(`--dsh ${wanted}: after pypi: give a version, or latest.`)
  return { source, version: await (await import('./wheel/install.ts')).latestWheelVersion(), isExact: false }
}

async function fromWheel(version: string): Promise<string> {
  if (version === WHEEL_LOCK.runtime.version) return installLocked(version)
  return (await import('./wheel/install.ts')).installWheel(version)
}

async function fromEither(version: string): Promise<string> {
  if (!isCached(cachedFolder(version)) && isCached(cachedFolder(`pypi-${version}`))) return fromWheel(version)
  try {
    return await installVersion(version)
  } catch (ofNpm) {
    if (!(ofNpm instanceof EnvironmentError)) throw ofNpm
    return fromWheel(version).catch((ofWheel: unknown) => {
      if (!(ofWheel instanceof EnvironmentError)) throw ofWheel
      if (ofWheel.message === ofNpm.message) throw ofNpm
      throw new EnvironmentError(`${ofNpm.message}\nIts wheel cannot be had either: ${ofWheel.message}`)
    })
  }
}
