import { expect, test } from 'vitest'
import { committedPages, verifiedPages } from '../../scripts/verified/pages.ts'
import { collectChecks } from '../../kit/testing/checks.ts'
import { result, run } from '../kit/report/samples.ts'
import { scratch } from '../support/cli.ts'

/** Two runs as they would be on some machine, on some day. */
function runs(day) {
  const limit = (least) => {
    const { check, checks } = collectChecks()
    check('exit').equal(day === 1 ? { code: 0, signal: null } : { signal: null, code: 0 }, { code: 0, signal: null })
    check('least').equal(least, least)
    check('session').equal(`id-${day}`, `id-${day}`, 'the same id')
    check('stderr').matches(`error at /day/${day}`, /error/)
    return result('schedule/limit', 'pass', { claim: `At least ${least}.`, evidence: checks, ms: day })
  }
  const hazard = { hazard: true, advice: 'Check the row.', control: day === 1 ? 'caught' : undefined }
  const borrowed = { release: '0.1.5', packages: ['dsh-webhook'], shim: 'a preset key' }
  const notes = [`Added linux-${day === 1 ? 'x64' : 'arm64'} parts.`]
  const made = [
    run([limit(300), result('webhook/post', 'unsupported', { missing: ['webhook'] })]),
    run([limit(60), result('webhook/post', 'pass', { via: 'add-on', borrowed, ...hazard })], {
      runtime: { version: '0.2.1', node: `24.${day}.0`, notes },
    }),
  ]
  return day === 1 ? made : made.toReversed().map((one) => ({ ...one, results: one.results.toReversed() }))
}

test('the summary has the newest release first, its hazards, and what is borrowed or not run', () => {
  const text = verifiedPages(runs(1)).get('VERIFIED.md')
  expect(text).toContain('| area | 0.2.1 | 0.1.0-rc.8 |')
  expect(text).toContain('| [webhook](docs/verified/webhook.md) | 1 passed | 0 passed, 1 unsupported |')
  expect(text).toContain('- `webhook/post` (0.2.1; borrowed): The claim of webhook/post. **Do:** Check the row.')
  expect(text).toContain("dsh-webhook borrowed from DSH 0.1.5, not this runtime's own; shim: a preset key")
  expect(text).toContain('- On 0.1.0-rc.8, needs webhook: `webhook/post`')
})

test("an area's page says once what the releases share, and each one's own where they differ", () => {
  expect(verifiedPages(runs(1)).get('docs/verified/schedule.md').split('## ')[1].split(/\n+/)).toEqual([
    '`schedule/limit`',
    '**On 0.2.1:** At least 60.',
    '**On 0.1.0-rc.8:** At least 300.',
    '- Result: pass on 0.2.1; pass on 0.1.0-rc.8',
    '- `exit`: observed `{ code: 0, signal: null }`',
    '- `least` on 0.2.1: observed `60`',
    '- `least` on 0.1.0-rc.8: observed `300`',
    '- `session`: held `the same id`',
    '- `stderr`: held `matches /error/`',
    '',
  ])
})

test('the pages are the same on every run, so a changed or left-over one shows', () => {
  const pages = verifiedPages(runs(1))
  using checkout = scratch(Object.fromEntries(pages))
  expect(committedPages(checkout.path)).toEqual(verifiedPages(runs(2)))
  checkout.write('docs/verified/gone.md', '')
  expect(committedPages(checkout.path)).not.toEqual(pages)
  expect(() => verifiedPages([run([], { filters: ['sdk'] })])).toThrow('not of the whole catalogue')
})

test('400 contracts with 90 wordy hazards fit in 25 KB', () => {
  const wordy = { hazard: true, claim: 'word '.repeat(30), advice: 'cure '.repeat(30) }
  const results = Array.from({ length: 400 }, (_, at) =>
    result(`area-${at % 25}/a-contract-with-name-${at}`, 'pass', at < 90 ? wordy : {}),
  )
  const text = verifiedPages([run(results), run(results, { runtime: { version: '0.2.1' } })]).get('VERIFIED.md')
  expect(text.match(/^- `area-/gm)).toHaveLength(90)
  expect(Buffer.byteLength(text)).toBeLessThan(25_000)
})
