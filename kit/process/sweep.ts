// Finds what a run left behind. The reaper loads this too, so it imports no package.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readlinkSync, rmSync } from 'node:fs'
import { join, sep } from 'node:path'
import { type LiveProcess, type ProcessTable, processTable } from './process-table.ts'

export { OWNER_VARIABLE } from './marks.ts'

/** A link with this prefix, in the temporary root, stands for a temporary folder elsewhere. */
export const OUTSIDE_PREFIX = 'outside-'

const ROUNDS = 20
const REMOVAL_MS = 5000

/** The owner of each running child of this thread, for a system on which no mark can be read. */
export const runningChildren = new Map<number, string>()

/** Kills every process marked with `owner` or a path below it, with their descendants, and gives their command lines. */
export function killOwned(owner: string, table: ProcessTable = processTable): string[] {
  const killed = new Map<number, string>()
  // A process may fork between a look and the kill, so look until nothing is new.
  for (let round = 0; round < ROUNDS; round++) {
    const found = ownedIn(table(owner)).filter(({ pid }) => !killed.has(pid))
    if (found.length === 0) break
    for (const { pid, commandLine } of found) killed.set(pid, commandLine())
    for (const { pid } of found) killTree(pid)
  }
  for (const [pid, itsOwner] of runningChildren) if (`${itsOwner}${sep}`.startsWith(owner + sep)) killTree(pid)
  return [...killed.values()]
}

/** Kills a process with its group; on Windows, which has no groups, with its descendants. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], {
      stdio: 'ignore',
      windowsHide: true,
      timeout: REMOVAL_MS,
    })
  } else signal(-pid, 'SIGKILL')
  signal(pid, 'SIGKILL')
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

function ownedIn(table: LiveProcess[]): LiveProcess[] {
  const others = table.filter(({ pid }) => pid !== process.pid)
  const owned = new Set(others.filter(({ isMarked }) => isMarked))
  for (const { pid } of owned) for (const other of others) if (other.parent === pid) owned.add(other)
  return [...owned]
}
