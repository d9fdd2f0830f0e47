import { execa } from 'execa'
import { KIT_BIN } from '../files/kit-files.ts'
import type { Results } from '../kit/report/results.ts'
import { besideBareTurns } from './bare-turn.ts'
import { type Benchmark, inBareTurns } from './figure.ts'
import { timed } from './timing.ts'

const benchmark: Benchmark = async () => {
  let json = ''
  const verify = async (): Promise<unknown> =>
    (json = (await execa(process.execPath, [KIT_BIN, 'verify', '--json', '-'])).stdout)
  const timing = await besideBareTurns(1, () => timed(verify))
  const { results }: Results = JSON.parse(json)
  const passed = results.filter(({ status }) => status === 'pass').length
  return [inBareTurns(`each of the catalogue's ${passed} passing contracts`, timing, 0.12, passed)]
}

export default benchmark
