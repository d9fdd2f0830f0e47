import { openDsh } from '../dsh.ts'
import { Folder } from '../../harness/home/folder.ts'
import { keepInstance } from '../../harness/home/keep.ts'
import { mergeLaunch } from '../../harness/home/options.ts'
import type { Check, Result } from '../../report/results.ts'
import { timelineOf } from '../../report/timeline.ts'
import { PLUGIN_WATCH } from '../../diagnose/index.ts'
import { checksOf } from '../expect/judge.ts'
import { Reopener } from '../reopen.ts'
import { StubFiles } from '../../harness/home/stub-files.ts'
import { transcriptOf } from '../transcript.ts'
import { checkReopened, checkStubbed, expectsFailedBoot, neverBooted } from '../unasked.ts'
import { Host } from './host.ts'
import { loadScenarios, type Scenario } from './load.ts'
import { DEFAULT_SCRIPT, Play } from './play.ts'
import * as processes from './process-checks.ts'
import { holds, type Outcome, resultOf, sharedResultOf, type TestOptions } from './result.ts'
import { restoreSessions, shelveSessions } from './shelf.ts'
import { judgeSnapshot, updateSnapshot } from './snapshot.ts'

export type Group = [Scenario, ...Scenario[]]

/** The scenarios that share a process: those of a file that ask to, have the same set-up, and leave it running. */
export function groupsOf(scenarios: Scenario[]): Group[] {
  const keyOf = (scenario: Scenario): unknown => (shares(scenario) ? JSON.stringify(scenario.launch) : scenario)
  return [...Map.groupBy(scenarios, keyOf).values()] as Group[]
}

function shares({ reuse, turns, expect }: Scenario): boolean {
  return reuse && !expect.exit && !turns.some(({ restart }) => restart)
}

/** Runs a file's scenarios in this thread, for a command that has its own way to report. */
export async function runScenarioFile(path: string): Promise<Result[]> {
  const results: Result[] = []
  for (const group of groupsOf(loadScenarios(path))) results.push(...(await runGroup(group, { rerunFlags: [] })))
  return results
}

/** Runs a group in one DSH home, and gives a result for each scenario. */
export async function runGroup(group: Group, options: TestOptions): Promise<Result[]> {
  const [first] = group
  const isShared = shares(first)
  const isOneShot = !isShared && first.turns.length === 1 && first.launch.profile !== 'web'
  const dsh = await openDsh()
  try {
    const stage = new StubFiles(dsh.instance)
    const aids = mergeLaunch(stage.launch(group.map((scenario) => scenario.stage)), { imports: [PLUGIN_WATCH] })
    const host = new Host(dsh, mergeLaunch(first.launch, aids), isOneShot)
    const reopener = new Reopener(dsh.instance, host.launch)
    reopener.prepare()

    const outcomes: Outcome[] = []
    for (const [index, scenario] of group.entries()) {
      const workspace = isShared ? new Folder(dsh.instance.root.at(`workspaces/${index + 1}`)) : dsh.workspace
      workspace.write('.git/HEAD', dsh.workspace.read('.git/HEAD') ?? '')
      outcomes.push(await outcomeOf(scenario, new Play(scenario, host, stage, workspace), host, workspace))
      if (isShared) shelveSessions(dsh.instance, index)
    }

    const ending = await finish(host, outcomes, isOneShot)
    const late = checkStubbed(stage.takeRequests())
    if (!late.ok) ending.push(late)
    const notes = processes.notesOnAids(host)
    for (const [index, outcome] of outcomes.entries()) {
      const { scenario, checks, sessionId } = outcome
      checks.push(...processes.judgeStderr(scenario, host.stderr), ...(isShared && !holds(ending) ? [] : ending))
      if (isShared) restoreSessions(dsh.instance, index)
      if (sessionId) checks.push(checkReopened(await reopener.failureOf(sessionId)))
      if (isShared) shelveSessions(dsh.instance, index)
      outcome.notes.push(...notes)
      settleSnapshot(outcome, options)
    }

    keepFirstFailure(host, outcomes)
    const results = outcomes.map((outcome) => resultOf(outcome, options))
    return isShared && !holds(ending) ? [...results, sharedResultOf(first, ending, options)] : results
  } finally {
    await dsh.close()
  }
}

async function outcomeOf(scenario: Scenario, play: Play, host: Host, workspace: Folder): Promise<Outcome> {
  const { instance } = host.dsh
  const startedAt = performance.now()
  const mishap = await play.run().catch((error: unknown) => processes.checkMishap(error, host))
  const checks = [...(mishap ? [mishap] : []), ...play.checks, play.checkRequests()]
  // The turn that a process did not survive is known only from its log.
  const events = mishap ? (host.dsh.sessions()[0]?.events ?? play.events) : play.events
  return {
    scenario,
    checks,
    notes: [],
    workspace: workspace.path,
    ms: Math.round(performance.now() - startedAt),
    sessionId: mishap ? undefined : play.sessionId,
    failedToBoot: play.runs.some(neverBooted),
    adapter: play.runs[0]?.adapter,
    timeline: timelineOf(events),
    transcript: scenario.snapshot && events.length > 0 ? transcriptOf(events, instance, workspace.path) : undefined,
  }
}

/** Ends the last process, and checks how each ended. */
async function finish(host: Host, outcomes: Outcome[], isOneShot: boolean): Promise<Check[]> {
  const mishap = await host.stop().catch((error: unknown) => processes.checkMishap(error, host))
  const unbooted = outcomes.find(({ failedToBoot }) => failedToBoot)
  if (unbooted) await processes.blameRuntimeIfBroken(host.dsh)
  if (unbooted && expectsFailedBoot(unbooted.scenario.expect)) return []
  const checks = await processes.checkProcesses(host, unbooted !== undefined)
  return [...(mishap ? [mishap] : []), ...checks, ...(isOneShot ? [] : host.endings.map(processes.checkShutdown))]
}

/** `--update` stores only the transcript of a scenario that otherwise passes. */
function settleSnapshot({ scenario, transcript, checks, notes }: Outcome, { update }: TestOptions): void {
  if (!scenario.snapshot || transcript === undefined) return
  if (update && holds(checks)) notes.push(...updateSnapshot(scenario.snapshot, transcript))
  checks.push(...checksOf([judgeSnapshot(scenario.snapshot, transcript)], '', scenario.place))
}

function keepFirstFailure({ dsh, launch }: Host, outcomes: Outcome[]): void {
  const failed = outcomes.find(({ checks }) => !holds(checks))
  const [turn] = failed?.scenario.turns ?? []
  if (!failed || !turn || !dsh.keep()) return
  restoreSessions(dsh.instance, outcomes.indexOf(failed))
  // By hand there is nobody to drive a warm process, so the command is the headless one for the first turn.
  dsh.command('headless', { ...launch, cwd: failed.workspace }, ['--', '--', turn.task])
  failed.notes.push(keepInstance(dsh.instance, turn.model?.script ?? DEFAULT_SCRIPT))
}
