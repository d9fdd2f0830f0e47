import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testIn } from './scenario-run.ts'

test('scenarios and a snapshot of format 1 name no DSH, keep 0.1.0-rc.8 and pass, and are told how to choose', async () => {
  const run = await testIn(join(import.meta.dirname, 'fixtures', 'format-1'))
  expect(run.results.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass', 'pass'])
  expect(run.stderr.match(/^.*No DSH is named.*/gm)).toEqual([expect.stringMatching(/runs on 0\.1\.0-rc\.8.*"dsh:"/)])
})
