import { expect, test } from 'vitest'
import { compare, whatChanged } from '../../../kit/report/compare.ts'
import { result, run } from './samples.ts'

test('what changed: statuses, via, ids, expected values and add-ons, but no time or observation', () => {
  const interval = (expected, observed) => ({ evidence: [{ name: 'shortest', ok: true, expected, observed }] })
  const before = run(
    [
      result('a/broke'),
      result('a/gone'),
      result('a/native-now', 'pass', { via: 'kit' }),
      result('a/interval', 'pass', interval('300', '300')),
      result('a/same', 'pass', interval('a number', '1')),
      result('a/still-lacking', 'unsupported', { via: 'kit' }),
    ],
    { runtime: { version: '1', addOns: { sdk: '1', acp: '1' } } },
  )
  const after = run(
    [
      result('a/broke', 'fail'),
      result('a/new'),
      result('a/native-now'),
      result('a/interval', 'pass', interval('60', '60')),
      result('a/same', 'pass', { ms: 5, ...interval('a number', '2') }),
      result('a/still-lacking', 'unsupported'),
    ],
    { runtime: { version: '2', addOns: { sdk: '2', acp: '1' } } },
  )
  expect(whatChanged(compare([before, after].map((one) => ({ name: '', run: one }))))).toEqual([
    { id: 'a/broke', what: 'pass → fail' },
    { id: 'a/gone', what: 'pass → absent' },
    { id: 'a/interval', what: 'shortest expects 300 → 60' },
    { id: 'a/native-now', what: 'pass (kit) → pass (native)' },
    { id: 'a/new', what: 'absent → pass' },
    { id: 'sdk', what: 'add-on 1 → 2' },
  ])
})
