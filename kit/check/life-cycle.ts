import { isDeepStrictEqual } from 'node:util'
import { relative } from 'node:path'
import { refusedEntry } from '../diagnose/conduct.ts'
import { distinct, type Finding, quoted } from '../diagnose/finding.ts'
import { diagnoseEnding } from '../diagnose/index.ts'
import { shownPlace } from '../diagnose/places.ts'
import { type Ending, sighted } from '../harness/run.ts'
import { badExit, firstOf, unfinished } from './failures.ts'
import type { FirstRun } from './first-run.ts'
import { offerOf } from './offer.ts'
import type { Outcome } from './steps.ts'
import type { Trying } from './trials.ts'
import { WORKSPACE_CURE } from '../diagnose/tools.ts'

const HOME_CURE =
  "Use resolveDshHome() from @deepseek-ai/dsh-home-paths, or process.env.DSH_HOME ?? join(homedir(), '.dsh')."

/** `later` is a process that had the variable. */
export function judgeHome({ homeless }: FirstRun, later: Ending): Outcome {
  const readAt = sighted(homeless.ending, 'no-home').at(-1)?.place
  const failures = homeless.faults.map(({ cause, place, row }): Finding => {
    const why = `With no DSH_HOME, as on most machines, it fails; with it, it does not. ${cause}`
    return { code: 'needs-dsh-home', cause: why, cure: HOME_CURE, place: place ?? (readAt && shownPlace(readAt)), row }
  })
  const meantForHome = new Set(
    sighted(later, 'file').flatMap(({ zone, place }) => (zone === 'home' ? lineOf(place) : [])),
  )
  const stray = sighted(homeless.ending, 'file').filter(
    ({ zone, path, place, writes }) =>
      readAt &&
      (zone === 'cwd' || zone === 'outside') &&
      (/[\\/]undefined(?:[\\/]|$)/.test(path) || (writes && meantForHome.has(lineOf(place)))),
  )
  const strays = stray.slice(-1).map(({ zone, path, place, writes }): Finding => {
    const where =
      zone === 'cwd'
        ? `${relative(homeless.ending.boot?.home ?? '', path).replace(/^\.\.[\\/]workspace/, '.')}, in the folder that DSH was started in`
        : path
    const cause = `With no DSH_HOME, as on most machines, it ${writes ? 'writes to' : 'reads'} ${where}.`
    return { code: 'needs-dsh-home', cause, cure: HOME_CURE, place: shownPlace(place) }
  })
  return { faults: firstOf(failures, strays) }
}

/** The two processes may load the plugin from different profiles. */
function lineOf(place: string): string {
  return place.replace(/^.*[\\/]node_modules[\\/]/, '')
}

/** The live process was started in a folder that is no session's workspace. */
export function judgeFolder({ live }: Trying): Outcome {
  const { workspace, instance } = live.dsh
  const uses = sighted(live.ending, 'file').toReversed()
  // One that also looks in the workspace only falls back on the other folder.
  const knowsWorkspace = new Set(uses.flatMap(({ path, during }) => (path.startsWith(workspace.path) ? during : [])))
  // A search of the PATH, or for a module, may pass through that folder.
  const mistaken = uses.filter(
    ({ zone, during, path }) => zone === 'cwd' && !knowsWorkspace.has(during) && !path.includes('node_modules'),
  )
  const findings = [...Map.groupBy(mistaken, ({ during }) => during)].flatMap(([during, [use]]) => {
    if (!use) return []
    const path = relative(instance.launchFolder, use.path) || '.'
    const who =
      { boot: 'As it starts, the plugin', session: 'In a session, the plugin', trials: 'In a session, the plugin' }[
        during
      ] ?? `The ${during}`
    const finding: Finding = {
      code: 'launch-folder',
      cause: `${who} ${use.writes ? 'writes' : 'looks for'} "${path}" in the folder that DSH was started in, process.cwd(). In the web app, that is not the session's workspace.`,
      cure: WORKSPACE_CURE,
      place: shownPlace(use.place),
    }
    // A boot and a route belong to no session.
    return { finding, isCertain: !/^(?:boot|route|provider)/.test(during) }
  })
  const of = (isCertain: boolean): Finding[] =>
    distinct(findings.flatMap((one) => (one.isCertain === isCertain ? one.finding : [])))
  return { faults: of(true), warnings: of(false) }
}

const RELOAD_CURE =
  'Undo all that apply does when it unloads: ctx.effect(() => ctx.webServer.register(route)), and so for all else that gives a disposer.'

/** Reloads the plugin's rows, looks at what has come back, and ends the process. */
export async function tryReload({ live, steps, added }: Trying): Promise<Outcome> {
  const look = async (): Promise<{ names: string[]; lines: string[]; faults: Finding[] }> => {
    live.newSession()
    const run = await live.turn()
    const { commands, skills, models, settings } = await live.trying(() => live.inspect('inventory'))
    const offer = offerOf(run, live.dsh)
    const names = [
      ...offer.tools.map(({ name }) => name),
      ...Object.keys(commands).map((name) => `/${name}`),
      ...skills,
    ]
    return {
      names: [...names, ...Object.keys(models), ...Object.keys(settings)],
      lines: offer.system,
      faults: unfinished(run),
    }
  }
  const before = await look()
  const refusedBefore = sighted(live.ending, 'entry').filter(({ refusal }) => refusal)
  await live.inspect('enter', 'boot')
  const failures = Object.entries(await live.inspect('reload', added.rows))
  live.surfaced.push(...failures.map(([, { message }]) => message))
  const failed = (cause: string, place?: string, row?: string): Finding => {
    return { code: 'reload-failed', cause, cure: RELOAD_CURE, place: place && shownPlace(place), row }
  }
  const thrown = failures.map(([id, { message, place }]) =>
    failed(`The row "${id}" fails when it is reloaded, as after a change of its config: ${message}`, place, id),
  )
  const refused = sighted(live.ending, 'entry')
    .filter((entry) => entry.refusal && !refusedBefore.some((earlier) => isDeepStrictEqual(earlier, entry)))
    .map(
      (entry) => (
        live.surfaced.push(entry.refusal ?? ''),
        failed(`After a reload, its old ${entry.what} stays in place. ${refusedEntry(entry).cause}`, entry.place)
      ),
    )
  const after = thrown.length + refused.length > 0 ? before : await look()
  const lost = before.names.filter((name) => !after.names.includes(name))
  const lostAt = [...sighted(live.ending, 'tool'), ...sighted(live.ending, 'entry')].find(
    ({ name }) => lost.includes(name) || lost.includes(`/${name}`),
  )?.place
  const count = (lines: string[], line: string): number => lines.filter((one) => one === line).length
  const doubled = before.lines.find((line) => count(after.lines, line) > count(before.lines, line))
  const differences = [
    ...(lost.length > 0
      ? [failed(`After a reload, ${quoted(lost)} ${lost.length > 1 ? 'are' : 'is'} gone.`, lostAt)]
      : []),
    ...(doubled ? [failed(`After a reload, the system prompt holds this twice: ${doubled}`)] : []),
  ]

  // What a stopped trial left running is not the plugin's doing.
  const wasCut = sighted(live.ending, 'trial').some(({ stopped }) => stopped)
  if (wasCut) await live.warm.process.kill()
  const ending = wasCut ? undefined : await live.warm.close()
  // What the first process left open, this one leaves open twice.
  const isKnown = steps.results.some(({ id, status }) => id === 'check/exit' && status === 'fail')
  const atExit = ending && !isKnown ? firstOf(diagnoseEnding(ending), badExit(ending)) : []
  if (added.rows.length === 0) return { reason: 'It has no row of its own to reload.', faults: steps.unsaid(atExit) }
  return { faults: [...firstOf(thrown, refused, after.faults, differences), ...steps.unsaid(atExit)] }
}
