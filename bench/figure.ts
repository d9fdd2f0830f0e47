import type { Timing } from './bare-turn.ts'

/** One line of the benchmark's table. */
export interface Figure {
  name: string
  value: string
  target?: string
  met?: boolean
}

/** The default export of each benchmark. */
export type Benchmark = () => Promise<Figure[]>

/** `most` is the target. With `count`, the figure is for each of so many things. */
export function inBareTurns(name: string, { ms, bareTurnMs }: Timing, most?: number, count = 1): Figure {
  const turns = ms / count / bareTurnMs
  const value = `${turns.toPrecision(3)} bare turns (${Math.round(ms / count)} ms against ${Math.round(bareTurnMs)})`
  return most === undefined ? { name, value } : { name, value, target: `at most ${most}`, met: turns <= most }
}
