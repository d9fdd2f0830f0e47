import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readResults } from '../../kit/report/read-results.ts'
import { LOCKED } from '../../kit/runtimes/locks.ts'
import { DIFFERENCES, differencesPage } from '../../scripts/verified/differences.ts'
import { committedPages, verifiedPages } from '../../scripts/verified/pages.ts'
import { CHECKOUT, dshKit, scratch } from '../support/cli.ts'

test('on each locked DSH every contract holds, and the generated pages say so', { timeout: 2_400_000 }, async () => {
  using folder = scratch()
  const args = ['verify', ...LOCKED.flatMap((version) => ['--dsh', version]), '--json', 'results.json']
  const run = await dshKit(args, { cwd: folder.path, timeout: 2_400_000 })
  expect(run.exitCode, run.all).toBe(0)

  const runs = readResults(folder.at('results.json'))
  for (const { results } of runs) {
    const passed = results.filter(({ status }) => status === 'pass')
    const areasOf = (list) => new Set(list.map(({ id }) => id.split('/')[0]))
    expect(passed.length).toBeGreaterThanOrEqual(800)
    expect(areasOf(passed)).toEqual(areasOf(results))
  }
  expect(committedPages(CHECKOUT), 'stale: run `npm run verified`').toEqual(verifiedPages(runs))
  const differences = readFileSync(join(CHECKOUT, DIFFERENCES), 'utf8')
  expect(differences, 'stale: run `npm run verified`').toBe(await differencesPage(runs))
})
