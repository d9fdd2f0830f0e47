import { EnvironmentError, messageOf } from '../../files/errors.ts'
import { indent } from '../../files/text.ts'
import { diagnosePage, type Finding } from '../diagnose/index.ts'
import { type Browser, startBrowser } from '../harness/page/browser.ts'
import { blankPage, type DshPage } from '../harness/page/page.ts'
import type { Half, PageState } from '../harness/page/state.ts'
import { remembered } from '../harness/survey/remember.ts'
import { defaultTimeoutMs } from '../process/deadline.ts'
import { findBrowser, NO_BROWSER_CURE } from '../process/find-browser.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { redact } from '../secrets/redact.ts'
import { ANSWER, TASK, withDsh } from './model.ts'
import type { Setup } from './setup.ts'
import type { Outcome } from './steps.ts'
import type { Trying } from './trials.ts'
import type { Manifest } from '../runtimes/packages.ts'

/** Once the page has booted, what is not there after this share of the deadline will not come. */
const SHARE_OF_DEADLINE = 1 / 3

/** Why the page cannot be opened, with the cure. */
export function whyNoPage({ usesBrowser }: Setup, profile: string): string | undefined {
  if (profile !== 'web') return `The profile "${profile}" has no page. Leave out --profile, or use --profile web.`
  if (!usesBrowser) return 'Leave out --no-browser to open it.'
  return findBrowser() ? undefined : `No browser was found. ${NO_BROWSER_CURE}`
}

/** Starts the browser, so that it is up by the time that DSH is. */
export function warmBrowser({ dsh }: Setup): Promise<Browser> {
  const starting = startBrowser(defaultTimeoutMs())
  dsh.instance.onClose(() =>
    starting.then(
      (browser) => browser.close(),
      () => {},
    ),
  )
  starting.catch(() => {})
  return starting
}

export async function tryPage(
  setup: Setup,
  { live, steps, found }: Trying,
  starting?: Promise<Browser>,
): Promise<Outcome> {
  const notTried = (reason: string): Outcome => {
    steps.untried.push(`the page. ${reason}`)
    return { reason: `The page was not tried. ${reason}` }
  }
  const reason = whyNoPage(setup, live.profile)
  if (reason) return notTried(reason)
  const tab = await blankPage((await live.warm.web()).server, starting).catch((error: unknown) =>
    error instanceof EnvironmentError ? error.message : Promise.reject(error),
  )
  if (typeof tab === 'string') return notTried(tab)

  const { state, stuck, screenshot, texts } = await walkThrough(tab, setup.installed?.manifest).finally(() =>
    tab.close(),
  )
  const { faults, warnings } = state ? diagnosePage(state) : { faults: [], warnings: [] }
  if (stuck && !state?.failure)
    faults.push({
      code: 'page-down',
      cause: `With the plugin, the page does not ${stuck.doing}, though it does without: ${stuck.error}`,
      cure: 'See the screenshot, with --html. Look for what hides, covers or replaces that part of the page.',
    })
  const stockTrouble = faults.length > 0 && (await troubleOfStockPage(live.dsh.instance.runtime))
  if (stockTrouble)
    return { ...notTried(`The page of this DSH fails even with none of your files: ${stockTrouble}`), screenshot }

  const halves = state?.failure ? [] : (state?.halves.filter((half) => !setup.isCompanions(half.package)) ?? [])
  const unseen = halves.flatMap(({ slots }) => slots.filter(({ declared, drawn }) => declared && !drawn))
  if (unseen.length > 0)
    steps.untried.push(`its components in ${unseen.map(({ name }) => name).join(', ')}: the page did not draw them`)
  if (halves.length > 0) steps.untried.push('clicks and typing in its components: a scenario does them with "page"')
  if (halves.length > 0 && faults.length === 0) found.page = texts
  return { faults: [...faults, ...unlisted(setup, state)], warnings, screenshot, notes: halves.map(describeHalf) }
}

interface Walk {
  state?: PageState
  /** Where the page did not do what the stock page does. */
  stuck?: { doing: string; error: string }
  screenshot?: string
  texts: { chat?: string; settings?: string }
}

async function walkThrough(tab: DshPage, manifest: Manifest | undefined): Promise<Walk> {
  const name = manifest?.name
  const walk: Walk = { texts: {} }
  const ownSlots = async (): Promise<Half['slots']> =>
    (await tab.state()).halves.find((half) => half.package === name)?.slots ?? []
  const shoot = async (): Promise<string | undefined> =>
    (await tab.page.screenshot().catch(() => undefined))?.toString('base64')
  let doing = 'boot'
  try {
    await tab.enter()
    if (!(await tab.state()).failure) {
      tab.page.setDefaultTimeout(defaultTimeoutMs() * SHARE_OF_DEADLINE)
      doing = 'take a turn'
      // A plugin may greet its user with a dialog.
      await tab.dismissDialogs()
      await tab.send(TASK)
      await tab.page.getByText(ANSWER, { exact: true }).first().waitFor({ state: 'attached' })
      walk.screenshot = await shoot()
      const inChat = await ownSlots()
      walk.texts.chat = inChat.find(({ text }) => text)?.text

      doing = 'show the settings'
      if (inChat.some((slot) => slot.name.startsWith('settings.'))) await tab.leafThroughSettings()
      const earlier = await ownSlots()
      // Only a bundle has a place of its own among the plugins.
      if (manifest?.dsh?.bundle) await tab.openSettings(manifest.name)
      walk.texts.settings = (await ownSlots()).find(
        ({ text }, at) => text && (!earlier[at]?.drawn || FORM.test(earlier[at].name)),
      )?.text
      doing = 'reload the browser half'
      if (name) await tab.reload(name)
    }
  } catch (error) {
    walk.stuck = { doing, error: redact(messageOf(error)).split('\n', 1).join('') }
  }
  walk.state = await tab.state().catch(() => undefined)
  if (walk.stuck || !walk.screenshot) walk.screenshot = await shoot()
  return walk
}

const FORM = /\bplugins?\./

/** DSH serves a half only for a row that names the package itself. */
function unlisted({ installed }: Setup, state: PageState | undefined): Finding[] {
  const { name, dsh } = installed?.manifest ?? {}
  if (!dsh?.client || !state || state.halves.some((half) => half.package === name)) return []
  const cause = `${name} declares a browser half, and the page never loads it.`
  return [
    {
      code: 'half-not-loaded',
      cause,
      cure: `Give dsh.client the platform "web", and let a row name "${name}" itself, with no path after it.`,
    },
  ]
}

function describeHalf({ package: name, slots }: Half): string {
  const lines = slots.map(
    (slot) => `${slot.name}: ${slot.drawn ? 'drawn' : slot.declared ? 'not drawn' : 'not offered by this DSH'}`,
  )
  return lines.length > 0
    ? `The browser half of ${name} uses these slots:\n${indent(lines.join('\n'))}`
    : `The browser half of ${name} uses no slot.`
}

/** Only a success is remembered: a failure may be this machine's, and of this moment. */
async function troubleOfStockPage(runtime: Runtime): Promise<string | undefined> {
  let trouble: string | undefined
  const works = await remembered(runtime, 'page', async () => {
    const { state, stuck } = await withDsh(runtime, async (dsh) =>
      walkThrough(await blankPage((await dsh.web()).server), undefined),
    )
    trouble = state?.failure ?? stuck?.error
    return trouble === undefined || undefined
  })
  return works ? undefined : (trouble ?? 'it did not boot')
}
