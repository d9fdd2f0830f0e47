import type { Locator, Page } from 'playwright-core'
import { InputError, messageOf } from '../../../files/errors.ts'
import type { DshPage } from '../../harness/page/page.ts'
import { defaults } from '../../process/defaults.ts'
import type { Check } from '../../report/results.ts'
import { show } from '../checks.ts'
import type { Placer } from './layers.ts'
import type { PageStep } from './web-schema.ts'

/** What is not there after this share of the deadline will not come, and the report should not wait for it. */
const SHARE_OF_DEADLINE = 1 / 4

/** One check for each step, up to the first that fails. `packages` are the names of the plugins under test. */
export async function takePageSteps(
  tab: DshPage,
  steps: PageStep[],
  packages: string[],
  place: Placer,
): Promise<Check[]> {
  const checks: Check[] = []
  for (const [index, step] of steps.entries()) {
    const [[verb, what] = []] = Object.entries(step)
    const check = { name: `page[${index}]`, expected: `${verb} ${show(what)}` }
    try {
      await take(tab, step, () => onlyOf(packages, place('page', index)))
      checks.push({ ...check, ok: true, observed: 'done' })
    } catch (error) {
      if (error instanceof InputError) throw error
      const shown = await tab.page
        .locator('body')
        .innerText()
        .catch(() => '')
      const observed = `${messageOf(error).split('\n')[0]}\nThe page shows: ${show(shown.replaceAll(/\s+/g, ' '))}`
      return [...checks, { ...check, ok: false, observed, place: place('page', index) }]
    }
  }
  return checks
}

async function take(tab: DshPage, { open, send, click, fill, see }: PageStep, ownPackage: () => string): Promise<void> {
  const { page } = tab
  const options = { timeout: defaults().timeoutMs * SHARE_OF_DEADLINE }
  if (open === 'chat') await page.reload().then(() => page.locator('[data-composer-card]').waitFor())
  else if (open) await tab.openSettings(open === 'settings' ? ownPackage() : open.settings)
  if (send) await tab.send(send)
  if (click) await find(page, click, { exact: true }).click(options)
  if (fill) await find(page, { role: 'textbox', ...fill }, { exact: true }).fill(fill.text, options)
  if (see) await find(page, see, { exact: false }).waitFor(options)
}

/** Playwright's loose match ignores case, which would be looser than the scenario was written. */
function find(page: Page, target: string | { role: string; name?: string }, { exact }: { exact: boolean }): Locator {
  const matching = (text: string): string | RegExp =>
    exact
      ? text
      : new RegExp(
          text
            .trim()
            .replace(/[$()*+.?[\\\]^{|}/]/g, '\\$&')
            .replace(/\s+/g, '\\s+'),
        )
  const found =
    typeof target === 'string'
      ? page.getByText(matching(target), { exact })
      : page.getByRole(
          target.role as Parameters<Page['getByRole']>[0],
          target.name ? { name: matching(target.name), exact } : {},
        )
  return found.filter({ visible: true }).first()
}

function onlyOf(packages: string[], place: string): string {
  const [only, ...others] = packages
  if (only && others.length === 0) return only
  throw new InputError(
    `${place}: say whose settings, as open: { settings: PACKAGE }. The packages here are: ${packages.join(', ') || 'none'}.`,
  )
}
