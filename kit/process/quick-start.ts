// V8 is tuned for programs that live for days, and a DSH of ours lives for seconds. These flags spare it a quarter of
// its CPU time. Other flags void Node's compiled form of its own modules, so an empty snapshot brings a new one.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { cachedDataVersionTag } from 'node:v8'
import { compileCacheDir } from '../../launcher/cache-dir.js'
import { tempFolder } from './temp.ts'

const DEADLINE_MS = 60_000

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
const SNAPSHOT = `const kept = { value: console.Console, writable: true }
Object.defineProperty(console, 'Console', { set: () => Object.defineProperty(console, 'Console', kept) })`

/** Prints the global scope three levels deep, and which of Node's modules load, here and in a worker thread. */
const TRIAL = `const lines = (holder, path, depth) =>
  Object.entries(Object.getOwnPropertyDescriptors(holder)).flatMap(([key, { value, get }]) => [
    path + key + (get ? ' getter' : ' ' + typeof value),
    ...(depth > 1 && value instanceof Object ? lines(value, path + key + '.', depth - 1) : []),
  ])
console.log([...lines(globalThis, '', 3), ...lines(process, 'process.', 1)].sort().join('\\n'))
for (const name of require('node:module').builtinModules) try { require(name) } catch { console.log(name) }
const { isMainThread, Worker } = require('node:worker_threads')
if (isMainThread) new Worker(__filename)`

const tried = new Set<string>()

export interface QuickStart {
  /** To go before the script. */
  flags: string[]
  /** Each snapshot has its own, since V8 rejects code that was compiled under another. */
  compileCache: string
}

/** For this very Node. Nothing, if it cannot start from a snapshot as it does without. */
export function quickStart(): QuickStart | undefined {
  const { size, mtimeMs } = statSync(process.execPath)
  const made = [process.execPath, size, mtimeMs, process.versions, cachedDataVersionTag(), V8_FLAGS, SNAPSHOT]
  const name = createHash('sha256').update(JSON.stringify(made)).digest('hex').slice(0, 16)
  const compileCache = join(compileCacheDir(), name)
  const blob = join(compileCache, 'snapshot')
  if (!existsSync(blob) && !tried.has(blob)) {
    tried.add(blob)
    store(blob)
  }
  return existsSync(blob) && statSync(blob).size > 0 ? { flags: flagsFor(blob), compileCache } : undefined
}

function flagsFor(blob: string): string[] {
  return [`--snapshot-blob=${blob}`, ...V8_FLAGS]
}

/** An empty file says that this Node has no use for one. */
function store(blob: string): void {
  const folder = tempFolder('snapshot')
  const part = `${blob}.${crypto.randomUUID()}.part`
  const output = (...args: string[]): string | undefined => {
    const options = { cwd: folder.path, env: folder.ownerEnv(), encoding: 'utf8', timeout: DEADLINE_MS } as const
    const { status, stdout, stderr, error } = spawnSync(process.execPath, args, options)
    if (error) throw error
    return status === 0 ? stdout + stderr : undefined
  }
  try {
    mkdirSync(dirname(blob), { recursive: true })
    writeFileSync(part, '')
    writeFileSync(join(folder.path, 'snapshot.cjs'), SNAPSHOT)
    writeFileSync(join(folder.path, 'trial.cjs'), TRIAL)
    output(...flagsFor(part), '--build-snapshot', 'snapshot.cjs')
    const seen = output(...flagsFor(part), '--no-warnings', 'trial.cjs')
    if (!seen || seen !== output('--no-warnings', 'trial.cjs')) writeFileSync(part, '')
    renameSync(part, blob)
  } catch {
    // A cache that cannot be written only costs time.
    if (existsSync(part)) rmSync(part)
  } finally {
    folder.remove()
  }
}
