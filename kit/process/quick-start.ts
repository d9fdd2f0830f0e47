// Makes the snapshot that launcher/quick-start.js describes, and tries it before anything starts from it.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { flagsFor, isUsable, SNAPSHOT, snapshotFile } from '../../launcher/quick-start.js'
import { tempFolder } from './temp.ts'

const DEADLINE_MS = 60_000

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
  const blob = snapshotFile()
  if (!existsSync(blob) && !tried.has(blob)) {
    tried.add(blob)
    store(blob)
  }
  return isUsable(blob) ? { flags: flagsFor(blob), compileCache: dirname(blob) } : undefined
}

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
