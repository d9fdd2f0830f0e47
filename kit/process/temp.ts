// One temporary root for each kit process. Whatever ends the process, the root and all that runs in it go too.
import { spawn } from 'node:child_process'
import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { basename, join, parse } from 'node:path'
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads'
import { onExit } from 'signal-exit'
import { EnvironmentError, messageOf } from '../../files/errors.ts'
import { kitModule } from '../../files/kit-files.ts'
import { unmarked } from './marks.ts'
import { clearRoot, killOwned, OUTSIDE_PREFIX, OWNER_VARIABLE, removeFolder } from './sweep.ts'

export interface TempFolder {
  readonly path: string
  /** The environment that ties a process to this folder: it is killed when the folder is removed. */
  ownerEnv(name?: string): Record<string, string>
  /** Ends the folder's processes and deletes it. */
  remove(): void
  /** Ends the folder's processes and leaves it on disk. Only for a folder made with a `parent`. */
  keep(): void
}

const SHARED_ROOT = 'dsh-kit:temp-root'

/** Makes a temporary folder: in the kit's own root, or below `parent` where the place matters. */
export function tempFolder(prefix: string, parent?: string): TempFolder {
  const root = tempRoot()
  const path = realpathSync(mkdtempSync(join(parent ?? root, `${prefix}-`)))
  const owner = join(root, (parent ? OUTSIDE_PREFIX : '') + basename(path))
  if (parent) symlinkSync(path, owner, 'junction')
  const disown = (): void => void (parent && rmSync(owner, { force: true }))
  return {
    path,
    ownerEnv: (name = '') => ({ [OWNER_VARIABLE]: join(owner, name) }),
    remove() {
      killOwned(owner)
      removeFolder(path)
      disown()
    },
    keep() {
      killOwned(owner)
      disown()
    },
  }
}

/** Worker threads that start later share it, since only the main thread hears of signals. */
function tempRoot(): string {
  const shared = getEnvironmentData(SHARED_ROOT)
  if (typeof shared === 'string') return shared
  const root = makeRoot()
  setEnvironmentData(SHARED_ROOT, root)
  onExit(() => clearRoot(root))
  startReaper(root)
  return root
}

function makeRoot(): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), 'dsh-kit-')))
  } catch (error) {
    throw new EnvironmentError(`cannot make a temporary folder: ${messageOf(error)}. Set TMPDIR to a writable folder.`)
  }
}

/** It cleans up after SIGKILL. Where there is a shell, that does the waiting, and Node starts only if there is work. */
function startReaper(root: string): void {
  const words = [process.execPath, kitModule('kit/process/reaper'), root]
  const inShell = ['/bin/sh', '-c', 'read -r _; [ -e "$2" ] && exec "$0" "$1" "$2"', ...words]
  const [program = '', ...rest] = existsSync('/bin/sh') ? inShell : words
  const { command, args, ...place } = unmarked({ command: program, args: rest, cwd: parse(root).root, env: {} })
  const reaper = spawn(command, args, {
    ...place,
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  reaper.unref()
  ;(reaper.stdin as Socket).unref()
}
