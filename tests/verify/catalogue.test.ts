import { expect, test } from 'vitest'
import { readResults } from '../../kit/report/read-results.ts'
import { LOCKED } from '../../kit/runtimes/locks.ts'
import { committedPages, verifiedPages } from '../../scripts/verified/pages.ts'
import { CHECKOUT, dshKit, scratch } from '../support/cli.ts'

test('every contract holds on each locked DSH, and the generated pages say so', { timeout: 1_200_000 }, async () => {
  using folder = scratch()
  const args = ['verify', ...LOCKED.flatMap((version) => ['--dsh', version]), '--json', 'results.json']
  const run = await dshKit(args, { cwd: folder.path, timeout: 1_200_000 })
  expect(run.exitCode, run.all).toBe(0)

  const runs = readResults(folder.at('results.json'))
  for (const { results } of runs) {
    const passed = results.filter(({ status }) => status === 'pass')
    const areasOf = (list) => new Set(list.map(({ id }) => id.split('/')[0]))
    expect(passed.length).toBeGreaterThanOrEqual(100)
    expect(areasOf(passed)).toEqual(areasOf(results))
  }
  expect(committedPages(CHECKOUT), 'stale: run `npm run verified`').toEqual(verifiedPages(runs))
})
