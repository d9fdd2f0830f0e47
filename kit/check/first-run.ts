// The plugin's first process, as a user's would be: DSH's own command, and no DSH_HOME.
import * as diagnose from '../diagnose/index.ts'
import type { Finding } from '../diagnose/index.ts'
import type { Launch } from '../harness/home/options.ts'
import { type Ending, newestEnding, type Run, sighted } from '../harness/run.ts'
import { ProcessError } from '../process/errors.ts'
import { timelineOf } from '../report/timeline.ts'
import { findingText } from '../report/wording.ts'
import type { Dsh } from '../testing/dsh.ts'
import { badExit, firstOf, hasCompleted, unfinished, unseenIn, whyBroken } from './failures.ts'
import { TASK } from './model.ts'
import { copyToWeb, waitsForWeb } from './profiles.ts'
import type { Setup } from './setup.ts'
import type { Outcome } from './steps.ts'

export interface Attempt {
  profile: string
  ending: Ending
  /** Absent unless the turn completed. */
  run?: Run
  /** The steps that it reached. */
  outcomes: [step: 'boot' | 'turn' | 'exit', Outcome][]
}

export interface FirstRun extends Attempt {
  /** The process that had no DSH_HOME, and the faults that it alone had. */
  homeless: { ending: Ending; faults: Finding[] }
}

export function faultsOf({ outcomes }: Attempt): Finding[] {
  return outcomes.flatMap(([, { faults = [] }]) => faults)
}

/** Boots, takes a turn and exits. It moves to the profile `web` if the plugin can only start there. */
export async function firstRun(setup: Setup): Promise<FirstRun> {
  const { dsh, mayUseWeb, installed } = setup
  const first = await onProfile(setup, setup.profile)
  if (first.run || !mayUseWeb) return first
  const waiting = await waitsForWeb(first.ending, dsh.instance.runtime)
  const isForWeb = installed?.manifest.dsh?.client || first.ending.sightings.some(({ kind }) => kind === 'wish')
  if (waiting.length === 0 && (!isForWeb || hasHung(first))) return first

  copyToWeb(setup)
  const second = await onProfile(setup, 'web')
  const elsewhere = (second.run ? faultsOf(first) : []).map((fault): Finding => {
    const cause = `It fails on the profile "${first.profile}", so it was checked on "web". ${fault.cause}`
    return { ...fault, code: 'needs-web', cause }
  })
  const [[, boot = {}] = []] = second.outcomes
  boot.warnings = [...firstOf(waiting, elsewhere), ...(boot.warnings ?? [])]
  return second
}

/** A fault that goes once DSH_HOME is set is one of the missing variable. */
async function onProfile({ dsh, launch }: Setup, profile: string): Promise<FirstRun> {
  const without = await attempt(dsh, { ...launch, profile, hasDefaultHome: true })
  const { ending } = without
  const isInDoubt = faultsOf(without).length > 0 && sighted(ending, 'no-home').length > 0
  if (!isInDoubt) return { ...without, homeless: { ending, faults: [] } }
  const withHome = await attempt(dsh, { ...launch, profile })
  const remains = ({ code, place }: Finding): boolean =>
    faultsOf(withHome).some((one) => one.code === code && one.place === place)
  return { ...withHome, homeless: { ending, faults: faultsOf(without).filter((fault) => !remains(fault)) } }
}

function hasHung(tried: Attempt): boolean {
  return faultsOf(tried).some(({ code }) => code === 'timed-out' || code === 'flooded')
}

/** One process from boot to exit. `web` has no one-shot command, so the kit's driver prompts it. */
async function takeTurn(dsh: Dsh, launch: Launch): Promise<Run> {
  if (launch.profile !== 'web') return dsh.headless(TASK, launch)
  const warm = await dsh.warm(launch)
  const [run, ending] = [await warm.run(TASK), await warm.close()]
  return { ...run, ...ending, incidents: [...run.incidents, ...ending.incidents] }
}

export async function attempt(dsh: Dsh, launch: Launch & { profile: string }): Promise<Attempt> {
  const { profile } = launch
  const { runtime } = dsh.instance
  const asked = dsh.model.requests.length
  const run = await takeTurn(dsh, launch).catch((error: unknown) => ({ error }))
  if ('error' in run) {
    const ending = newestEnding(dsh.instance, run.error instanceof ProcessError ? run.error.stderr : '')
    const faults = await whyBroken(dsh, run.error)
    const hasBooted = dsh.model.requests.length > asked
    return {
      profile,
      ending,
      outcomes: hasBooted
        ? [
            ['boot', {}],
            ['turn', { faults }],
          ]
        : [['boot', { faults }]],
    }
  }

  const stopped = (...outcomes: Attempt['outcomes']): Attempt => ({ profile, ending: run, outcomes })
  const crashes = await diagnose.diagnoseBoot(run, runtime)
  if (run.events.length === 0 && run.requests.length === 0)
    return stopped(['boot', { faults: firstOf(crashes, unfinished(run)).map(withConfigHint) }])
  const displaced = diagnose.diagnoseDisplaced(run, runtime)
  const boot = {
    faults: [
      ...crashes.filter(({ row }) => row !== undefined).map(withConfigHint),
      ...displaced.flatMap(({ finding, isStock }) => (isStock ? [] : finding)),
    ],
    warnings: displaced.flatMap(({ finding, isStock }) => (isStock ? finding : [])),
    notes: diagnose.diagnoseAids(run).map(findingText),
  }
  if (boot.faults.length > 0) return stopped(['boot', boot])

  const story = { timeline: timelineOf(run.events), adapter: run.adapter }
  if (!hasCompleted(run))
    return stopped(['boot', boot], ['turn', { ...story, faults: firstOf(crashes, unfinished(run)) }])
  const { faults, warnings } = unseenIn(run)
  const turn = {
    ...story,
    faults: [...faults, ...diagnose.diagnoseRequests(run.requests)],
    warnings,
    notes: stdoutNote(run, profile),
  }
  const exit = { faults: firstOf([...crashes, ...diagnose.diagnoseEnding(run)], badExit(run)) }
  return { ...stopped(['boot', boot], ['turn', turn], ['exit', exit]), run }
}

function withConfigHint(fault: Finding): Finding {
  return fault.code === 'bad-config' || fault.code === 'row-threw'
    ? { ...fault, cure: `${fault.cure} check takes the plugin's config as --config.` }
    : fault
}

function stdoutNote({ stdout, final }: Run, profile: string): string[] {
  if (profile === 'web' || stdout.trim() === final.trim()) return []
  return ['The plugin writes to stdout, where DSH prints its answer and speaks to SDK and ACP clients. Log to stderr.']
}
