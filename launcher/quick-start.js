// V8 is tuned for programs that live for days, and a command or a DSH of ours lives for seconds. These flags spare it a
// quarter of its CPU time or more. Other flags void Node's compiled form of its own modules, so an empty snapshot brings
// a new one. kit/process/quick-start.ts makes it.
import { join } from 'node:path'
import { compileCacheDir } from './cache-dir.js'

const V8_FLAGS = [
  // A boot keeps most of what it allocates, so collecting during one frees little.
  '--min-semi-space-size=32',
  '--initial-old-space-size=256',
  // Optimising what runs only during a boot costs more than it saves.
  '--invocation-count-for-maglev=5000',
  '--invocation-count-for-turbofan=30000',
]

/**
 * Node clears `console.Console` as it writes a snapshot, which this undoes. It must load no module: a worker thread
 * that then loaded the same one could abort the process.
 */
export const SNAPSHOT = `const kept = { value: console.Console, writable: true }
Object.defineProperty(console, 'Console', { set: () => Object.defineProperty(console, 'Console', kept) })`

/** Hands the snapshot's name across a restart, since the flags change what it is made from. */
const NAME = 'DSH_KIT_SNAPSHOT'

/** @returns {string} where the snapshot for this very Node stands, if it has been made */
export function snapshotFile() {
  const inherited = process.getBuiltinModule('node:worker_threads').getEnvironmentData(NAME)
  return fileOf(typeof inherited === 'string' ? inherited : snapshotName())
}

/** @param {string} file */
export function flagsFor(file) {
  return [`--snapshot-blob=${file}`, ...V8_FLAGS]
}

/** An empty file says that this Node has no use for one. @param {string} file */
export function isUsable(file) {
  const { existsSync, statSync } = process.getBuiltinModule('node:fs')
  return existsSync(file) && statSync(file).size > 0
}

/**
 * Replaces this process by one that starts from the snapshot, under the same pid. It returns in that one, or at once
 * where a restart would lose something.
 * @returns {string} the folder for compiled code: V8 rejects what was compiled under another snapshot
 */
export function restartQuickly() {
  const { argv, env, execArgv, execPath } = process
  const inherited = env[NAME]
  if (inherited) {
    delete env[NAME]
    execArgv.length = 0
    process.getBuiltinModule('node:worker_threads').setEnvironmentData(NAME, inherited)
    return join(compileCacheDir(), inherited)
  }
  const hasOptions = execArgv.length > 0 || env.NODE_OPTIONS || env.NODE_DISABLE_COMPILE_CACHE || env.NODE_COMPILE_CACHE
  // Only stdin, stdout and stderr stay open across a restart.
  const needsDescriptor = process.channel || argv.some((word) => word.includes('/fd/'))
  if (process.platform !== 'win32' && !hasOptions && !needsDescriptor) {
    const name = snapshotName()
    const words = [execPath, ...flagsFor(fileOf(name)), ...argv.slice(1)]
    if (isUsable(fileOf(name))) process.execve?.(execPath, words, { ...env, [NAME]: name })
  }
  return compileCacheDir()
}

/** @param {string} name */
function fileOf(name) {
  return join(compileCacheDir(), name, 'snapshot')
}

function snapshotName() {
  const { execPath, versions } = process
  const { size, mtimeMs } = process.getBuiltinModule('node:fs').statSync(execPath)
  const tag = process.getBuiltinModule('node:v8').cachedDataVersionTag()
  const made = JSON.stringify([execPath, size, mtimeMs, versions, tag, V8_FLAGS, SNAPSHOT])
  return process.getBuiltinModule('node:crypto').hash('sha256', made).slice(0, 16)
}
