import { Folder } from '../../harness/home/folder.ts'
import { keepInstance } from '../../harness/home/keep.ts'
import type { Result } from '../../report/results.ts'
import { checkReopened } from '../unasked.ts'
import { aidWarnings, checkProcesses, judgeAfterwards, settleSnapshot } from './afterwards.ts'
import type { Host } from './host.ts'
import type { Scenario } from './load.ts'
import { fileResultOf, holds, type Outcome, resultOf, type TestOptions, untriedResultOf } from './result.ts'
import { restoreSessions, shelveSessions } from './shelf.ts'
import { DEFAULT_SCRIPT, runSteps } from './steps.ts'
import type { Usage } from './unused.ts'
import { findingText } from '../../report/wording.ts'
import { findBrowser, NO_BROWSER_CURE } from '../../process/find-browser.ts'
import { type Group, openGroup, type GroupsAhead } from './open-group.ts'

export interface GroupReport {
  results: Result[]
  usage: Usage[]
}

/** The scenarios that share a process: those of a file that ask to, have the same set-up, and leave it running. */
export function groupsOf(scenarios: Scenario[]): Group[] {
  const keyOf = (scenario: Scenario): unknown =>
    shares(scenario) ? JSON.stringify([scenario.launch, scenario.home]) : scenario
  return [...Map.groupBy(scenarios, keyOf).values()] as Group[]
}

/** Settings stay in the home, where the next scenario would find them. */
function shares({ reuse, turns, expect }: Scenario): boolean {
  return (
    reuse &&
    !expect.exit &&
    !turns.some(({ restart, action }) => restart || action.kind === 'settings' || action.kind === 'page')
  )
}

/** Runs a group in one DSH home, and gives a result for each scenario. */
export async function runGroup(group: Group, options: TestOptions, ahead?: GroupsAhead): Promise<GroupReport> {
  const [first] = group
  const isShared = shares(first)
  if (first.turns.some(({ action }) => action.kind === 'page') && !findBrowser())
    return { results: [untriedResultOf(first, `The page was not tried. ${NO_BROWSER_CURE}`)], usage: [] }
  const { host, stubs, reopener } = await (ahead?.take(group, isShared, options) ?? openGroup(group, isShared, options))
  const { dsh } = host
  const { instance } = dsh
  try {
    const outcomes: Outcome[] = []
    for (const [index, scenario] of group.entries()) {
      const workspace = isShared ? new Folder(dsh.userHome.at(`workspaces/${index + 1}`)) : dsh.workspace
      workspace.write('.git/HEAD', dsh.workspace.read('.git/HEAD') ?? '')
      const running = runSteps(scenario, host, stubs, workspace)
      reopener.prepare()
      outcomes.push(await running)
      if (isShared) shelveSessions(instance, index)
    }

    const ending = await checkProcesses(host, outcomes)
    const isFilesFault = isShared && !holds(ending.checks)
    const notes = aidWarnings(host).map(findingText)
    const usage: Usage[] = []
    for (const [index, outcome] of outcomes.entries()) {
      usage.push(await judgeAfterwards(outcome, host, stubs))
      outcome.checks.push(...(isFilesFault ? [] : ending.checks))
      outcome.warnings.push(...ending.warnings)
      outcome.notes.push(...notes)
      if (isShared) restoreSessions(instance, index)
      for (const sessionId of outcome.sessionIds)
        outcome.checks.push(checkReopened(await reopener.failureOf(sessionId), instance))
      if (isShared) shelveSessions(instance, index)
      settleSnapshot(outcome, options)
    }

    keepFirstFailure(host, outcomes)
    const results = outcomes.map((outcome) => resultOf(outcome, dsh, options))
    const claim = 'The process that the scenarios share ends cleanly.'
    if (isFilesFault) results.push(fileResultOf(first, 'shared process', claim, ending.checks, options))
    return { results, usage }
  } finally {
    await dsh.close()
  }
}

function keepFirstFailure({ dsh, plainLaunch }: Host, outcomes: Outcome[]): void {
  const failed = outcomes.find(({ checks }) => !holds(checks))
  if (!failed || !dsh.keep()) return
  restoreSessions(dsh.instance, outcomes.indexOf(failed))
  const turn = failed.scenario.turns.find(({ action }) => action.kind === 'task')
  const task = turn?.action.kind === 'task' ? turn.action.text : 'Say hello.'
  // By hand there is nobody to drive a warm process, so the command is the headless one for the first task.
  dsh.command('headless', { ...plainLaunch, cwd: failed.workspace }, ['--', '--', task])
  failed.notes.push(keepInstance(dsh.instance, turn?.model?.script ?? DEFAULT_SCRIPT))
}
