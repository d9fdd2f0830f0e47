import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { findBrowser, NO_BROWSER_CURE } from '../../../kit/process/find-browser.ts'
import { compare } from '../../../kit/report/compare.ts'
import { renderHtml } from '../../../kit/report/html/page.ts'
import { renderJunit } from '../../../kit/report/junit.ts'
import { scratch } from '../../support/cli.ts'
import { checkRun, mixedRun, result, run, runOf } from './samples.ts'

const MARKUP = '</script></pre>"><img src=x onerror="document.title=1"><script>document.title=1</script>]]>&amp;'
const folder = scratch()
let browser

beforeAll(async () => {
  const executablePath = findBrowser()
  if (!executablePath) throw new Error(NO_BROWSER_CURE)
  browser = await chromium.launch({ executablePath })
})

afterAll(async () => {
  await browser?.close()
  folder[Symbol.dispose]()
})

const compared = (runs) => compare(runs.map((one) => ({ name: 'r.json', run: one })))
const write = (runs) => pathToFileURL(folder.write('page.html', renderHtml(compared(runs)))).href

/** The test fails on any error in the page, or any request for another file. */
async function open(runs, options = {}) {
  const url = write(runs)
  const page = await browser.newPage({ offline: true, ...options })
  const surprises = []
  page.on(
    'request',
    (request) => ![url, 'about:blank'].includes(request.url().split('#')[0]) && surprises.push(request.url()),
  )
  page.on('pageerror', (error) => surprises.push(error.message))
  page.on('console', (message) => surprises.push(message.text()))
  onTestFinished(async () => {
    await page.close()
    expect(surprises).toEqual([])
  })
  await page.goto(url)
  return page
}

const shownIds = (page) => page.locator('.row:visible code').allTextContents()
const openPanels = (page) => page.locator('.panel:visible').evaluateAll((panels) => panels.map(({ id }) => id))
const styleOf = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node)[name], property)

/** True if the element's first corner is on screen, with nothing over it. */
const isInSight = (locator) =>
  locator.evaluate((node) => {
    const { left, top } = node.getBoundingClientRect()
    return node.contains(document.elementFromPoint(left + 8, top + 8))
  })

const ERROR = 'Error: cannot get property "agent" without inject\n    at apply (index.js:12)'
const calls = Array.from({ length: 105 }, (_, at) => [
  { ms: at, kind: 'call', text: `read file-${at}` },
  { ms: at, kind: 'result', text: at === 50 ? 'no such file' : 'read', failed: at === 50 },
]).flat()
const broken = (id) =>
  result(id, 'fail', {
    evidence: [{ name: 'final', ok: false, expected: '"a"', observed: JSON.stringify(ERROR), diff: '-a\n+b\n c' }],
    timeline: [{ ms: 0, kind: 'user', text: 'Read them all' }, ...calls],
    rerun: `dsh-kit verify ${id} --dsh 0.2.1`,
  })

/** A whole run, and a newer one of two areas in which `sdk/0` to `sdk/19` fail and `acp/0` passes at last. */
function upgrade(areas = ['acp', 'hooks', 'sdk']) {
  const ids = areas.flatMap((area) => Array.from({ length: 30 }, (_, at) => `${area}/${at}`))
  const newer = ids
    .filter((id) => !id.startsWith('hooks'))
    .map((id) => (/^sdk\/1?\d$/.test(id) ? broken(id) : result(id)))
  return [
    run(ids.map((id) => result(id, id === 'acp/0' ? 'unsupported' : 'pass'))),
    run(newer, { runtime: { version: '0.2.1' }, filters: ['acp', 'sdk'] }),
  ]
}

test('changed outcomes come first, by kind; what was not run stands apart; the headings stay in view', async () => {
  const page = await open(upgrade())
  expect(await page.locator('.headline').textContent()).toBe(
    '21 outcomes changed, 39 unchanged, 30 not run, so not compared.',
  )
  expect(await page.locator('.heading').allTextContents()).toEqual([
    'Now fails 20',
    'Now passes 1',
    'As expected 39',
    "Not run on every release 30 30 contracts not run on DSH 0.2.1 (outside the run's filters: acp sdk)",
  ])
  expect(await isInSight(page.getByRole('searchbox'))).toBe(true)
  await page.locator('.row').last().scrollIntoViewIfNeeded()
  expect(await isInSight(page.getByRole('columnheader', { name: '0.2.1' }))).toBe(true)
  expect(await isInSight(page.getByRole('searchbox'))).toBe(true)
})

test('each filter narrows the table, and they combine', async () => {
  const page = await open([mixedRun()])
  const choose = (name, value) => page.getByLabel(name, { exact: true }).selectOption(value)
  expect(await shownIds(page)).toHaveLength(6)
  await choose('via', 'add-on')
  expect(await shownIds(page)).toEqual(['sdk/run', 'sdk/close'])
  await choose('status', 'fail')
  expect([await shownIds(page), await page.locator('output').textContent()]).toEqual([['sdk/run'], '1 of 6'])
  await choose('group', 'same')
  await page.getByRole('button', { name: 'Clear them' }).click()

  await choose('area', 'headless')
  await page.getByLabel('hazards').check()
  expect(await shownIds(page)).toEqual(['headless/sigterm'])
  await page.getByLabel('hazards').uncheck()
  await page.getByRole('searchbox').fill('ANSWER claim')
  expect(await shownIds(page)).toEqual(['headless/answer'])
})

test("a red cell opens that release's failure, and reload, Back and Forward give the same view", async () => {
  const page = await open(upgrade())
  const expectView = async (panels, rows = 20) => {
    await expect.poll(() => openPanels(page)).toEqual(panels)
    expect([await page.getByLabel('problems').isChecked(), (await shownIds(page)).length]).toEqual([rows === 20, rows])
    if (panels.length > 0) await expect.poll(() => isInSight(page.locator('.panel:visible .check').first())).toBe(true)
  }
  await page.getByLabel('problems').check()
  await page.getByLabel('sdk/9 on DSH 0.2.1: fail').click()
  await expectView(['sdk/9@0.2.1'])
  await page.reload()
  await expectView(['sdk/9@0.2.1'])
  await page.getByRole('link', { name: 'sdk/1', exact: true }).click()
  await expectView(['sdk/1@0.2.1', 'sdk/1@0.1.0-rc.8'])
  await page.goBack()
  await expectView(['sdk/9@0.2.1'])
  await page.goto('about:blank')
  await page.goBack()
  await expectView(['sdk/9@0.2.1'])
  await page.goBack()
  await expectView([])
  await page.goForward()
  await page.getByRole('button', { name: 'Close' }).click()
  await expectView([])
})

test('a link leads to the same contract after the report is made again, or says that it is gone', async () => {
  const page = await open(upgrade())
  await page.getByLabel('sdk/7 on DSH 0.2.1: fail').click()
  const link = await page.getByRole('link', { name: 'Link' }).evaluate(({ href }) => href)
  const follow = async (runs) => {
    write(runs)
    await page.goto('about:blank')
    await page.goto(link)
    return openPanels(page)
  }
  const [older, newer] = upgrade(['a', 'sdk', 'z'])
  expect(await follow([newer, older])).toEqual(['sdk/7@0.2.1'])
  await expect.poll(() => isInSight(page.locator('.selected'))).toBe(true)
  expect(await follow([older])).toEqual(['sdk/7@0.1.0-rc.8'])
  expect(await follow([mixedRun()])).toEqual([])
  expect(await page.getByText('no entry for the link').isVisible()).toBe(true)
})

test("a search finds an error's text and opens its failures, or says that nothing matches", async () => {
  const page = await open(upgrade())
  await page.getByRole('searchbox').fill(ERROR.replace('\n', ''))
  expect([(await shownIds(page)).length, (await openPanels(page)).length]).toEqual([20, 20])
  await page.getByRole('searchbox').fill('no such words')
  expect([await shownIds(page), await page.getByText('Nothing matches').isVisible()]).toEqual([[], true])
})

test('a failure keeps its lines and colours, shows the failed call of 105, and is rerun by keyboard', async () => {
  const page = await open(upgrade(), { permissions: ['clipboard-read', 'clipboard-write'] })
  await page.getByLabel('sdk/0 on DSH 0.2.1: fail').press('Enter')
  const panel = page.locator('.panel:visible')
  expect(await panel.locator('dd pre').nth(1).innerText()).toBe(`"${ERROR}"`)
  const [removed, added, same] = await Promise.all(
    [0, 1, 2].map((at) => styleOf(panel.locator('.diff span').nth(at), 'color')),
  )
  expect(new Set([removed, added, same]).size).toBe(3)
  expect(await styleOf(panel.getByText('no such file'), 'color')).toBe(removed)

  const visible = () => panel.locator('.timeline pre:visible').allTextContents()
  expect(await visible()).toEqual(
    expect.arrayContaining(['Read them all', 'read file-50', 'no such file', 'read file-104']),
  )
  const folds = await panel.locator('summary').allTextContents()
  expect(folds).toEqual(Array(2).fill(expect.stringMatching(/^\d+ entries \(\d+ calls\) left out/)))
  expect(folds.reduce((sum, text) => sum + Number.parseInt(text), (await visible()).length)).toBe(211)

  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  await panel.getByText('Copied').waitFor()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('dsh-kit verify sdk/0 --dsh 0.2.1')
})

test('at 390 px each of five releases has its column, and evidence has the whole width', async () => {
  const [older, newer] = upgrade()
  const between = ['0.1.5-rc.1', '0.2.0-alpha.12', '0.2.0'].map((version) => ({ ...older, runtime: { version } }))
  const page = await open([older, ...between, newer], { viewport: { width: 390, height: 700 } })
  await page.getByLabel('sdk/5 on DSH 0.2.1: fail').click()
  const headings = await page.locator('thead th:visible').all()
  const cells = await page.locator('.selected .cell').all()
  expect(await Promise.all([...headings, ...cells].map(isInSight))).toEqual(Array(10).fill(true))
  expect((await page.locator('.panel:visible dd pre').first().boundingBox()).width).toBeGreaterThan(320)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
})

test("a plugin's cell opens its failed step, with the finding and the screenshot", async () => {
  const newer = checkRun('0.2.1', [['my plugin?', 'boot']])
  newer.results[1].evidence[0].findings = [{ code: 'row-failed', cause: 'It threw.', cure: 'Mend it.' }]
  newer.results[1].screenshot =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
  const page = await open([checkRun('0.1.5', [['my plugin?']]), newer])
  await page.getByLabel('on DSH 0.2.1: fail (boot)').click()
  await page.reload()
  expect(await page.locator('.panel:visible summary code').allTextContents()).toEqual(['boot', 'install'])
  expect(await page.locator('.finding:visible p').allTextContents()).toEqual(['It threw.', 'Cure: Mend it.'])
  expect(await page.locator('img').evaluate(({ naturalWidth }) => naturalWidth)).toBe(1)
  expect(await page.getByText('admits 0.2.1, and fails there').isVisible()).toBe(true)
})

test("markup stays text, in the page and in the browser's XML parser", async () => {
  const hostile = runOf(`${MARKUP}\0\ud800`)
  const page = await open([hostile], { viewport: { width: 380, height: 700 } })
  const shown = `${MARKUP}\\u0000\\ud800`
  expect(await page.title()).toBe(`dsh-kit: DSH ${shown}`)
  expect([await page.locator('img').count(), await page.locator('script').count()]).toEqual([0, 1])
  expect(await page.locator('.timeline pre').first().textContent()).toBe(shown)
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380)
  const outputs = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('system-out')].map(
        (node) => node.textContent,
      ),
    renderJunit(compared([hostile])),
  )
  expect(outputs).toEqual(Array(4).fill(expect.stringContaining(`${shown}\nvia: native\n${shown}`)))
})

test('without scripts every entry shows and a failure is open; the colours follow the system', async () => {
  const page = await open([mixedRun()], { javaScriptEnabled: false, colorScheme: 'dark' })
  expect(await shownIds(page)).toHaveLength(6)
  expect(await page.getByText('dsh-kit verify sdk/run').isVisible()).toBe(true)
  await page.getByLabel('headless/answer on DSH').click()
  expect(await openPanels(page)).toEqual(['sdk/run@0.1.0-rc.8', 'headless/answer@0.1.0-rc.8'])
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  expect(await background()).toBe('rgb(15, 18, 23)')
  await page.emulateMedia({ colorScheme: 'light' })
  expect(await background()).toBe('rgb(246, 247, 249)')
})
