import type { Result } from '../report/results.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { firstRun } from './first-run.ts'
import type { Found } from './found.ts'
import type { Gate } from './gate.ts'
import { judgeHome } from './life-cycle.ts'
import { withDsh } from './model.ts'
import { stockPicture } from './picture.ts'
import { prepare } from './prepare.ts'
import { copyToWeb, FIRST_PROFILE, touchesWeb } from './profiles.ts'
import { secondRun } from './second-run.ts'
import type { Setup } from './setup.ts'
import { Steps } from './steps.ts'
import type { Subject } from './subject.ts'
import { tryUninstall, uninstallCopy } from './uninstall.ts'

export interface CheckOptions {
  /** With none, those that the plugin needs. */
  profile?: string
  patches: string[]
  config?: unknown
  /** Plugins to install beside it. */
  companions: Subject[]
  usesBrowser: boolean
  gate?: Gate
}

export interface Checked {
  results: Result[]
  /** Absent if the check stopped before it knew what the plugin adds. */
  found: Found | undefined
}

/** Does with a plugin what its users will. It stops at a fault that would only cause more. */
export async function checkPlugin(
  runtime: Runtime,
  subject: Subject,
  options: CheckOptions,
  onResult: (result: Result) => void,
): Promise<Checked> {
  const steps = new Steps(onResult)
  // The first check on a runtime takes this meanwhile; later ones find it in the cache.
  const stock = stockPicture(runtime, options.profile ?? FIRST_PROFILE)
  stock.catch(() => {})
  return withDsh(runtime, async (dsh) => {
    const setup = await prepare(dsh, subject, options, steps)
    const firstBoot = dsh.instance.plans.length
    const found = setup && (await exercise(setup))
    await stock.catch(() => {})
    steps.close()
    const failure = steps.results.findLast(({ status }) => status === 'fail')
    // A kept home reruns its newest process, and only the first turn needs no orders from the kit.
    dsh.instance.plans.splice(firstBoot + 1)
    if (setup && failure) failure.rerun = dsh.keep()
    return { results: steps.results, found }
  })
}

async function exercise(setup: Setup): Promise<Found | undefined> {
  const { dsh, steps, mayUseWeb } = setup
  const { runtime } = dsh.instance
  const first = await firstRun(setup)
  const isForWeb = mayUseWeb && first.run && (await touchesWeb(setup, first.run))
  const profile = isForWeb ? 'web' : first.profile
  // This throws if DSH fails without the plugin too.
  const stock = await stockPicture(runtime, profile)
  for (const [step, outcome] of first.outcomes) steps.add(step, outcome)
  if (!first.run) {
    if (first.homeless.faults.length > 0) steps.add('home', judgeHome(first, first.ending))
    return undefined
  }

  const { isClean } = await uninstallCopy(setup)
  if (isForWeb) copyToWeb(setup)
  const found: Found = {
    profile: first.profile === FIRST_PROFILE ? undefined : first.profile,
    runFolder: dsh.instance.root.path,
    tools: [],
    commands: [],
    routes: [],
    settings: {},
  }
  const used = await secondRun(setup, first, profile, stock, found)
  if (used) steps.add('uninstall', await tryUninstall(setup, profile, [used, first.run], isClean))
  if (found.tools.length + found.commands.length > 0)
    steps.untried.push('real input: "dsh-kit check --init" writes scenarios to start from')
  if (profile !== 'web')
    steps.untried.push(
      mayUseWeb ? 'the profile "web", since the plugin has no part for it' : `any profile but "${profile}"`,
    )
  steps.untried.push('a real model, and a second release of DSH unless --dsh names it')
  return steps.results.some(({ id }) => id === 'check/stock') ? found : undefined
}
