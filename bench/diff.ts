import { join } from 'node:path'
import { execa } from 'execa'
import { KIT_BIN } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import { smallPackage } from './check.ts'
import type { Benchmark } from './figure.ts'
import { medianMs } from './timing.ts'

const ROUNDS = 3
const MOST_BARE_TURNS = 12
const MANY = 50

const benchmark: Benchmark = async ({ bareTurnMs }) => {
  const temp = tempFolder('bench-diff')
  const plugins = Array.from({ length: MANY }, (_, at) => ['--plugin', smallPackage(join(temp.path, String(at))).path])
  // execa throws unless the exit is 0, so only a whole run is timed.
  const diff = (count: number, ...flags: string[]): Promise<unknown> =>
    execa(process.execPath, [KIT_BIN, 'diff', '0.1.0-rc.8', '0.2.1-rc.2', ...plugins.slice(0, count).flat(), ...flags])
  const turnsOf = async (work: () => Promise<unknown>): Promise<number> => (await medianMs(ROUNDS, work)) / bareTurnMs
  await diff(1, '--no-run')
  const whole = await turnsOf(() => diff(1))
  const [one, many] = [await turnsOf(() => diff(1, '--no-run')), await turnsOf(() => diff(MANY, '--no-run'))]
  temp.remove()
  return [
    {
      name: 'diff --plugin on a small package, both runtimes cached, whole command',
      value: `${whole.toFixed(1)} bare turns`,
      target: `at most ${MOST_BARE_TURNS}`,
      met: whole <= MOST_BARE_TURNS,
    },
    {
      name: `with --no-run, on 1 and on ${MANY} such packages`,
      value: `${one.toFixed(1)} and ${many.toFixed(1)} bare turns`,
    },
  ]
}

export default benchmark
