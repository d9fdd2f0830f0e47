import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { compileCacheDir } from '../../launcher/cache-dir.js'

export const CHECKOUT = join(import.meta.dirname, '..', '..')
export const BIN = join(CHECKOUT, 'bin', 'dsh-kit.js')

/** Runs the real command. It never rejects: assert on `exitCode`, `stdout`, `stderr` or `all`. */
export function dshKit(args, options = {}) {
  const stdin = 'input' in options ? {} : { stdin: 'ignore' }
  return execa(process.execPath, [BIN, ...args], { reject: false, all: true, timeout: 600_000, ...stdin, ...options })
}

/** The environment of a command with a cache of its own. It would otherwise compile all of the kit anew. */
export const ownCache = (path) => ({ DSH_KIT_CACHE: path, NODE_COMPILE_CACHE: compileCacheDir() })

/** A temporary folder holding `files`. Declare it with `using`. */
export function scratch(files = {}) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'kit-test-')))
  const at = (...parts) => join(path, ...parts)
  const write = (name, content) => {
    mkdirSync(dirname(at(name)), { recursive: true })
    writeFileSync(at(name), typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content))
    return at(name)
  }
  for (const [name, content] of Object.entries(files)) write(name, content)
  return { path, at, write, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) }
}
