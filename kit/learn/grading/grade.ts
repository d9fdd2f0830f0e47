import type { Part } from '../lesson.ts'
import { gradePart } from './grade-part.ts'
import type { PartOutcome } from './outcome.ts'

/** A short lesson's parts all start together, so an endless loop costs one deadline and not one each. */
const PARTS_AT_ONCE = 5

/** Grades these parts of the learner's folder for one lesson. */
export async function grade(folder: string, parts: Part[]): Promise<PartOutcome[]> {
  const outcomes: PartOutcome[] = []
  const waiting = parts.entries()
  const lanes = Array.from({ length: PARTS_AT_ONCE }, async () => {
    for (const [index, part] of waiting) outcomes[index] = await gradePart(folder, part)
  })
  await Promise.allSettled(lanes)
  await Promise.all(lanes)
  return outcomes
}
