// Which mutants there are, and which of them each probe reaches, from V8's block coverage of the unchanged runtime.
import { readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { type FileRun, readFileRuns } from '../kit/harness/functions-run.ts'
import { withDefaults } from '../kit/process/defaults.ts'
import { tempFolder } from '../kit/process/temp.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { packageOf } from '../verify/coverage.ts'
import { changesIn } from './changes.ts'
import type { Probe } from './probes.ts'
import type { Mutant } from './sample.ts'

/** Runs a probe with V8 counting. */
export async function observe(runtime: Runtime, probe: Probe): Promise<{ failure?: string; ran: FileRun[] }> {
  const notes = tempFolder('reach')
  try {
    const [failure] = await withDefaults({ runtime: runtime.location, functionsFolder: notes.path }, probe.run)
    return { failure: failure?.what, ran: [...readFileRuns(notes.path)] }
  } finally {
    notes.remove()
  }
}

/** Those of the ES modules that belong to a package that DSH ships, from the runtime's root. */
export function ownFiles(runtime: Runtime, ran: FileRun[]): string[] {
  return [...new Set(ran.map(([path]) => path))]
    .filter((path) => path.startsWith(runtime.root) && path.endsWith('.js') && runtime.shipped.has(ownerOf(path)))
    .map((path) => relative(runtime.root, path))
    .toSorted()
}

export function ownerOf(path: string): string {
  return packageOf(dirname(path))?.manifest.name ?? ''
}

export function mutantsIn({ root }: Runtime, files: string[]): Mutant[] {
  return files
    .flatMap((file) => {
      const path = join(root, file)
      const owner = ownerOf(path)
      return changesIn(path, readFileSync(path, 'utf8')).map((change) => ({ ...change, package: owner, file }))
    })
    .map((mutant, place) => ({ ...mutant, id: String(place), place }))
}

/** One bit for each of `all`. */
export function reachOf({ root }: Runtime, all: Mutant[], ran: FileRun[]): Buffer {
  const bits = Buffer.alloc(Math.ceil(all.length / 8))
  const byFile = Map.groupBy(all, ({ file }) => file)
  for (const [path, functions] of ran) {
    const mutants = byFile.get(relative(root, path)) ?? []
    const hasRun = new Uint8Array((mutants.at(-1)?.start ?? 0) + 1)
    // Outer ranges come first, so the innermost has the last word.
    for (const [start, end, count] of functions.flat()) hasRun.fill(count > 0 ? 1 : 0, start, end)
    for (const { start, place = 0 } of mutants) if (hasRun[start]) bits[place >> 3]! |= 1 << (place & 7)
  }
  return bits
}

export function reaches(bits: Buffer, place: number): boolean {
  return Boolean((bits[place >> 3] ?? 0) & (1 << (place & 7)))
}
