import { join } from 'node:path'
import type { Locator, Page } from 'playwright-core'
import { within } from '../../process/deadline.ts'
import { readPackage } from '../../runtimes/packages.ts'
import { call, fetchFrom, type Server } from '../web/server.ts'
import { type Browser, startBrowser } from './browser.ts'
import { clientFileOf, Places } from './places.ts'
import { type Incident, type PageGlobals, probe } from './probe.ts'
import { halfOf, type PageState, problemsOf } from './state.ts'

/** Opens the page, and goes past the first-run dialog. A page that fails to boot is given too: see `state`. */
export async function openPage(server: Server): Promise<DshPage> {
  const page = await blankPage(server)
  await page.enter()
  return page
}

/** For a caller who wants the page's state even if entering it fails. */
export async function blankPage(server: Server, starting?: Promise<Browser>): Promise<DshPage> {
  const browser = await (starting ?? startBrowser(server.plan.timeoutMs))
  server.instance.onClose(() => browser.close())
  // The page starts a session in the newest workspace, so no folder has to be picked.
  const request = { path: server.instance.workspace.path }
  await call(server, ['workspace/create', { request }], ['workspace.create', request])
  return new DshPage(server, browser, browser.context.pages()[0] ?? (await browser.context.newPage()))
}

/** DSH's web page in a real browser. */
export class DshPage {
  /** Playwright's own page. */
  readonly page: Page
  readonly #server: Server
  readonly #browser: Browser
  readonly #incidents: Incident[] = []
  readonly #blocked = new Set<string>()

  /** @internal */
  constructor(server: Server, browser: Browser, page: Page) {
    this.page = page
    this.#server = server
    this.#browser = browser
  }

  /** @internal */
  async enter(): Promise<void> {
    const { page } = this
    const noteOutside = (url: string): void => {
      if (/^(?:http|ws)s?:\/\/(?!127\.0\.0\.1[:/])/.test(url)) this.#blocked.add(url)
    }
    page.on('request', (request) => noteOutside(request.url()))
    page.on('websocket', (socket) => noteOutside(socket.url()))
    await page.exposeFunction('dshKitIncident', (incident: Incident) => void this.#incidents.push(incident))
    await page.addInitScript(probe)
    await page.goto(this.#server.entrance, { waitUntil: 'commit' })
    await page.locator('[data-slot=root]').or(this.#failure).first().waitFor({ state: 'attached' })
    if (await this.#failure.count()) return
    const notice = page.getByRole('dialog').getByRole('button', { name: 'Continue', exact: true })
    // Nothing awaits a handler, so its failure would end the kit. The step that the notice holds up fails by itself.
    await page.addLocatorHandler(notice, () => notice.dispatchEvent('click').catch(() => {}))
    await page.getByRole('button', { name: /^Access mode/ }).waitFor()
  }

  /** Sends a message or a slash command, and waits until the page shows the end of its turn, or its result. */
  async send(text: string): Promise<void> {
    const ends = this.page.locator('[data-chat-flow-kind=turn-tail], [data-chat-flow-kind=command]')
    const earlier = await ends.count()
    await this.submit(text)
    await ends.nth(earlier).waitFor({ state: 'attached' })
    await this.#painted()
  }

  /** As `send`, but waits for nothing: for a turn that will ask something. */
  async submit(text: string): Promise<void> {
    await this.page.locator('[data-composer-card]').getByRole('textbox').first().fill(text)
    await this.#button('Send message').click()
  }

  /** Goes to where this DSH shows the settings form of a package. */
  async openSettings(packageName: string): Promise<void> {
    const manager = this.#button('Plugins')
    if (await manager.count()) {
      await manager.first().click()
      await this.#button(`View ${packageName}`).click()
    } else {
      await this.#button('Settings').click()
      await manager.click()
    }
    await this.#painted()
  }

  /** @internal */
  async dismissDialogs(): Promise<void> {
    const others = this.page.getByRole('dialog').filter({ hasNot: this.#button('Continue') })
    if (await others.count()) await this.page.keyboard.press('Escape')
  }

  /** @internal Shows each part of the settings dialog in turn, and closes it. */
  async leafThroughSettings(): Promise<void> {
    await this.#button('Settings').click()
    const parts = this.page.getByRole('dialog').locator('nav button')
    await parts.first().waitFor()
    for (const part of await parts.all()) await part.dispatchEvent('click').then(() => this.#painted())
    await this.page.keyboard.press('Escape')
  }

  /** Unloads a package's browser half and applies it again, as DSH does when its script is rebuilt. */
  async reload(packageName: string): Promise<void> {
    const work = this.page.evaluate(
      (name) => (globalThis as unknown as PageGlobals).dshKitProbe.reload(name),
      packageName,
    )
    await this.#bounded(`${packageName} to reload`, work)
    await this.#painted()
  }

  async state(): Promise<PageState> {
    const looking = this.page.evaluate(() => (globalThis as unknown as PageGlobals).dshKitProbe.look())
    const sight = await this.#bounded('the page to answer', looking)
    const { runtime } = this.#server.instance
    const plugins = sight.listed
      .map(({ id }) => id)
      .filter((name) => !runtime.shipped.has(name) && !runtime.package(name))
    const files = new Map(plugins.flatMap((name) => this.#fileOf(name).map((file) => [name, file] as const)))
    const places = new Places(files, async (url) => (await fetchFrom(this.#server, url)).text())
    const [failure] = await this.#failure.allInnerTexts()
    return {
      ...(failure && { failure }),
      halves: await Promise.all(plugins.map((name) => halfOf(name, files.get(name), sight, places))),
      problems: await problemsOf(this.#incidents, plugins, places),
      blocked: [...this.#blocked],
    }
  }

  /** Closes the browser. Closing the DSH handle does that too. */
  close(): Promise<void> {
    return this.#browser.close()
  }

  get #failure(): Locator {
    return this.page.locator('[data-dsh-boot]', { hasText: 'Failed to load plugins' })
  }

  #button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }

  #fileOf(name: string): string[] {
    const { instance, plan } = this.#server
    const found = readPackage(join(instance.home.at(`profiles/${plan.boot?.profile}/node_modules`), name))
    const file = found && clientFileOf(found.manifest)
    return file ? [join(found.folder, file)] : []
  }

  /** Also has the probe note which components are on the page by then. */
  #painted(): Promise<unknown> {
    const frames =
      'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => void dshKitProbe.look())'
    return this.#bounded('the page to be drawn', this.page.evaluate(frames))
  }

  /** Playwright gives `evaluate` no deadline. */
  #bounded<Value>(what: string, work: Promise<Value>): Promise<Value> {
    return within(this.#server.plan.timeoutMs, what, work)
  }
}
