import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, statfsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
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
const SCRATCH = '.scratch'
const ABANDONED_MS = 24 * 60 * 60 * 1000

export function runtimesFolder(): string {
  return join(cacheDir(), 'runtimes')
}

export interface Placement {
  part?: 'runtimes' | 'add-ons' | 'python'
  /** The free space that the build needs. */
  roomBytes?: number
}

export function cachedFolder(name: string, part: Placement['part'] = 'runtimes'): string {
  return join(cacheDir(), part, name)
}

/** The first release of the kit left its folders private. Their owner opens them on the next use. */
export function isCached(folder: string): boolean {
  if (!existsSync(folder)) return false
  const { mode, uid } = statSync(folder)
  try {
    if ((mode & 0o777) === 0o700 && uid === process.getuid?.()) chmodSync(folder, 0o755)
  } catch {
    // A cache may be read-only.
  }
  return true
}

/** The cached folder `name`. A missing one is built aside and renamed into place, under a lock. */
export async function cached(
  name: string,
  build: (aside: TempFolder) => Promise<void>,
  { part = 'runtimes', roomBytes = ROOM_BYTES }: Placement = {},
): Promise<string> {
  const target = cachedFolder(name, part)
  if (isCached(target)) return target
  await amend(target, async () => {
    if (!existsSync(target)) await buildAside(target, roomBytes, build)
  })
  return target
}

/** Changes a folder of the cache while no other kit does. */
export async function amend(target: string, change: () => Promise<void>): Promise<void> {
  try {
    mkdirSync(dirname(target), { recursive: true })
    const release = await lock(target)
    try {
      await change()
    } finally {
      await release().catch(() => {})
    }
  } catch (error) {
    if (error instanceof EnvironmentError || error instanceof InputError) throw error
    const cure = 'Free some space there, or set DSH_KIT_CACHE to a folder that you can write to.'
    throw new EnvironmentError(`cannot write to the cache ${cacheDir()}: ${messageOf(error)}. ${cure}`, {
      cause: error,
    })
  }
}

/** A working folder on the cache's disk: the system's temporary one may be small, or forbid programs. */
export async function inScratch<Value>(use: (work: TempFolder) => Promise<Value>): Promise<Value> {
  mkdirSync(runtimesFolder(), { recursive: true })
  removeOld(runtimesFolder(), SCRATCH)
  const work = tempFolder(SCRATCH, runtimesFolder())
  try {
    return await use(work)
  } finally {
    work.remove()
  }
}

/** What a machine that lost its power left behind. */
function removeOld(folder: string, prefix: string): void {
  for (const entry of readdirSync(folder).filter((name) => name.startsWith(prefix))) {
    const changedAt = statSync(join(folder, entry), { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - changedAt > ABANDONED_MS) removeFolder(join(folder, entry))
  }
}

async function lock(target: string): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile')
  // That library would end the process at a write past a file-size limit, before the cause is told.
  if (process.listenerCount('SIGXFSZ') === 1) process.on('SIGXFSZ', () => {})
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

async function buildAside(
  target: string,
  roomBytes: number,
  build: (aside: TempFolder) => Promise<void>,
): Promise<void> {
  const folder = dirname(target)
  const prefix = `.partial-${basename(target)}`
  const abandoned = readdirSync(folder).filter((entry) => entry.slice(0, entry.lastIndexOf('-')) === prefix)
  for (const entry of abandoned) removeFolder(join(folder, entry))
  const { bavail, bsize } = statfsSync(folder)
  if (bavail * bsize < roomBytes)
    throw new Error(`a runtime needs ${inMib(roomBytes)}, and ${inMib(bavail * bsize)} are free`)
  const aside = tempFolder(prefix, folder)
  try {
    await build(aside)
    // A temporary folder is private, and another user, as in a container, must be able to read the cache.
    chmodSync(aside.path, 0o755)
    if (!existsSync(target)) renameSync(aside.path, target)
  } finally {
    aside.remove()
  }
}
