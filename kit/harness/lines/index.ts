import { line01 } from './0.1/index.ts'
import { line02 } from './0.2/index.ts'
import type { Line } from './line.ts'

/** The nearest line that the kit knows. From 0.1.2 on, a turn needs 0.2's rows, and Code Mode has 0.2's name. */
export function lineFor(version: string): Line {
  return /^0\.(?:0|1\.[01])\b/.test(version) ? line01 : line02
}

export function lineOf({ version }: { version: string }): Line {
  return lineFor(version)
}
