import semver from 'semver'
import { EnvironmentError } from '../../../files/errors.ts'
import type { WheelHashes } from '../locks.ts'
import { listWheels, type Wheel } from '../pypi/listing.ts'
import { asSemver, runsOn } from '../pypi/wheel-name.ts'

const PROJECT = 'deepseek-harness-runtime-bin'
const MACHINE = `${process.platform}-${process.arch}`

/** The index answered, and has no such wheel. */
export class NotServedError extends EnvironmentError {}

/** This machine's wheel of a DSH version, or of `latest`. With `locked`, only a file that it names, held to its hash. */
export async function findWheel(version: string, locked?: WheelHashes): Promise<Wheel> {
  const isWanted = (wheel: Wheel): boolean =>
    runsOn(wheel, process) && asSemver(wheel.version) === version && (!locked || wheel.filename in locked)
  const usable = (await listWheels(PROJECT, isWanted)).filter((wheel) => runsOn(wheel, process))
  const versions = semver.sort([...new Set(usable.flatMap((wheel) => semver.valid(asSemver(wheel.version)) ?? []))])
  const wheel = usable.find(version === 'latest' ? (each) => asSemver(each.version) === versions.at(-1) : isWanted)
  if (wheel) return { ...wheel, sha256: locked?.[wheel.filename] ?? wheel.sha256 }
  throw new NotServedError(
    `the package index has no ${locked ? 'locked ' : ''}wheel of ${PROJECT} ${version} for ${MACHINE}. ` +
      `It has: ${versions.slice(-10).join(', ') || 'none'}.`,
  )
}
