// The plugin's second process. It stays up, and each step tries one thing in it.
import { CODE_TOOL } from '../harness/session/nested-calls.ts'
import * as diagnose from '../diagnose/index.ts'
import type { Ending, Run } from '../harness/run.ts'
import { sighted } from '../harness/run.ts'
import { ProcessError } from '../process/errors.ts'
import { additionsOf, brokenBy, changedBy } from './compare.ts'
import { firstOf, unfinished, unseenIn, whyBroken } from './failures.ts'
import type { FirstRun } from './first-run.ts'
import type { Found } from './found.ts'
import { judgeFolder, judgeHome, tryReload } from './life-cycle.ts'
import { Live } from './live.ts'
import { describeOffer } from './offer.ts'
import { tryPage, warmBrowser, whyNoPage } from './page.ts'
import { type Picture, takePicture } from './picture.ts'
import type { Setup } from './setup.ts'
import type { Outcome, Step } from './steps.ts'
import { tryCommands, type Trying, tryModels, tryRoutes, trySettings, trySkills, tryTools } from './trials.ts'

/** Enough for a clock that shows minutes to move on. */
const BETWEEN_TURNS_MS = 61_000

/** Gives what was seen of the process, if it got through all its steps. */
export async function secondRun(
  setup: Setup,
  first: FirstRun,
  profile: string,
  stock: Picture,
  found: Found,
): Promise<Ending | undefined> {
  const { dsh, steps, installed } = setup
  const hasHalf = Boolean(installed?.manifest.dsh?.client)
  const browser = hasHalf && !whyNoPage(setup, profile) ? warmBrowser(setup) : undefined
  const start = profile === first.profile ? 'restart' : 'web'
  const live = await Live.start(dsh, setup.launch, profile).catch((error: unknown) => whyBroken(dsh, error))
  if (Array.isArray(live)) return void steps.add(start, { faults: live })

  /** Each step also answers for what the plugin did unseen meanwhile. Gives false if the process has gone. */
  const step = async (name: Step, work: () => Outcome | Promise<Outcome>): Promise<boolean> => {
    const outcome = await Promise.resolve()
      .then(work)
      .catch(async (error: unknown): Promise<Outcome> => ({
        faults: await whyBroken(dsh, error),
      }))
    const unseen = unseenIn(live.ending, live.surfaced)
    const faults = [...(outcome.faults ?? []), ...steps.unsaid(unseen.faults)]
    steps.add(name, { ...outcome, faults, warnings: [...(outcome.warnings ?? []), ...unseen.warnings] })
    return live.warm.process.running
  }

  const { runtime } = dsh.instance
  const displaced = diagnose.diagnoseDisplaced(live.ending, runtime).map(({ finding }) => finding)
  const unstarted = await diagnose.diagnoseBoot(live.ending, runtime)
  await step(start, () => ({ faults: unstarted, warnings: displaced }))
  if (unstarted.length > 0 || !(await step('reopen', () => reopen(live, first)))) return undefined

  const turns: Run[] = []
  if (!(await step('prompt', () => takeTurns(live, turns))) || turns.length < TURNS) return undefined

  let trying: Trying | undefined
  let isPageChanged = false
  await step('stock', async () => {
    const picture = await takePicture(live, turns[0] as Run)
    const added = additionsOf(picture, stock, live.ending, setup)
    const { faults, warnings } = brokenBy(picture, stock, live.ending)
    live.surfaced.push(...Object.values(picture.web).filter((error) => error !== null))
    trying = { live, steps, picture, added, found }
    const isEdited = sighted(live.ending, 'entry').some(({ what }) => what === 'page edit')
    const isRowChanged = Object.entries(stock.rows).some(
      ([id, name]) => picture.rows[id] !== name && /client|web|api/.test(name),
    )
    isPageChanged = profile === 'web' && (isEdited || isRowChanged || (await listsOtherHalves(live)))
    return {
      faults,
      warnings: [...warnings, ...changedBy(picture, stock, live.ending, setup)],
      notes: describeOffer(added.offer, picture.offer),
    }
  })
  if (!trying || !live.warm.process.running) return undefined

  const { added } = trying as Trying
  const plan: [Step, isWanted: boolean, (trying: Trying) => Outcome | Promise<Outcome>][] = [
    ['tools', added.offer.tools.length > 0, tryTools],
    ['commands', added.commands.length > 0, tryCommands],
    ['skills', added.skills.length > 0, trySkills],
    ['models', added.providers.length > 0, tryModels],
    ['routes', added.routes.length > 0, tryRoutes],
    ['settings', added.settings.length > 0, trySettings],
    ['code-mode', true, () => tryCodeMode(live)],
    ['page', hasHalf || isPageChanged, (given) => tryPage(setup, given, browser)],
    ['home', true, () => judgeHome(first, live.ending)],
    ['folder', true, judgeFolder],
  ]
  for (const [name, isWanted, work] of plan)
    if (isWanted && !(await step(name, () => work(trying as Trying)))) return undefined
  await step('reload', () => tryReload(trying as Trying))
  await live.warm.process.kill()
  return live.ending
}

async function reopen(live: Live, { run, homeless }: FirstRun): Promise<Outcome> {
  const faults = await live.warm.resume(run?.sessionId ?? '').then(
    () => [],
    (error: unknown) =>
      error instanceof ProcessError
        ? Promise.reject(error)
        : [diagnose.diagnoseReopen(error, [run ?? homeless.ending])],
  )
  return { faults }
}

const TURNS = 3

/** Puts those that complete into `turns`. */
async function takeTurns(live: Live, turns: Run[]): Promise<Outcome> {
  await live.inspect('enter', 'session')
  while (turns.length < TURNS) {
    const run = await live.turn()
    const faults = firstOf(unfinished(run), diagnose.diagnoseRequests(run.requests))
    if (run.end?.kind !== 'completed') return { faults }
    turns.push(run)
    if (turns.length < TURNS) await live.inspect('letTimePass', BETWEEN_TURNS_MS)
  }
  const requests = turns.flatMap(
    (run) => run.requests.find(({ kind, tools }) => kind === 'turn' && tools.length > 0) ?? run.requests.slice(0, 1),
  )
  return { warnings: diagnose.diagnosePromptDrift(requests, live.ending) }
}

async function tryCodeMode(live: Live): Promise<Outcome> {
  live.newSession()
  await live.inspect('presentAs', live.dsh.instance.line.core.codeMode.mode)
  const run = await live.turn()
  live.newSession()
  const isCoded = run.requests.some(({ tools }) => tools.some(({ name }) => name === CODE_TOOL))
  return { faults: unfinished(run), reason: isCoded ? undefined : `The model was not offered "${CODE_TOOL}".` }
}

/** A bundle may bring other packages that have a browser half. */
async function listsOtherHalves(live: Live): Promise<boolean> {
  const { runtime } = live.dsh.instance
  const html = await (await (await live.warm.web()).fetch('/')).text()
  const names = live.ending.rows.map(({ name }) => name).filter((name) => !runtime.package(name))
  return names.some((name) => html.includes(`"id":${JSON.stringify(name)}`))
}
