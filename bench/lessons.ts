// What a learner waits for after a save: the whole `learn check` command, on a lesson's solution.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { KIT_BIN } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { lessonIds } from '../kit/learn/catalogue.ts'
import { SOLUTIONS } from '../kit/learn/edition.ts'
import { besideBareTurns } from './bare-turn.ts'
import { type Benchmark, type Figure, inBareTurns } from './figure.ts'
import { timed } from './timing.ts'

/** A short lesson is regraded on each save, a longer one now and then. */
function planFor(id: string): { rounds: number; most: number } {
  return id < '09' ? { rounds: 3, most: 4 } : { rounds: 1, most: 25 }
}

const benchmark: Benchmark = async () => {
  const course = tempFolder('bench-course')
  const learn = (...args: string[]): Promise<unknown> =>
    execa(process.execPath, [KIT_BIN, 'learn', ...args], { cwd: course.path, stdin: 'ignore' })
  try {
    await learn('init', '.')
    const figures: Figure[] = []
    for (const id of lessonIds()) {
      cpSync(join(SOLUTIONS, id), join(course.path, id), { recursive: true })
      const { rounds, most } = planFor(id)
      const timing = await besideBareTurns(rounds, () => timed(() => learn('check', id)))
      figures.push(inBareTurns(`a regrade of ${id}`, timing, most))
    }
    return figures
  } finally {
    course.remove()
  }
}

export default benchmark
