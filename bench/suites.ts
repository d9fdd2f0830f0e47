import { execa } from 'execa'
import { KIT_ROOT } from '../files/kit-files.ts'
import { besideBareTurns } from './bare-turn.ts'
import { type Benchmark, type Figure, inBareTurns } from './figure.ts'
import { timed } from './timing.ts'

const SUITES = [
  { script: 'test:unit', rounds: 3, most: 10 },
  { script: 'test', rounds: 1, most: 100 },
]

const benchmark: Benchmark = async () => {
  const figures: Figure[] = []
  for (const { script, rounds, most } of SUITES) {
    // The tests choose their own releases.
    const run = (): Promise<unknown> =>
      execa('npm', ['run', script], { cwd: KIT_ROOT, env: { DSH_KIT_DSH: undefined } })
    figures.push(inBareTurns(`npm run ${script}`, await besideBareTurns(rounds, () => timed(run)), most))
  }
  return figures
}

export default benchmark
