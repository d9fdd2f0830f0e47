import { chromium } from 'playwright-core'
import { marked } from 'marked'
import { expect, onTestFinished, test } from 'vitest'
import { pluginsDiff, runtimeDiff } from '../../../kit/diff/diff.ts'
import { renderHtml } from '../../../kit/diff/views/html.ts'
import { renderMarkdown } from '../../../kit/diff/views/markdown.ts'
import { outlineOf } from '../../../kit/diff/views/outline-diff.ts'
import { renderTerminal } from '../../../kit/diff/views/terminal.ts'
import { findBrowser } from '../../../kit/process/find-browser.ts'
import { lockedComparison } from './surfaces.ts'

const HOSTILE = '1. <img src=x onerror="document.title=1"></li>[a](b) *c* `|\u001b[2J'

test("the pages fit a phone, put what breaks first, and keep a plugin's text as text", async () => {
  const comparison = await lockedComparison()
  const browser = await chromium.launch({ executablePath: findBrowser() })
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } })

  await page.setContent(renderHtml(outlineOf(runtimeDiff(comparison, 'No contract was run.'))))
  expect(await page.locator('h2').allTextContents()).toEqual(['Breaking', 'Changed', 'New', 'Not observed'])
  expect(await page.locator('#Breaking').getByText('startContinuable').isVisible()).toBe(true)
  const folded = page.locator('#New details', { hasText: 'Packages and exports' })
  expect(await folded.locator('li').first().isVisible()).toBe(false)
  await folded.locator('summary').click()
  expect(await folded.locator('li').first().isVisible()).toBe(true)
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(390)

  const change = {
    section: 'services',
    path: [HOSTILE, HOSTILE],
    what: 'gone',
    breaks: true,
    was: HOSTILE,
    replacements: [HOSTILE],
  }
  const uses = [{ change, places: [HOSTILE, HOSTILE], standing: 'bare' }]
  const plugin = {
    plugin: HOSTILE,
    files: 1,
    ran: 0,
    runs: [],
    uses,
    unresolved: [{ place: HOSTILE, what: HOSTILE }],
    notes: [HOSTILE],
  }
  const outline = outlineOf(pluginsDiff(comparison, [plugin]))
  for (const html of [renderHtml(outline), marked.parse(renderMarkdown(outline))]) {
    await page.setContent(html)
    expect(await page.locator('img, em, ol, li a').count()).toBe(0)
    expect(await page.locator('h2').first().textContent()).toBe(HOSTILE.replace('\u001b', '\\u001b'))
  }
  expect(renderTerminal(outline, (_style, text) => text)).not.toContain('\u001b')
})
