import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { BrowserContext } from 'playwright-core'
import { EnvironmentError, messageOf } from '../../../files/errors.ts'
import { tail } from '../../process/errors.ts'
import { findBrowser, NO_BROWSER_CURE } from '../../process/find-browser.ts'
import { tempFolder } from '../../process/temp.ts'

export interface Browser {
  context: BrowserContext
  close(): Promise<void>
}

/** The first rule holds for addresses as well as names. */
const OFFLINE = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
]

/** Chromium puts a socket below its temporary folder, and a socket's whole path may have only 107 bytes. */
const LONGEST_TMPDIR = 30

/** A headless browser with a throw-away profile. It goes with the kit's process, however that ends. */
export async function startBrowser(timeoutMs: number): Promise<Browser> {
  const executablePath = findBrowser()
  if (!executablePath) throw new EnvironmentError(`No browser was found. ${NO_BROWSER_CURE}`)
  const { chromium } = await import('playwright-core')
  const isDeep = process.platform === 'linux' && tmpdir().length > LONGEST_TMPDIR
  const temp = isDeep ? tempFolder('dsh-kit-browser', '/tmp') : tempFolder('web')
  const context = await chromium
    .launchPersistentContext(join(temp.path, 'profile'), {
      executablePath,
      args: [...OFFLINE, '--disable-gpu'],
      env: { PATH: process.env.PATH, HOME: temp.path, TMPDIR: temp.path, ...temp.ownerEnv() },
      artifactsDir: join(temp.path, 'artifacts'),
      // The names of roles are translated text.
      locale: 'en-US',
      viewport: { width: 1200, height: 760 },
      reducedMotion: 'reduce',
      serviceWorkers: 'block',
      timeout: timeoutMs,
      // The kit's own sweep ends it; Playwright's handlers would change how the kit exits.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
    .catch((error: unknown) => {
      temp.remove()
      throw new EnvironmentError(
        `The browser ${executablePath} did not start. ${NO_BROWSER_CURE}\n${tail(messageOf(error))}`,
      )
    })
  context.setDefaultTimeout(timeoutMs)
  const closed = new Promise<void>((resolve) => context.once('close', () => resolve()))
  return {
    context,
    async close() {
      // Nothing in the profile is worth an orderly shutdown, and a page that hangs would hold one up.
      const orderly = context.close().catch(() => {})
      if (process.platform !== 'linux') await orderly
      temp.remove()
      await Promise.race([closed, orderly])
      temp.remove()
    },
  }
}
