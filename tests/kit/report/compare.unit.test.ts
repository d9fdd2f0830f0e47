import { expect, test } from 'vitest'
import { compare, whatChanged } from '../../../kit/report/compare.ts'
import { renderHtml } from '../../../kit/report/html/page.ts'
import { renderJson } from '../../../kit/report/json.ts'
import { renderMarkdownComparison } from '../../../kit/report/markdown/comparison.ts'
import { renderComparison } from '../../../kit/report/terminal/comparison.ts'
import { exitCodeOf } from '../../../kit/report/verdict.ts'
import { textOf } from './dom.ts'
import { checkRun, noPaint, result, run } from './samples.ts'

const compared = (...runs) => compare(runs.map((one) => ({ name: '', run: one })))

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
  expect(whatChanged(compared(before, after))).toEqual([
    { id: 'a/broke', kind: 'now-fails', what: 'pass → fail' },
    { id: 'a/interval', kind: 'claim', what: 'shortest expects 300 → 60' },
    { id: 'a/native-now', kind: 'detail', what: 'pass (kit) → pass (native)' },
    { id: 'a/gone', kind: 'gone', what: 'pass → not in its catalogue' },
    { id: 'a/new', kind: 'new', what: 'not in its catalogue → pass' },
    { id: 'sdk', kind: 'add-on', what: 'add-on 1 → 2' },
  ])
})

test("what a run's filters left out is no change, and every view says why it was not run", () => {
  const whole = run([
    result('a/broke'),
    result('a/dropped'),
    result('a/mended', 'fail'),
    result('b/one'),
    result('b/two'),
  ])
  const part = run([result('a/broke', 'fail'), result('a/mended')], { runtime: { version: '2' }, filters: ['a'] })
  const comparison = compared(whole, part)
  expect(comparison.rows.map(({ group }) => group)).toEqual(['now-fails', 'now-passes', 'gone', 'not-run', 'not-run'])
  const views = [
    renderComparison(comparison, noPaint),
    renderMarkdownComparison(comparison),
    textOf(renderHtml(comparison)),
  ]
  for (const view of views) {
    expect(view).toContain('2 outcomes changed, 1 other difference, 0 unchanged, 2 not run')
    expect(view).toContain("2 contracts not run on DSH 2 (outside the run's filters: a)")
  }
  const { differences, notRun } = JSON.parse(renderJson(comparison))
  expect(differences.map(({ id }) => id)).toEqual(['a/broke', 'a/mended', 'a/dropped'])
  expect(notRun).toEqual([{ label: '2', why: "outside the run's filters: a", ids: ['b/one', 'b/two'] }])
})

test('plugins make one row each, a red cell leads to its finding, and a lost runtime costs only its column', () => {
  const runs = [
    checkRun('0.1.0', [['./z'], ['@scope/a']]),
    run([], { command: 'check', runtime: { version: '9.9.9' }, error: 'no such release' }),
    checkRun('0.2.1', [['./z'], ['@scope/a', 'boot']]),
  ]
  const terminal = renderComparison(compared(...runs), noPaint)
  expect(terminal).toContain(
    [
      '  plugin    0.1.0  9.9.9    0.2.1',
      '* @scope/a  pass   not run  fail (boot) [1]',
      '  ./z       pass   not run  pass',
    ].join('\n'),
  )
  expect(terminal).toContain('FAIL [1] @scope/a/check/boot on DSH 0.2.1')
  expect(terminal).toContain('Nothing ran: no such release')
  const markdown = renderMarkdownComparison(compared(...runs))
  expect(markdown).toContain('| `@scope/a` | pass | not run | ❌ [fail (boot)](#finding-1) |')
  expect(markdown).toMatch(/### Finding 1\n\n`@scope\/a\/check\/boot on DSH 0.2.1`\n\n```text\n.*observed: 7\n```/s)
  expect(JSON.parse(renderJson(compared(...runs))).matrix.rows[0].cells[2]).toEqual({
    status: 'fail',
    text: 'fail (boot)',
    problems: [{ id: '@scope/a/check/boot', causes: ['failed: exit-code'] }],
  })
  expect([exitCodeOf(...runs), exitCodeOf(runs[0], runs[2]), exitCodeOf(runs[0])]).toEqual([3, 1, 0])
})

test('an id that the baseline lists and the catalogue lost is a red cell too', () => {
  const { rows } = compared(run([result('a/a')], { changes: [{ id: 'a/old', message: 'was pass, now gone' }] }))
  expect(rows.map(({ id, group }) => [id, group])).toEqual([
    ['a/old', 'problem'],
    ['a/a', 'same'],
  ])
})
