import { join } from 'node:path'
import { execa } from 'execa'
import { KIT_BIN } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { smallPackage } from './check.ts'
import { besideBareTurns, type Timing } from './bare-turn.ts'
import { type Benchmark, inBareTurns } from './figure.ts'
import { timed } from './timing.ts'

const ROUNDS = 3
const MOST_BARE_TURNS = 12
const MANY = 50

const benchmark: Benchmark = async () => {
  const temp = tempFolder('bench-diff')
  const plugins = Array.from({ length: MANY }, (_, at) => ['--plugin', smallPackage(join(temp.path, String(at))).path])
  // execa throws unless the exit is 0, so only a whole run is timed.
  const diff = (count: number, ...flags: string[]): Promise<unknown> =>
    execa(process.execPath, [KIT_BIN, 'diff', '0.1.0-rc.8', '0.2.1-rc.2', ...plugins.slice(0, count).flat(), ...flags])
  const timingOf = (count: number, ...flags: string[]): Promise<Timing> =>
    besideBareTurns(ROUNDS, () => timed(() => diff(count, ...flags)))
  await diff(1, '--no-run')
  const figures = [
    inBareTurns('diff --plugin on a small package, both runtimes cached', await timingOf(1), MOST_BARE_TURNS),
    inBareTurns('with --no-run', await timingOf(1, '--no-run')),
    inBareTurns(`with --no-run, on ${MANY} such packages`, await timingOf(MANY, '--no-run')),
  ]
  temp.remove()
  return figures
}

export default benchmark
