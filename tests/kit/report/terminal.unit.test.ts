import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { compare } from '../../../kit/report/compare.ts'
import { renderComparison } from '../../../kit/report/terminal/comparison.ts'
import { startLiveLine } from '../../../kit/report/terminal/live-line.ts'
import { renderResultLine } from '../../../kit/report/terminal/result-line.ts'
import { renderSummary } from '../../../kit/report/terminal/summary.ts'
import { renderTimeline } from '../../../kit/report/terminal/timeline.ts'
import { exitCodeOf } from '../../../kit/report/verdict.ts'
import { hostileText, mixedRun, noPaint, result, run, runOf, SEEDED } from './samples.ts'

test('the summary shows a failure in full, and counts each via apart', () => {
  expect(renderSummary(mixedRun(), noPaint)).toMatchInlineSnapshot(`
    "FAIL sdk/run
      claim:   The claim of sdk/run.
      at:      a b/x.dsh.yaml:4
      why:     failed: exit-code
      check:   exit-code
        expected: is 0
        observed: 7
      transcript:
           0 ms  user       Count notes.txt
          40 ms  call       word_count {"path":"notes.txt"}
          55 ms  result     2 words
          1.3 s  end        completed
      rerun:   dsh-kit verify sdk/run

    Notes
      - loaded through the resolve hook
          headless/answer

    Expected failures
      - It leaks a child.
          sdk/close

    Unsupported
      - needs schedule.cron
          schedule/cron

    6 contracts on DSH 0.1.0-rc.8: 3 passed, 1 failed, 1 expected failure, 1 unsupported
      native    2 passed, 1 unsupported (DSH as shipped)
      add-on    0 passed, 1 failed, 1 expected failure (an official package mounted on DSH)
      kit       1 passed (the kit's stand-in, not DSH's own flags)
      hazards   1 of the passes (behaviour that holds but hurts)
      controls  1 caught, 0 missed"
  `)
})

test('scenarios get plain counts, and a failed check its place and diff', () => {
  const check = { name: 'final', ok: false, expected: 'a', observed: 'b', place: 'x.dsh.yaml:9', diff: '-a\n+b' }
  const text = renderSummary(run([result('x/y', 'fail', { evidence: [check] })], { command: 'test' }), noPaint)
  expect(text).toContain('final (x.dsh.yaml:9)\n    expected: a\n    observed: b\n    -a\n    +b')
  expect(text).toMatch(/1 scenario on DSH 0.1.0-rc.8: 0 passed, 1 failed$/)
})

test('a note that many scenarios share names the first few', () => {
  const results = Array.from({ length: 1000 }, (_, at) => result(`x/${at}`, 'pass', { notes: ['Linked.'] }))
  const notesOf = (command) => renderSummary(run(results, { command }), noPaint).split('\n\n')[0].split(/\n */)
  expect(notesOf('test')).toEqual(['Notes', '- Linked.', 'x/0', 'x/1', 'x/2', 'x/3', 'x/4', 'and 995 more'])
  expect(notesOf('check')).toEqual(['Notes', '- Linked.'])
})

test.each([
  [0, 'passes and known gaps', run([result('a/a'), result('a/b', 'expected-fail'), result('a/c', 'unsupported')])],
  [1, 'failed: exit-code', run([result('a/a', 'fail')])],
  [1, 'flaky', run([result('a/a', 'pass', { flaky: true })])],
  [1, 'it crashed', run([result('a/a', 'pass', { control: 'missed', controlNote: 'it crashed' })])],
  [1, 'baseline: was pass', run([result('a/a', 'unsupported')], { changes: [{ id: 'a/a', message: 'was pass' }] })],
  [3, 'supports no selected contract', run([result('a/a', 'unsupported')])],
  [3, 'no contract was selected', run([])],
])('exit %i: %s', (code, words, results) => {
  expect(exitCodeOf(results)).toBe(code)
  if (code !== 0) expect(renderSummary(results, noPaint)).toContain(words)
})

test('a long timeline loses its middle, and a secret is hidden before a line is cut', () => {
  const entries = Array.from({ length: 9 }, (_, ms) => ({ ms, kind: 'event', text: `e${ms}` }))
  expect(renderTimeline(entries, 2)).toBe('   0 ms  event      e0\n      …  7 entries left out\n   8 ms  event      e8')
  const text = `${'a'.repeat(84)} sk-${'Z'.repeat(40)} ${'b'.repeat(300)}`
  expect(renderTimeline([{ ms: 0, kind: 'user', text }])).not.toContain('ZZ')
})

test('a long turn keeps its failed call, also among calls that ran side by side', () => {
  const entry = (kind, text, failed) => ({ ms: 0, kind, text, failed })
  const quiet = Array.from({ length: 20 }, () => [entry('call', 'ok'), entry('result', 'Error-free', false)]).flat()
  const pair = [entry('call', 'bad'), entry('call', 'good'), entry('result', 'no', true), entry('result', 'yes', false)]
  const lines = renderTimeline([entry('user', 'go'), ...quiet, ...pair, ...quiet, entry('end', 'completed')], 4)
  expect(lines.split('\n').map((line) => line.slice(9).replace(/ +/, ' '))).toEqual([
    'user go',
    '40 entries (20 calls) left out',
    'call bad',
    '1 entry (1 call) left out',
    'result no',
    '41 entries (20 calls) left out',
    'end completed',
  ])
})

test.each([true, false])('the live line, where isTTY is %s', (isTTY) => {
  vi.stubEnv('TERM', 'xterm')
  let written = ''
  const live = startLiveLine({ isTTY, columns: 4, write: (text) => (written += text) }, () => '1/2 done')
  live.above(() => (written += 'result\n'))
  live.stop()
  live.stop()
  vi.unstubAllEnvs()
  expect(written.replaceAll('\u001b[2K', '^')).toBe(isTTY ? '^1/2\r^\rresult\n^1/2\r^\r' : 'result\n')
})

test('no control character from a run reaches the terminal', async () => {
  await fc.assert(
    fc.property(hostileText, (text) => {
      const results = runOf(text)
      const files = [results, mixedRun(), results].map((one) => ({ name: text, run: one }))
      const lines = results.results.map((one) => renderResultLine(one, noPaint))
      const views = [
        renderSummary(results, noPaint),
        renderComparison(compare(files), noPaint),
        renderComparison(compare(files.slice(1)), noPaint),
      ]
      expect(lines.join('')).not.toMatch(/\p{Cc}/u)
      expect(views.join('')).not.toMatch(/(?![\n\t])\p{Cc}|\u202e/u)
    }),
    SEEDED,
  )
})

test('findings stand in place of what was observed, and borrowed packages and warnings are named', () => {
  const finding = { code: 'row-refused', cause: 'DSH refused it.', cure: 'Widen the range.', place: 'package.json:4' }
  const borrowed = { release: '0.1.5', packages: ['dsh-webhook'], shim: 'brandString' }
  const evidence = [{ name: 'boot', ok: false, expected: 'active', observed: 'raw text', findings: [finding] }]
  const one = result('a/a', 'fail', { evidence, via: 'add-on', borrowed, warnings: [{ ...finding, code: 'range' }] })
  const text = renderSummary(run([one]), noPaint)
  expect(text).toContain('observed: package.json:4: DSH refused it. [row-refused]\n              Widen the range.')
  expect(text).not.toContain('raw text')
  expect(text).toContain('Warnings\n  - package.json:4: DSH refused it. [range]')
  expect(text).toContain(
    "borrowed  0 passed, 1 failed on dsh-webhook borrowed from DSH 0.1.5, not this runtime's own; shim: brandString",
  )
  expect(renderResultLine(one, noPaint)).toContain('via add-on, borrowed from 0.1.5 with a shim')
})
