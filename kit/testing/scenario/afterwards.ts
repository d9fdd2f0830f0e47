// What can be judged only once DSH has ended: its rows, its output, and all that it sent and logged on the way out.
import { realpathSync } from 'node:fs'
import { sep } from 'node:path'
import { EnvironmentError, InputError, messageOf } from '../../../files/errors.ts'
import * as diagnose from '../../diagnose/index.ts'
import { assertBoots } from '../../harness/health.ts'
import type { StubFiles } from '../../harness/home/stub-files.ts'
import type { Ending } from '../../harness/run.ts'
import { ProcessError, tail } from '../../process/errors.ts'
import type { Check } from '../../report/results.ts'
import { checksOf, judgeLogs } from '../expect/judge.ts'
import { judgeRequests } from '../expect/sequences.ts'
import { textVerdict } from '../expect/verdict.ts'
import * as unasked from '../unasked.ts'
import type { Host } from './host.ts'
import { holds, type Outcome, type TestOptions } from './result.ts'
import { judgeSnapshot, updateSnapshot } from './snapshot.ts'
import { ignoredEntries, itemsOf, unusedOwn, type Usage } from './unused.ts'

/** Ends the last process, and checks how each ended. */
export async function checkProcesses(host: Host, outcomes: Outcome[]): Promise<unasked.Verdicts> {
  const mishap = await host.stop().catch((error: unknown) => checkMishap(error, host))
  const { endings, isOneShot, dsh } = host
  const failedToBoot = outcomes.some((outcome) => outcome.failedToBoot)
  if (failedToBoot) await assertBoots(dsh.instance.runtime)
  // A one-shot process is its own Run, whose errors have been judged with its calls.
  const living = isOneShot ? [] : endings
  return {
    checks: [
      ...(mishap ? [mishap] : []),
      ...endings.map(unasked.checkEnding),
      ...living.map(unasked.checkShutdown),
      ...[unasked.checkSwallowed(living)].filter(({ ok }) => !ok),
    ],
    warnings: living.flatMap(diagnose.diagnoseLogged),
  }
}

export async function judgeAfterwards(outcome: Outcome, host: Host, stubs: StubFiles): Promise<Usage> {
  const { scenario, checks, warnings, edition, isComplete } = outcome
  const { runtime } = host.dsh.instance
  const { turns } = scenario
  const stated = [scenario, ...turns]
  for (const ending of host.endings) {
    const boot = await unasked.checkBoot(
      ending,
      runtime,
      stated.map(({ expect }) => expect),
      outcome.failedToBoot,
    )
    // A plugin that was left out is the cause of whatever else failed.
    checks.unshift(...boot.checks)
    warnings.push(...boot.warnings)
  }

  const requests = stubs.requestsOf(edition)
  const logs = [...outcome.incidents, ...(host.isOneShot ? [] : host.endings.flatMap(({ incidents }) => incidents))]
  for (const [index, { expect, place }] of stated.entries()) {
    const prefix = index > 0 && turns.length > 1 ? `turn ${index}: ` : ''
    const stderr = expect.stderr === undefined ? [] : [textVerdict(['stderr'], expect.stderr, host.stderr)]
    const own = requests.filter(({ step }) => index === 0 || (step ?? turns.length - 1) === index - 1)
    const late = isComplete ? [...judgeRequests(expect.http, own), ...(index === 0 ? judgeLogs(expect, logs) : [])] : []
    checks.push(...checksOf([...stderr, ...late], prefix, place))
  }
  checks.push(unasked.checkStubbed(requests))

  const items = isComplete ? itemsOf(scenario, stubs.usedBy(edition), outcome.tools) : undefined
  const [ending] = host.endings
  const ignored = ending ? ignoredEntries(scenario, ending, runtime) : { faults: [], warnings: [] }
  // After another failure, what was not reached says nothing new.
  const unused = [...(holds(checks) ? unusedOwn(items ?? []) : []), ...ignored.faults]
  if (unused.length > 0) checks.push(unasked.checkOf('the set-up was used', unused))
  warnings.push(...ignored.warnings)
  return { scenario, items }
}

/** Why a process ended, or was ended, under the kit's hands. */
export async function checkMishap(error: unknown, host: Host): Promise<Check> {
  if (error instanceof InputError || error instanceof EnvironmentError) throw error
  const { instance } = host.dsh
  const found = error instanceof ProcessError ? await diagnose.diagnoseFailedWait(error, instance) : undefined
  await host.discard()
  if (instance.model.requests.length === 0)
    await assertBoots(instance.runtime, host.plainLaunch.profile === 'web' ? 'web' : 'headless')
  if (!found) {
    const cure = 'Look at what the plugin does for each new session, and at the step itself.'
    return unasked.checkOf('the turn ran', [{ code: 'turn-failed', cause: messageOf(error), cure }])
  }
  const isOfEnding = ({ code }: diagnose.Finding): boolean =>
    ['exit-call', 'bad-exit', 'timed-out', 'flooded'].includes(code)
  if (!found.some(isOfEnding)) return unasked.checkOf('every row activated', found)
  const stderr = tail((error as ProcessError).stderr)
  const told = found.map((one) =>
    isOfEnding(one) && stderr ? { ...one, cause: `${one.cause}\nend of stderr:\n${stderr}` } : one,
  )
  return unasked.checkOf('the process ended by itself', told)
}

/** What loaded only through the kit. For a package that comes with linking it, so the cure differs. */
export function aidWarnings({ endings, plainLaunch }: Host): diagnose.Finding[] {
  const paths = (plainLaunch.plugins ?? []).map((plugin) => (typeof plugin === 'string' ? plugin : plugin.use))
  const aids = endings.flatMap((ending) => ending.aids)
  const isInPackage = ({ importer }: Ending['aids'][number]): boolean =>
    paths.some((path) => importer.startsWith(realpathSync(path) + sep))
  const cure = 'The package was linked, not installed. "dsh-kit check" tries it as its users install it.'
  return [
    ...diagnose.diagnoseAids({ aids: aids.filter((aid) => !isInPackage(aid)) }),
    ...diagnose.diagnoseAids({ aids: aids.filter(isInPackage) }).map((finding) => ({ ...finding, cure })),
  ]
}

/** `--update` stores only the transcript of a scenario that otherwise passes. */
export function settleSnapshot({ scenario, transcript, checks, notes }: Outcome, { update }: TestOptions): void {
  if (!scenario.snapshot || transcript === undefined) return
  if (update && holds(checks)) notes.push(...updateSnapshot(scenario.snapshot, transcript))
  checks.push(...checksOf([judgeSnapshot(scenario.snapshot, transcript)], '', scenario.place))
}
