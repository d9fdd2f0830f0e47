import { existsSync, mkdirSync, readdirSync, renameSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { cacheDir } from '../../launcher/cache-dir.js'
import { EnvironmentError, InputError, messageOf } from '../../files/errors.ts'
import { inMib, MIB } from '../../files/limits.ts'
import { until } from '../process/deadline.ts'
import { removeFolder } from '../process/sweep.ts'
import { type TempFolder, tempFolder } from '../process/temp.ts'

/** A lock that its holder has not touched for this long belongs to a killed install. */
const STALE_LOCK_MS = 10_000
const LOCK_POLL_MS = 250
const LOCK_DEADLINE_MS = 1_200_000
/** A runtime takes about 290 MiB. Out of room, npm works on for minutes and then blames a native build. */
const ROOM_BYTES = 320 * MIB

export function runtimesFolder(): string {
  return join(cacheDir(), 'runtimes')
}

/** The cached folder `name`. A missing one is built aside and renamed into place, under a lock. */
export async function cached(name: string, build: (aside: TempFolder) => Promise<void>): Promise<string> {
  const target = join(runtimesFolder(), name)
  if (existsSync(target)) return target
  try {
    mkdirSync(runtimesFolder(), { recursive: true })
    const release = await lock(target)
    try {
      if (!existsSync(target)) await buildAside(name, target, build)
    } finally {
      await release().catch(() => {})
    }
    return target
  } catch (error) {
    if (error instanceof EnvironmentError || error instanceof InputError) throw error
    const cure = 'Free some space there, or set DSH_KIT_CACHE to a folder that you can write to.'
    throw new EnvironmentError(`cannot write to the cache ${cacheDir()}: ${messageOf(error)}. ${cure}`, {
      cause: error,
    })
  }
}

async function lock(target: string): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile')
  let announced = false
  // A lost lock costs only repeated work: the rename is what keeps the cache whole.
  const options = { realpath: false, stale: STALE_LOCK_MS, onCompromised: () => {} }
  const attempt = (): Promise<(() => Promise<void>) | undefined> =>
    lockfile.lock(target, options).catch(async (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error
      if (!announced) console.error('dsh-kit: waiting for another install of the same runtime.')
      announced = true
      return void (await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS)))
    })
  return until('another install to finish', attempt, LOCK_DEADLINE_MS)
}

async function buildAside(name: string, target: string, build: (aside: TempFolder) => Promise<void>): Promise<void> {
  const prefix = `.partial-${name}`
  const abandoned = readdirSync(runtimesFolder()).filter((entry) => entry.slice(0, entry.lastIndexOf('-')) === prefix)
  for (const entry of abandoned) removeFolder(join(runtimesFolder(), entry))
  const { bavail, bsize } = statfsSync(runtimesFolder())
  if (bavail * bsize < ROOM_BYTES)
    throw new Error(`a runtime needs ${inMib(ROOM_BYTES)}, and ${inMib(bavail * bsize)} are free`)
  const aside = tempFolder(prefix, runtimesFolder())
  try {
    await build(aside)
    if (!existsSync(target)) renameSync(aside.path, target)
  } finally {
    aside.remove()
  }
}
