// Takes one scenario's turns, and judges each while its process still runs.
import type { Script } from '../../../mock-llm/index.ts'
import type { Folder } from '../../harness/home/folder.ts'
import type { StubFiles } from '../../harness/home/stub-files.ts'
import type { Run } from '../../harness/run.ts'
import { sessionLogFiles } from '../../harness/session/log.ts'
import { defaults, withDefaults } from '../../process/defaults.ts'
import type { Check } from '../../report/results.ts'
import { timelineOf } from '../../report/timeline.ts'
import { checksOf, judgeFiles, judgeLogs, judgeTurn, offeredTools, type Seen } from '../expect/judge.ts'
import { expectedFailures } from '../expect/sequences.ts'
import { checkVacuous } from '../expect/vacuous.ts'
import { transcriptOf } from '../transcript.ts'
import * as unasked from '../unasked.ts'
import { act, type Place } from './actions.ts'
import { checkMishap } from './afterwards.ts'
import type { Host } from './host.ts'
import type { Scenario, Turn } from './load.ts'
import type { Outcome } from './result.ts'
import { writeFiles } from './set-up.ts'

export const DEFAULT_SCRIPT: Script = { replies: ['Done.'], repeatLast: true }

/** What a scenario has come to so far. It stays readable if the process fails on the way. */
interface Progress extends Place, unasked.Verdicts {
  /** One for each turn taken; `undefined` for one that does not speak to a session. */
  runs: (Run | undefined)[]
  unused: unasked.Work['unused']
  closed: string[]
}

export async function runSteps(scenario: Scenario, host: Host, stubs: StubFiles, workspace: Folder): Promise<Outcome> {
  const { instance } = host.dsh
  const startedAt = performance.now()
  writeFiles(workspace, scenario.files)
  const edition = stubs.set(scenario.stubs)
  instance.model.script(DEFAULT_SCRIPT)
  const progress: Progress = { scenario, host, workspace, runs: [], unused: [], closed: [], checks: [], warnings: [] }
  const timeoutMs = scenario.launch.timeoutMs ?? defaults().timeoutMs
  const ended = await withDefaults({ timeoutMs }, () => takeTurns(progress, stubs)).then(
    (isComplete) => ({ isComplete, mishap: undefined }),
    async (error: unknown) => ({ isComplete: false, mishap: await checkMishap(error, host) }),
  )

  const runs = progress.runs.filter((run) => run !== undefined)
  const seen = wholeOf(runs)
  // The turn that a process did not survive is known only from its log.
  const events = ended.mishap ? (host.dsh.sessions()[0]?.events ?? seen.events) : seen.events
  return {
    scenario,
    checks: [...(ended.mishap ? [ended.mishap] : []), ...progress.checks],
    warnings: progress.warnings,
    notes: [],
    workspace: workspace.path,
    ms: Math.round(performance.now() - startedAt),
    edition,
    isComplete: ended.isComplete,
    sessionIds: ended.mishap ? [] : progress.closed,
    failedToBoot: runs.some(unasked.neverBooted),
    incidents: runs.flatMap(({ incidents }) => incidents),
    tools: offeredTools(seen.requests),
    adapter: runs[0]?.adapter,
    timeline: timelineOf(events),
    transcript: scenario.snapshot && !ended.mishap ? transcriptOf(events, instance, workspace.path) : undefined,
    screenshot: progress.screenshot,
  }
}

/** Gives false if it stopped at a turn after which the others would make no sense. */
async function takeTurns(progress: Progress, stubs: StubFiles): Promise<boolean> {
  const { scenario, host, workspace } = progress
  const { turns, expect, place } = scenario
  let isComplete = true
  for (const [index, turn] of turns.entries()) {
    stubs.atStep(index)
    isComplete &&= await takeTurn(progress, turn, index)
  }
  await closeSession(progress)

  const runs = progress.runs.filter((run) => run !== undefined)
  const seen = wholeOf(runs)
  if (isComplete) {
    const verdicts = [...judgeTurn(expect, { ...seen, final: progress.final ?? '' }), ...judgeFiles(expect, workspace)]
    progress.checks.push(...checksOf(verdicts, '', place))
  }
  if (runs.some(unasked.neverBooted)) return isComplete

  const isRecorded = ({ tool, result }: Seen['calls'][number]): boolean =>
    scenario.stubs.replay[tool]?.some(({ text, error }) => error && text === result) ?? false
  const excused = [
    ...expectedFailures(expect, seen),
    ...progress.runs.flatMap((run, index) => (run ? expectedFailures(turns[index]?.expect ?? {}, run) : [])),
    ...[...seen.calls, ...seen.nestedCalls].filter(isRecorded),
  ]
  const stated = [scenario, ...turns]
  const work = unasked.checkWork({
    runs,
    expectations: stated.map((one) => one.expect),
    excused,
    unused: progress.unused,
  })
  const doubts = await checkVacuous(isComplete ? stated : [], runs, workspace, host.dsh.instance.runtime)
  progress.checks.push(...work.checks, ...doubts.checks)
  progress.warnings.push(...work.warnings, ...doubts.warnings)
  return isComplete
}

async function takeTurn(progress: Progress, turn: Turn, index: number): Promise<boolean> {
  const { scenario, host, workspace } = progress
  const { turns } = scenario
  const prefix = turns.length > 1 ? `turn ${index + 1}: ` : ''
  const add = (check: Check, place: string): boolean => {
    progress.checks.push({ ...check, name: prefix + check.name, ...(!check.ok && { place: check.place ?? place }) })
    return check.ok
  }
  if (turn.newSession) await closeSession(progress)
  if (turn.restart) {
    if (progress.sessionId && !isStored(progress)) await closeSession(progress)
    const failure = await host.restart(progress.sessionId)
    if (failure !== undefined) return add(unasked.checkReopened(failure, host.dsh.instance), turn.place('restart'))
  }

  const { model } = host.dsh
  if (turn.model) model.script(turn.model.script)
  const next = turns[index + 1]
  // What the scenario as a whole expects of a process or an answer is about its last turn.
  const stating = next ? [turn] : [turn, scenario]
  const { run, checks } = await act(turn, stating, progress)
  progress.runs.push(run)
  const hasBooted = !run || !unasked.neverBooted(run)
  // The check of the rows says why; all else would be noise.
  if (!hasBooted && !stating.some(({ expect }) => expect.exit && expect.stderr !== undefined)) return false

  const exiting = stating.filter(({ expect }) => expect.exit !== undefined)
  const held = [
    ...checks.map((check) => add(check, turn.place())),
    ...(exiting.length > 0 ? exiting : [turn]).map(
      ({ expect, place }) => !run || add(unasked.checkExit(run, expect.exit), place('expect', 'exit')),
    ),
  ]
  const seen = { ...wholeOf(run ? [run] : []), final: progress.final ?? '' }
  const verdicts = [
    ...judgeTurn(turn.expect, seen),
    ...judgeFiles(turn.expect, workspace),
    ...judgeLogs(turn.expect, run?.incidents ?? []),
  ]
  progress.checks.push(...checksOf(verdicts, prefix, turn.place))

  const wentWell = held.every(Boolean)
  const script = turns.slice(0, index + 1).findLast((each) => each.model)?.model
  if (script && hasBooted && wentWell && (!next || next.model)) {
    for (const { step, path } of model.unused()) progress.unused.push({ step, place: script.place(...path) })
  }
  return wentWell
}

/** DSH need not store a session in which no turn was taken. */
function isStored({ runs, sessionId = '', host }: Progress): boolean {
  const hadTurn = runs.some((run) => run?.sessionId === sessionId && (run.end || run.requests.length > 0))
  return hadTurn || sessionLogFiles(host.dsh.home.path).some((file) => file.includes(sessionId))
}

async function closeSession(progress: Progress): Promise<void> {
  if (progress.sessionId === undefined) return
  await progress.host.release(progress.sessionId)
  if (isStored(progress)) progress.closed.push(progress.sessionId)
  progress.sessionId = undefined
}

function wholeOf(runs: Run[]): Omit<Seen, 'final'> {
  return {
    events: runs.flatMap(({ events }) => events),
    calls: runs.flatMap(({ calls }) => calls),
    nestedCalls: runs.flatMap(({ nestedCalls }) => nestedCalls),
    requests: runs.flatMap(({ requests }) => requests),
  }
}
