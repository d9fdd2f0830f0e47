import type { Dsh } from '../testing/dsh.ts'
import type { Launch } from '../harness/home/options.ts'
import { ProcessError, tail } from '../process/errors.ts'
import { newestEnding, type Run } from '../harness/run.ts'
import { timelineOf } from '../report/timeline.ts'
import * as diagnose from '../diagnose/index.ts'
import type { Finding } from '../diagnose/index.ts'
import { describeAdditions, type Offer, offerOf, whatIsNew } from './additions.ts'
import type { Steps } from './steps.ts'
import { findingText } from '../report/wording.ts'

export const TASK = 'Say hello.'
export const ANSWER = 'Hello.'

/** Node's exit code when it runs out of work while a top-level await is open. */
const UNSETTLED_AWAIT = 13

/** One process from boot to exit. `web` has no one-shot command, so the kit's driver prompts it. */
export async function takeTurn(dsh: Dsh, launch: Launch): Promise<Run> {
  if (launch.profile !== 'web') return dsh.headless(TASK, launch)
  const warm = await dsh.warm(launch)
  const [run, ending] = [await warm.run(TASK), await warm.close()]
  return { ...run, ...ending, incidents: [...run.incidents, ...ending.incidents] }
}

/** Boots, takes a turn, exits and reopens. It gives what the plugin adds to `stock`, if the turn completed. */
export async function exercise(
  dsh: Dsh,
  launch: Launch,
  stock: Promise<Offer>,
  steps: Steps,
): Promise<Offer | undefined> {
  const run = await takeTurn(dsh, launch).catch((error: unknown) => whyBroken(dsh, error))
  // This throws if DSH fails without the plugin too.
  const before = await stock
  if (Array.isArray(run)) {
    const hasBooted = dsh.model.requests.length > 0
    if (hasBooted) steps.add('boot', [])
    return void steps.add(hasBooted ? 'turn' : 'boot', run)
  }

  const crashes = await diagnose.diagnoseBoot(run, dsh.instance.runtime)
  const hasStarted = run.events.length > 0 || run.requests.length > 0
  if (!hasStarted) return void steps.add('boot', firstOf(crashes, unfinished(run)).map(withConfigHint))
  const aids = diagnose.diagnoseAids(run).map(findingText)
  const failedRows = crashes.filter(({ row }) => row !== undefined)
  if (!steps.add('boot', failedRows.map(withConfigHint), { notes: aids })) return undefined

  const story = { timeline: timelineOf(run.events), adapter: run.adapter }
  if (!hasCompleted(run)) return void steps.add('turn', firstOf(crashes, unfinished(run)), story)
  const added = whatIsNew(offerOf(run, dsh), before)
  const refusals = [
    ...diagnose.diagnoseRefusedTools(run),
    ...diagnose.diagnoseSwallowed(run),
    ...diagnose.diagnoseRequests(run.requests),
  ]
  steps.add('turn', refusals, {
    ...story,
    warnings: diagnose.diagnoseLogged(run),
    notes: [...describeAdditions(added), ...stdoutNote(run, launch)],
  })
  steps.add('exit', firstOf([...crashes, ...diagnose.diagnoseEnding(run)], badExit(run)))
  await reopenAndCodeMode(dsh, launch, run.sessionId ?? '', steps)
  return added
}

/** One more process serves both: the way that tools are presented has no bearing on reading a log. */
async function reopenAndCodeMode(dsh: Dsh, launch: Launch, sessionId: string, steps: Steps): Promise<void> {
  const { codeMode } = dsh.instance.line.core
  const rows = codeMode.rows[launch.profile ?? '']
  const patches = [...(launch.patches ?? []), [{ id: 'tools', config: { mode: codeMode.mode } }]]
  const warm = await dsh.warm({ ...launch, rows, patches }).catch((error: unknown) => whyBroken(dsh, error))
  if (Array.isArray(warm)) return void steps.add('reopen', warm)

  const unreadable = await warm.resume(sessionId).then(
    () => [],
    (error: unknown) => (error instanceof ProcessError ? whyBroken(dsh, error) : [diagnose.diagnoseReopen(error)]),
  )
  steps.add('reopen', unreadable)
  if (!warm.process.running) return
  const run = await warm.run(TASK).catch((error: unknown) => whyBroken(dsh, error))
  steps.add('code-mode', Array.isArray(run) ? run : hasCompleted(run) ? [] : unfinished(run))
}

function withConfigHint(fault: Finding): Finding {
  return fault.code === 'bad-config' || fault.code === 'row-threw'
    ? { ...fault, cure: `${fault.cure} check takes the plugin's config as --config.` }
    : fault
}

function hasCompleted({ end, requests }: Run): boolean {
  return end?.kind === 'completed' && requests.length > 0
}

function firstOf(...choices: Finding[][]): Finding[] {
  return choices.find((findings) => findings.length > 0) ?? []
}

/** Why a wait on the process failed. */
async function whyBroken(dsh: Dsh, error: unknown): Promise<Finding[]> {
  if (error instanceof ProcessError) return diagnose.diagnoseFailedWait(error, dsh.instance)
  if (!(error instanceof Error) || error.name !== 'Error') throw error
  const cause = `DSH could not start a session: ${error.message}`
  return firstOf(diagnose.diagnoseRefusedTools(newestEnding(dsh.instance, '')), [
    { code: 'turn-failed', cause, cure: 'Look at what the plugin does for each new agent.' },
  ])
}

function unfinished(run: Run): Finding[] {
  if (run.exit === UNSETTLED_AWAIT && !run.exitCall) {
    const cure = 'Look for a promise that never settles, in an async apply or at the top of a module.'
    return [
      { code: 'boot-failed', cause: 'The boot never finished: a row waits for something that nothing will do.', cure },
    ]
  }
  const how = run.end
    ? `The turn ended as "${run.end.kind}" after ${run.requests.length} requests to the scripted model.`
    : `DSH ended (${run.signal ?? `exit code ${run.exit}`}) before the turn did.`
  const cure = 'Look in the plugin and its patch for what stops a turn, or the process.'
  return firstOf(
    run.exitCall ? diagnose.diagnoseEnding(run) : [],
    diagnose.diagnoseRefusedTools(run),
    diagnose.diagnoseTurn(run),
    [{ code: 'turn-failed', cause: `${how} ${tail(run.stderr)}`.trim(), cure }],
  )
}

function badExit({ exit, signal, stderr }: Run): Finding[] {
  if (exit === 0) return []
  const cause = `The turn completed, but DSH ended with ${signal ?? `exit code ${exit}`}. ${tail(stderr)}`.trim()
  return [{ code: 'bad-exit', cause, cure: 'Look at what the plugin does when it unloads.' }]
}

function stdoutNote({ stdout, final }: Run, { profile }: Launch): string[] {
  if (profile === 'web' || stdout.trim() === final.trim()) return []
  return ['The plugin writes to stdout, where DSH prints its answer and speaks to SDK and ACP clients. Log to stderr.']
}
