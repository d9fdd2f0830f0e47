import { execa } from 'execa'
import { KIT_BIN } from '../files/kit-files.ts'
import type { Results } from '../kit/report/results.ts'
import type { Benchmark } from './figure.ts'
import { timed } from './timing.ts'

async function verify(): Promise<{ ms: number; passed: number }> {
  const command = execa(process.execPath, [KIT_BIN, 'verify', '--json', '-'])
  const ms = await timed(() => command)
  const { results }: Results = JSON.parse((await command).stdout)
  return { ms, passed: results.filter(({ status }) => status === 'pass').length }
}

const benchmark: Benchmark = async ({ bareTurnMs }) => {
  const all = await verify()
  const each = all.ms / all.passed / bareTurnMs
  return [
    {
      name: `the whole catalogue (${all.passed} passing, ${(all.ms / 1000).toFixed(0)} s)`,
      value: `${each.toFixed(2)} bare turns per passing contract`,
      target: 'at most 0.12',
      met: each <= 0.12,
    },
  ]
}

export default benchmark
