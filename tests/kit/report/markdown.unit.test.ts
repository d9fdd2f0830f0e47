import * as fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { compare } from '../../../kit/report/compare.ts'
import { renderMarkdownComparison } from '../../../kit/report/markdown/comparison.ts'
import { renderMarkdown } from '../../../kit/report/markdown/verified.ts'
import { oneLine } from '../../../files/text.ts'
import { shapeOf, textOf } from './dom.ts'
import { hostileText, mixedRun, result, run, runOf, SEEDED } from './samples.ts'

test('hazards come first, and what was not verified last', () => {
  const text = renderMarkdown(mixedRun({ runtime: { version: '0.1.0-rc.8', addOns: { '@a/sdk': '1.2.3' } } }))
  expect(text.match(/^## .*/gm)).toEqual(['## Hazards', '## Runtime', '## Claims', '## Not verified'])
  expect(text).toContain('- `headless/sigterm`: The claim of headless/sigterm.\n  - **What to do:** Read the log')
  expect(text).toContain('| `@a/sdk` | 1.2.3 | add-on |')
  expect(text).toContain(
    '- `sdk/run` (**fail**, via add-on): The claim of sdk/run.\n  - ✗ **failed** exit-code: `is 0`',
  )
  expect(text.split('## Not verified')[1]).toMatch(
    /`schedule\/cron` did not run: needs schedule.cron.*via kit.*such as 0.2.*A real model/s,
  )
})

test('in a claim, only words in backticks are set apart', () => {
  const claim = '`--json` gives tool_call, *not* `<b>`'
  expect(renderMarkdown(run([result('a/a', 'pass', { claim })]))).toContain(
    ': `--json` gives tool_call, \\*not\\* &#96;&lt;b&gt;&#96;\n',
  )
})

test('it is the same whatever the order, times, observations, controls and Node', () => {
  const first = mixedRun({ runtime: { version: '1', node: '22.19.0', addOns: { a: '1', b: '2' } } })
  const second = mixedRun({ runtime: { version: '1', node: '24.1.0', addOns: { b: '2', a: '1' } } })
  for (const one of second.results) {
    Object.assign(one, {
      ms: 9,
      control: 'missed',
      controlNote: 'n',
      timeline: [],
      error: 'e',
      rerun: 'r',
      notes: ['n'],
    })
    for (const check of one.evidence) Object.assign(check, { observed: 'other', diff: 'd', place: '/tmp/x:1' })
  }
  second.results.reverse()
  expect(renderMarkdown(second)).toBe(renderMarkdown(first))
})

test.each([
  ['VERIFIED.md', (text) => renderMarkdown(runOf(text))],
  [
    'a comparison',
    (text) =>
      renderMarkdownComparison(
        compare([runOf(text), { ...runOf(text), results: [], error: text }].map((one) => ({ name: text, run: one }))),
      ),
  ],
])('text stays text in %s, as a Markdown renderer reads it', async (_name, render) => {
  const structure = (html) => shapeOf(html).filter((element) => element !== 'code')
  const clean = structure(marked.parse(render('x')))
  await fc.assert(
    fc.property(hostileText, (text) => {
      const html = marked.parse(render(text))
      expect(structure(html)).toEqual(clean)
      expect(textOf(html)).toContain(`${oneLine(text)}/unsupported`)
    }),
    SEEDED,
  )
})
