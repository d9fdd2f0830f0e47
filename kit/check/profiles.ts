// Which profiles a plugin is checked on, where the user names none.
import { cpSync } from 'node:fs'
import { type Finding, quoted } from '../diagnose/finding.ts'
import { bundleLayer, insertedRows } from '../harness/boot/layers.ts'
import { BUNDLES, rowsOf } from '../harness/home/stock-rows.ts'
import { type Ending, sighted } from '../harness/run.ts'
import { surveyStock } from '../harness/survey/stock.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import type { Setup } from './setup.ts'

export const FIRST_PROFILE = 'headless'

const [BASE, HEADLESS, WEB] = BUNDLES as [string, string, string]

/** Those of these services that the stock profile `web` has and `headless` lacks. */
async function onlyOnWeb(runtime: Runtime, services: string[]): Promise<string[]> {
  if (services.length === 0) return []
  const [headless, web] = await Promise.all([surveyStock(runtime, FIRST_PROFILE), surveyStock(runtime, 'web')])
  return [...new Set(services)].filter(
    (name) => Object.hasOwn(web?.services ?? {}, name) && !Object.hasOwn(headless?.services ?? {}, name),
  )
}

/** A warning for each row that waits on `headless` for something of the web app. */
export async function waitsForWeb({ rows }: Ending, runtime: Runtime): Promise<Finding[]> {
  const found: Finding[] = []
  for (const { id, waitsFor = [] } of rows) {
    const services = await onlyOnWeb(runtime, waitsFor)
    const cause = `The row "${id}" injects ${quoted(services)}, which the profile "${FIRST_PROFILE}" lacks, so it does not start there. It was checked on "web".`
    const cure = 'Tell its users to install it for "web" alone, or wait for the service with ctx.inject([…], callback).'
    if (services.length > 0) found.push({ code: 'needs-web', cause, cure, row: id })
  }
  return found
}

/** Whether the plugin has a part that only the web app uses, or that could collide with one of its parts. */
export async function touchesWeb({ dsh, installed }: Setup, ending: Ending): Promise<boolean> {
  const { runtime } = dsh.instance
  const entries = sighted(ending, 'entry')
  if (installed?.manifest.dsh?.client || entries.some(({ what }) => !/^(?:skill|service)/.test(what))) return true
  if (ending.sightings.some((one) => one.kind === 'wish' && one.service === 'settings')) return true
  const stockIds = new Set([BASE, WEB].flatMap((bundle) => rowsOf(runtime, bundle).map(({ id }) => id)))
  const patched = (installed ? bundleLayer(installed) : []).flatMap(({ file }) => [
    ...(Array.isArray(file.data) ? file.data : []),
    ...insertedRows(file).map(({ row }) => row),
  ])
  if (patched.some((entry) => stockIds.has(entry?.id))) return true
  const services = [...sighted(ending, 'wish').map(({ service }) => service), ...entries.map(({ name }) => name)]
  return (await onlyOnWeb(runtime, services)).length > 0
}

/** Gives the profile `web` what was installed in the first one. A second "dsh plugin add" would only repeat the first. */
export function copyToWeb({ dsh: { home } }: Setup): void {
  const manifest = home.read(`profiles/${FIRST_PROFILE}/package.json`)
  if (!manifest || home.has('profiles/web')) return
  const [from, to] = [FIRST_PROFILE, 'web'].map((name) => home.at(`profiles/${name}`)) as [string, string]
  cpSync(from, to, { recursive: true, verbatimSymlinks: true })
  home.write('profiles/web/package.json', manifest.replace(JSON.stringify(HEADLESS), JSON.stringify(WEB)))
}
