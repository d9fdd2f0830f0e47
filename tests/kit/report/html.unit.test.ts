import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { compare } from '../../../kit/report/compare.ts'
import { renderHtml } from '../../../kit/report/html/page.ts'
import { printable } from '../../../files/text.ts'
import { nodesOf, shapeOf, textOf } from './dom.ts'
import { hostileText, mixedRun, runOf, SEEDED } from './samples.ts'

const html = (name, ...runs) => renderHtml(compare(runs.map((run) => ({ name, run }))))

test('every link stays on the page, and leads somewhere', () => {
  const attributes = nodesOf(html('a', mixedRun(), runOf('x'))).flatMap(({ attrs = [] }) => attrs)
  const values = (...names) => attributes.filter(({ name }) => names.includes(name)).map(({ value }) => value)
  expect(values('href').length).toBeGreaterThan(10)
  expect(values('id').map((id) => `#${id}`)).toEqual(expect.arrayContaining(values('href', 'src')))
})

test.each([1, 2])('text stays text on a page of %i runtimes', async (count) => {
  const page = (text) => html(text, ...[runOf(text), { ...runOf(text), results: [], error: text }].slice(0, count))
  // A diff has a span for each line.
  const structure = (source) => shapeOf(source).filter((element) => element !== 'span class')
  const clean = structure(page('x'))
  await fc.assert(
    fc.property(hostileText, (text) => {
      expect(structure(page(text))).toEqual(clean)
      expect(textOf(page(text))).toContain(`${printable(text)}/fail ${printable(text)}`)
    }),
    { ...SEEDED, numRuns: 30 },
  )
})
