// What a boot has shown of a runtime is kept, so that only the first run on it pays for that boot.
import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { writeText } from '../../../files/files.ts'
import { KIT_VERSION } from '../../../files/kit-files.ts'
import { cacheDir } from '../../../launcher/cache-dir.js'
import { bundlePatches } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'

const known = new Map<string, Promise<unknown>>()
const stamps = new WeakMap<Runtime, string>()

/** `look` gives plain JSON, or `undefined` if it could not find out, which is not stored. */
export function remembered<Value>(runtime: Runtime, topic: string, look: () => Promise<Value>): Promise<Value> {
  const file = join(cacheDir(), 'surveys', `${stampOf(runtime)}-${topic}.json`)
  if (!known.has(file)) known.set(file, storedOr(file, look))
  return known.get(file) as Promise<Value>
}

async function storedOr<Value>(file: string, look: () => Promise<Value>): Promise<Value> {
  try {
    return JSON.parse(readFileSync(file, 'utf8'))
  } catch {
    const value = await look()
    try {
      if (value !== undefined) writeText(file, JSON.stringify(value))
    } catch {
      // A cache that cannot be written only costs the next run a boot.
    }
    return value
  }
}

/** Changes when a package of the runtime is added, removed or edited in its manifest, entry or patch. */
export function stampOf(runtime: Runtime): string {
  const stamp =
    stamps.get(runtime) ??
    createHash('sha256')
      .update(JSON.stringify([KIT_VERSION, runtime.folder, sizesAndTimes(runtime)]))
      .digest('hex')
      .slice(0, 16)
  stamps.set(runtime, stamp)
  return stamp
}

function sizesAndTimes({ shipped }: Runtime): unknown[] {
  return [...shipped.values()].flatMap(({ folder, manifest }) =>
    ['package.json', 'lib/index.js', ...bundlePatches(manifest)].map((file) => {
      const stats = statSync(join(folder, file), { throwIfNoEntry: false })
      return [stats?.size, stats?.mtimeMs]
    }),
  )
}
