// The turns that speak to the web app: settings, routes and the page.
import { messageOf } from '../../../files/errors.ts'
import { didYouMean } from '../../../files/nearest.ts'
import { parseOr } from '../../../mock-llm/wire/json.ts'
import { diagnosePage } from '../../diagnose/page.ts'
import { isAppPage } from '../../harness/web/server.ts'
import type { WebApp } from '../../harness/web/app.ts'
import { ProcessError } from '../../process/errors.ts'
import type { Check } from '../../report/results.ts'
import { show } from '../checks.ts'
import { checksOf } from '../expect/judge.ts'
import { dataVerdict, textVerdict, verdict } from '../expect/verdict.ts'
import { checkOf } from '../unasked.ts'
import type { Acted, Place, Stating } from './actions.ts'
import { takePageSteps } from './page-steps.ts'
import type { Turn } from './turns.ts'
import type { PageStep, Route } from './web-schema.ts'

export async function setSettings(
  web: WebApp,
  groups: Record<string, Record<string, unknown>>,
  stating: Stating[],
): Promise<Check[]> {
  let refusal: string | undefined
  for (const [name, values] of Object.entries(groups)) {
    refusal ??= await web.setSettings(name, values).then(
      () => undefined,
      (error: unknown) => (error instanceof ProcessError ? Promise.reject(error) : messageOf(error)),
    )
  }
  const naming = stating.filter(({ expect }) => expect.error !== undefined)
  if (naming.length === 0)
    return checksOf([verdict(['settings'], refusal === undefined, 'DSH takes the settings', refusal ?? 'it did')])
  return naming.flatMap(({ expect, place }) =>
    checksOf([textVerdict(['error'], expect.error ?? '', refusal, 'DSH took the settings')], '', place),
  )
}

export async function checkSettings(web: WebApp, { expect, place }: Stating): Promise<Check[]> {
  const groups = await web.settings()
  const verdicts = Object.entries(expect.settings ?? {}).map(([name, values]) => {
    const at = ['settings', name]
    const absence = `there are no such settings.${didYouMean(name, Object.keys(groups))}`
    return groups[name] ? dataVerdict(at, values, groups[name].value) : verdict(at, false, show(values), absence)
  })
  return checksOf(verdicts, '', place)
}

/** Unless a status is expected, one of 400 or more fails, and so does the page that DSH serves for any unknown path. */
export async function callRoute(web: WebApp, route: Route, stating: Stating[], at: Place): Promise<Check[]> {
  const { path, json, headers } = route
  const body = json === undefined ? route.body : JSON.stringify(json)
  const method = route.method?.toUpperCase() ?? (body === undefined ? 'GET' : 'POST')
  const type = json === undefined ? undefined : { 'content-type': 'application/json' }
  const response = await web.fetch(path, { method, body, headers: { ...type, ...headers } })
  const text = await response.text()
  at.final = text

  const isFallback = path !== '/' && response.ok && isAppPage(text)
  const observed = isFallback ? 'no such route: DSH answered with its own page' : `${response.status} ${show(text)}`
  const namesStatus = stating.some(({ expect }) => expect.response?.status !== undefined)
  const answered = verdict(['route'], response.status < 400 && !isFallback, `${method} ${path} is answered`, observed)
  return [
    ...checksOf(namesStatus && !isFallback ? [] : [answered]),
    ...stating.flatMap(({ expect: { response: wanted = {} }, place }) => {
      const verdicts = [
        wanted.status !== undefined &&
          verdict(['response', 'status'], wanted.status === response.status, String(wanted.status), observed),
        wanted.body !== undefined && textVerdict(['response', 'body'], wanted.body, text),
        wanted.json !== undefined && dataVerdict(['response', 'json'], wanted.json, parseOr(text, text)),
        ...Object.entries(wanted.headers ?? {}).map(([name, rule]) =>
          textVerdict(['response', 'headers', name], rule, response.headers.get(name) ?? undefined, 'no such header'),
        ),
      ]
      return checksOf(
        verdicts.filter((one) => one !== false),
        '',
        place,
      )
    }),
  ]
}

/** The Run holds what the page's own session did meanwhile. */
export async function usePage(steps: PageStep[], turn: Turn, at: Place): Promise<Acted> {
  const warm = await at.host.warm()
  const checks: Check[] = []
  const run = await warm.overhear(async () => {
    const tab = await at.host.page()
    const hasBooted = !(await tab.state()).failure
    const packages = at.host.dsh.instance.plans.flatMap(
      ({ boot }) => boot?.subjects.flatMap(({ name }) => name ?? []) ?? [],
    )
    if (hasBooted) checks.push(...(await takePageSteps(tab, steps, [...new Set(packages)], turn.place)))
    const { faults, warnings } = diagnosePage(await tab.state())
    checks.unshift(checkOf('the page has no fault', faults))
    at.warnings.push(...warnings)
    if (checks.some(({ ok }) => !ok)) at.screenshot = (await tab.page.screenshot()).toString('base64')
  })
  if (run.end) at.final = run.final
  return { run, checks }
}
