// Runs before each test file, as bin/dsh-kit.js does before a command.
import module from 'node:module'
import { afterAll } from 'vitest'
import { compileCacheDir } from '../../launcher/cache-dir.js'

module.enableCompileCache(compileCacheDir())
const { resolveOwnName } = await import('../../kit/runner/own-name.ts')
resolveOwnName()
// Vitest kills its workers, and Node stores compiled code only as a process exits.
afterAll(() => module.flushCompileCache())
