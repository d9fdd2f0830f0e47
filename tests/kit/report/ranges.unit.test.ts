import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rangeVerdicts } from '../../../kit/report/ranges.ts'
import { admits } from '../../../kit/runtimes/range.ts'
import { checkRun, SEEDED } from './samples.ts'

/** `outcomes` is `pass`, `fail` or `barred` by version. */
function verdictOn(declares, outcomes) {
  const runs = Object.entries(outcomes).map(([version, outcome]) => {
    const range = { declares, admits: admits(declares, version), barred: outcome === 'barred' }
    return checkRun(version, [['p', outcome !== 'pass' && 'boot', range]])
  })
  return rangeVerdicts(runs)[0]
}

test.each([
  [
    '^0.1.0',
    { '0.1.5': 'pass', '0.2.1': 'pass' },
    'declares ^0.1.0, and also passes on 0.2.1',
    '^0.1.0 || >=0.2.1 <0.3.0-0',
  ],
  ['*', { '0.1.5': 'pass', '0.2.1': 'fail' }, 'declares *, so it admits 0.2.1, and fails there', '>=0.1.5 <0.2.0-0'],
  [undefined, { '0.1.5': 'pass', '0.2.1': 'pass' }, 'no range, and passes on 0.1.5 and 0.2.1', '>=0.1.5 <0.3.0-0'],
  ['*', { '0.2.1': 'fail' }, 'admits 0.2.1, and fails there', undefined],
  ['^0.1.0', { '0.1.5': 'pass', '0.2.1': 'barred' }, 'so DSH 0.2.1 refuses it; --ignore-range', undefined],
  ['^0.1.0', { '0.1.5': 'pass', '0.2.1': 'fail' }, 'excludes 0.2.1, and it does fail there', undefined],
])('%s with %j', (declares, outcomes, words, range) => {
  expect(verdictOn(declares, outcomes)).toMatchObject({
    statements: [expect.stringContaining(words)],
    engines: range && `"engines": { "dsh": "${range}" }`,
  })
})

test('a range that fits gets no remark', () => {
  expect(verdictOn('^0.1.0', { '0.1.5': 'pass' })).toBeUndefined()
})

test('a suggested range admits exactly the versions that passed', async () => {
  const versions = ['0.2.1', '0.1.0-rc.8', '0.1.5-rc.1', '0.2.0-alpha.1', '0.2.1-rc.2', '0.4.0', '1.0.0']
  const outcomes = fc.dictionary(fc.constantFrom(...versions), fc.constantFrom('pass', 'fail'), { minKeys: 1 })
  await fc.assert(
    fc.property(fc.constantFrom(undefined, '^0.1.0', '>=0.2.0', 'latest', '0.1.0-rc.8'), outcomes, (declares, seen) => {
      const engines = verdictOn(declares, seen)?.engines
      const range = engines ? JSON.parse(`{${engines}}`).engines.dsh : declares
      if (!Object.values(seen).includes('pass')) return void expect(engines).toBeUndefined()
      for (const [version, outcome] of Object.entries(seen)) expect(admits(range, version)).toBe(outcome === 'pass')
    }),
    SEEDED,
  )
})
