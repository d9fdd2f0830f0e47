import { hash } from 'node:crypto'
import { type Change, overlap } from './changes.ts'

export interface Mutant extends Change {
  /** Its name in a journal. */
  id: string
  /** Its place in the list of all changes that can be made to the runtime. A planted one has the nearest in its file. */
  place: number | undefined
  /** Of a planted one: what a user would see. */
  effect?: string
  package: string
  /** From the runtime's root. */
  file: string
}

export function clashes(mutant: Mutant, others: Mutant[]): boolean {
  return others.some((other) => other.file === mutant.file && overlap(other, mutant))
}

/**
 * A package's share grows with the square root of its size, so the few large ones do not take the whole sample.
 * Whether the code ever runs plays no part. A larger sample of one seed starts with the smaller one.
 */
export function sampleOf(all: Mutant[], seed: string, count: number, planted: Mutant[] = []): Mutant[] {
  const byPackage = Map.groupBy(all, (mutant) => mutant.package)
  const drawn = all.map((mutant) => {
    const chance = (hash('sha256', `${seed} ${mutant.id}`, 'buffer').readUInt32BE() + 1) / 2 ** 32
    return { mutant, turn: -Math.log(chance) * Math.sqrt(byPackage.get(mutant.package)?.length ?? 1) }
  })
  const sample: Mutant[] = []
  for (const { mutant } of drawn.toSorted((a, b) => a.turn - b.turn)) {
    if (sample.length === count) break
    if (!clashes(mutant, planted) && !clashes(mutant, sample)) sample.push(mutant)
  }
  return sample
}
