import { execa } from 'execa'
import { KIT_BIN } from '../files/kit-files.ts'
import type { Results } from '../kit/report/results.ts'
import type { Benchmark } from './figure.ts'
import { timed } from './timing.ts'

const AUTOMATION_AREAS = ['headless', 'json-stream', 'sdk', 'schedule', 'webhook']

async function verify(filters: string[]): Promise<{ ms: number; passed: number }> {
  const command = execa(process.execPath, [KIT_BIN, 'verify', ...filters, '--json', '-'])
  const ms = await timed(() => command)
  const { results }: Results = JSON.parse((await command).stdout)
  return { ms, passed: results.filter(({ status }) => status === 'pass').length }
}

const benchmark: Benchmark = async ({ bareTurnMs }) => {
  const five = await verify(AUTOMATION_AREAS)
  const all = await verify([])
  const fiveTurns = five.ms / bareTurnMs
  const each = all.ms / all.passed / bareTurnMs
  return [
    {
      name: `${AUTOMATION_AREAS.join(', ')} (${five.passed} passing)`,
      value: `${fiveTurns.toFixed(1)} bare turns`,
      target: 'under 40',
      met: fiveTurns < 40,
    },
    {
      name: `the whole catalogue (${all.passed} passing, ${(all.ms / 1000).toFixed(0)} s)`,
      value: `${each.toFixed(2)} bare turns per passing contract`,
      target: 'at most 0.4',
      met: each <= 0.4,
    },
  ]
}

export default benchmark
