import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execa } from 'execa'
import { marked } from 'marked'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { CHECKOUT, scratch } from './support/cli.ts'
import { FINDINGS_PAGE, findingsPage } from '../scripts/findings-page.ts'

test('every relative link in the docs and lessons leads somewhere', () => {
  const pages = globSync(['*.md', '{docs,examples,lessons}/**/*.md'], { cwd: CHECKOUT, ignore: '**/node_modules/**' })
  const links = pages.flatMap((page) => {
    const found = []
    marked.walkTokens(marked.lexer(readFileSync(join(CHECKOUT, page), 'utf8')), ({ type, href }) => {
      if (type === 'link' && !/^(?:\w+:|#)/.test(href)) found.push(join(dirname(page), href.split('#')[0]))
    })
    return found.map((target) => ({ page, target }))
  })
  expect(links.length).toBeGreaterThan(20)
  expect(links.filter(({ target }) => !existsSync(join(CHECKOUT, target)))).toEqual([])
})

test('the published JSON Schemas are what the validators give', async () => {
  using folder = scratch()
  await execa(process.execPath, [join(CHECKOUT, 'scripts', 'schemas.ts'), folder.path])
  const contents = (path) => readdirSync(path).map((name) => [name, readFileSync(join(path, name), 'utf8')])
  expect(contents(join(CHECKOUT, 'schemas')), 'stale: run `npm run schemas`').toEqual(contents(folder.path))
})

test('the page of findings has every code', () => {
  expect(readFileSync(join(CHECKOUT, FINDINGS_PAGE), 'utf8'), 'stale: run `npm run schemas`').toBe(findingsPage())
})
