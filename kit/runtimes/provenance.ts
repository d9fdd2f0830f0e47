import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeWhole } from '../../files/write.ts'

/** What the kit did to a tree that it unpacked. It stands in the tree's folder, so any path to the tree finds it. */
export interface Provenance {
  /** Packages that the release does not hold. */
  added: string[]
  /** Those of them that come from another DSH release, with its version. */
  borrowed: Record<string, string>
  /** What was added or mended, in sentences. */
  additions: string[]
  /** What could not be had, in sentences. It is tried again when the runtime is next asked for. */
  lacks: string[]
}

const FILE = 'dsh-kit.json'

export function readProvenance(tree: string): Provenance {
  const file = join(tree, FILE)
  const stored = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
  return { added: [], borrowed: {}, additions: [], lacks: [], ...stored }
}

export function writeProvenance(tree: string, provenance: Provenance): void {
  writeWhole(join(tree, FILE), `${JSON.stringify(provenance, null, 2)}\n`)
}
