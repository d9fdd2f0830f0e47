// What was observed of a runtime is kept, under a key made of its content and the kit's own.
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { writeText } from '../../files/files.ts'
import { KIT_VERSION, kitModule } from '../../files/kit-files.ts'
import { byCodeUnit } from '../../files/text.ts'
import { cacheDir } from '../../launcher/cache-dir.js'
import { observeSurface } from '../harness/surface/observe.ts'
import type { Surface } from '../harness/surface/surface.ts'
import type { Result } from '../report/results.ts'
import type { Runtime } from '../runtimes/runtime.ts'

const CODE_ROOT = dirname(kitModule('index'))
const NEVER_RUN = ['**/*.{d.ts,d.mts,d.cts,map}', '**/README*', '**/.git/**']

/** `announce` is called if the runtime must be booted for it. */
export async function surfaceOf(runtime: Runtime, announce: () => void): Promise<Surface> {
  const key = surfaceKey(runtime)
  const known = stored<Surface>(`surface-${key}`)
  if (known?.sections) return known
  announce()
  const surface = await observeSurface(runtime)
  if (surface.isWhole) store(`surface-${key}`, surface)
  return JSON.parse(JSON.stringify(surface))
}

const surfaceKeys = new WeakMap<Runtime, string>()

/** The same for a copy of a runtime, wherever it stands, and another once one of its own packages is edited. */
export function surfaceKey(runtime: Runtime): string {
  const packages = [...runtime.shipped].toSorted(([a], [b]) => byCodeUnit(a, b))
  const key =
    surfaceKeys.get(runtime) ??
    keyOf([
      [CODE_ROOT, ['kit/harness/surface/*', 'kit/in-dsh/{surface-probe,live-*}.*', 'files/syntax.*']],
      ...packages.map(([, { folder }]): Files => [
        folder,
        ['**/*.{js,mjs,cjs,ts,json,yml,yaml}', '!**/node_modules/**'],
      ]),
    ])
  surfaceKeys.set(runtime, key)
  return key
}

/** Behaviour depends on every library of the runtime too, and on all of the kit. */
export function behaviourKey(runtime: Runtime): string {
  return keyOf([
    [CODE_ROOT, ['{files,kit,mock-llm,verify}/**']],
    [runtime.root, ['**']],
  ])
}

/**
 * The results of these contracts. `run` is asked for those that are not kept.
 * Only passes are kept: a failure may be the machine's, and what is unsupported may only lack a browser or Python.
 */
export async function resultsOf(
  key: string,
  ids: string[],
  run: (ids: string[]) => Promise<Result[]>,
): Promise<Result[]> {
  const name = `behaviour-${key}`
  const byId = new Map(Object.entries(stored<Record<string, Result>>(name) ?? {}))
  const missing = ids.filter((id) => !byId.has(id))
  if (missing.length > 0) {
    for (const result of await run(missing))
      byId.set(result.id, { ...result, timeline: undefined, screenshot: undefined })
    store(name, Object.fromEntries([...byId].filter(([, { status }]) => status === 'pass')))
  }
  return ids.flatMap((id) => byId.get(id) ?? [])
}

type Files = [folder: string, patterns: string[]]

function keyOf(sets: Files[]): string {
  const hash = createHash('sha256').update(`${KIT_VERSION} ${process.platform} ${process.versions.node}`)
  for (const [cwd, patterns] of sets) {
    for (const name of globSync(patterns, { cwd, dot: true, ignore: NEVER_RUN, followSymbolicLinks: false }).toSorted())
      hash.update(`\0${name}\0`).update(readFileSync(join(cwd, name)))
  }
  return hash.digest('hex').slice(0, 24)
}

function fileOf(name: string): string {
  return join(cacheDir(), 'surveys', `${name}.json`)
}

function stored<Value>(name: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(fileOf(name), 'utf8'))
  } catch {
    return undefined
  }
}

function store(name: string, value: object): void {
  try {
    writeText(fileOf(name), JSON.stringify(value))
  } catch {
    // A cache that cannot be written only costs the next run its time.
  }
}
