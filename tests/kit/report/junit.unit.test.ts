import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { compare } from '../../../kit/report/compare.ts'
import { renderJunit } from '../../../kit/report/junit.ts'
import { oneLine } from '../../../files/text.ts'
import { hostileText, mixedRun, result, run, runOf, SEEDED } from './samples.ts'

const junit = (...runs) => renderJunit(compare(runs.map((one, name) => ({ name: `${name}.json`, run: one }))))
const TAG = /<\/?([\w-]+)(?: [\w.]+="[^"<]*")*\/?>/g
const outcomes = (xml) =>
  Object.fromEntries([...xml.matchAll(/<testcase [^>]* name="([^"]*)"[^>]*>\s*<([\w-]+)/g)].map((hit) => hit.slice(1)))

test('a case fails exactly when it fails the run, and only a pass is a pass', () => {
  const results = mixedRun({ changes: ['schedule/cron', 'old/gone'].map((id) => ({ id, message: 'was pass' })) })
  results.results.push(
    result('x/crash', 'fail', { evidence: [], error: 'timed out' }),
    result('x/flaky', 'pass', { flaky: true }),
    result('x/missed', 'pass', { control: 'missed' }),
    result('x/lacking', 'unsupported', { missing: ['python'] }),
  )
  const xml = junit(results)
  expect(outcomes(xml)).toEqual({
    'headless/answer': 'system-out',
    'headless/sigterm': 'system-out',
    'json-stream/lines': 'system-out',
    'sdk/run': 'failure',
    'sdk/close': 'skipped',
    'schedule/cron': 'failure',
    'old/gone': 'failure',
    'x/crash': 'error',
    'x/flaky': 'failure',
    'x/missed': 'failure',
    'x/lacking': 'skipped',
  })
  expect(xml).toContain('<testsuites name="dsh-kit" tests="11" failures="5" errors="1" time="12.000">')
  expect(xml).toContain('<testsuite name="sdk" tests="2" failures="1" errors="0" time="2.400" skipped="1">')
  expect(xml).toContain('<skipped message="unsupported: needs python">')
})

test('the cases of two runtimes have different keys, and a scenario file is a suite', () => {
  const results = run([result('tests/a.dsh.yaml/counts a/b')])
  expect(junit(results, results).match(/(?<=classname=")[^"]*/g)).toEqual([
    'tests/a.dsh.yaml on DSH 0.1.0-rc.8 (0.json)',
    'tests/a.dsh.yaml on DSH 0.1.0-rc.8 (1.json)',
  ])
})

test('what a run left out is skipped in a suite of its own, and a run that could not be made is an error', () => {
  const xml = junit(
    run([result('a/a'), result('b/b')]),
    run([result('a/a')], { runtime: { version: '2' }, filters: ['a'] }),
    run([], { runtime: { version: '3' }, error: 'no such release' }),
  )
  expect(xml).toMatch(/"not run on DSH 2" name="b\/b".*\s+<skipped message="not run: outside the run&#39;s filters: a"/)
  expect(xml).toMatch(/"dsh-kit on DSH 3" name="dsh-kit\/run".*\s+<error message="no such release"/)
})

test('text stays text, and holds only what XML 1.0 allows', async () => {
  const tagsOf = (xml) => [...xml.matchAll(TAG)].map(([, name]) => name)
  const clean = tagsOf(junit(runOf('x')))
  await fc.assert(
    fc.property(hostileText, (text) => {
      const xml = junit(runOf(text))
      expect(tagsOf(xml)).toEqual(clean)
      expect(xml.replace(/^<\?xml.*?>/, '').replace(TAG, '')).not.toMatch(/[<>]/)
      expect(xml).not.toMatch(/&(?!amp;|lt;|gt;|quot;|#39;)|\[\[ATTACHMENT\|/)
      expect(xml).not.toMatch(/[^\t\n\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u)
      const entities = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" }
      const version = /value="([^"]*)"/.exec(xml)[1].replace(/&.*?;/g, (entity) => entities[entity])
      expect(version).toBe(oneLine(text).replaceAll('[[ATTACHMENT|', '[[ATTACHMENT\\|'))
    }),
    SEEDED,
  )
})
