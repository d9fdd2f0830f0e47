import { execa } from 'execa'
import { KIT_ROOT } from '../files/kit-files.ts'
import type { Benchmark, Figure } from './figure.ts'
import { timed } from './timing.ts'

const TARGETS = { 'test:unit': 10, test: 100 }

const benchmark: Benchmark = async ({ bareTurnMs }) => {
  const figures: Figure[] = []
  for (const [script, most] of Object.entries(TARGETS)) {
    // The tests choose their own releases.
    const ms = await timed(() => execa('npm', ['run', script], { cwd: KIT_ROOT, env: { DSH_KIT_DSH: undefined } }))
    const value = `${(ms / bareTurnMs).toFixed(1)} bare turns (${Math.round(ms / 1000)} s)`
    figures.push({ name: `npm run ${script}`, value, target: `at most ${most}`, met: ms / bareTurnMs <= most })
  }
  return figures
}

export default benchmark
