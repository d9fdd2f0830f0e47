// Finds what a run left behind. The reaper loads this too, so it imports Node built-ins only.
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs'
import { join } from 'node:path'

/**
 * Every process that we start carries this variable, and hands it to its own children: a path below the temporary root.
 * DSH strips `DSH_*` variables from its shells, hence the prefix.
 */
export const OWNER_VARIABLE = 'KIT_OWNER'

/** A link with this prefix, in the temporary root, stands for a temporary folder elsewhere. */
export const OUTSIDE_PREFIX = 'outside-'

const ROUNDS = 20
const REMOVAL_MS = 5000

/** Kills every process marked with `owner` or a path below it, and gives their command lines. Needs /proc. */
export function killOwned(owner: string): string[] {
  const killed = new Map<number, string>()
  // A process may fork between a look and the kill, so look until nothing is new.
  for (let round = 0; round < ROUNDS; round++) {
    const found = ownedBy(owner).filter((pid) => !killed.has(pid))
    if (found.length === 0) break
    for (const pid of found) {
      killed.set(pid, procFile(pid, 'cmdline').replaceAll('\0', ' ').trim())
      signal(-pid, 'SIGKILL')
      signal(pid, 'SIGKILL')
    }
  }
  return [...killed.values()]
}

/** Signals a process, or for a negative id its group. One that has already gone is no error. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {}
}

export function removeFolder(path: string): void {
  // rmSync stops, with no error, at each entry that another thread has just removed. So go on until it is gone.
  const deadline = Date.now() + REMOVAL_MS
  do rmSync(path, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 })
  while (existsSync(path) && Date.now() < deadline)
}

/** Ends the processes of a temporary root and removes it, with the folders that it stands for. */
export function clearRoot(root: string): void {
  killOwned(root)
  if (!existsSync(root)) return
  const links = readdirSync(root).filter((name) => name.startsWith(OUTSIDE_PREFIX))
  for (const folder of links.flatMap((link) => targetOf(join(root, link)))) removeFolder(folder)
  removeFolder(root)
}

/** Nothing, if another thread has just dealt with the folder and removed its link. */
function targetOf(link: string): string[] {
  try {
    return [readlinkSync(link)]
  } catch {
    return []
  }
}

function ownedBy(owner: string): number[] {
  const mark = `\0${OWNER_VARIABLE}=${owner}`
  const pids = existsSync('/proc/self') ? readdirSync('/proc').map(Number).filter(Boolean) : []
  return pids.filter((pid) => {
    const environment = `\0${procFile(pid, 'environ')}`
    return pid !== process.pid && (environment.includes(`${mark}\0`) || environment.includes(`${mark}/`))
  })
}

function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}
