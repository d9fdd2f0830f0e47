import { type Dsh, openDsh } from '../testing/dsh.ts'
import { tail } from '../process/errors.ts'
import { adapterFor } from '../harness/home/kit-layer.ts'
import type { Launch } from '../harness/home/options.ts'
import type { Patch } from '../harness/home/patch.ts'
import { readPackage } from '../runtimes/packages.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { EnvironmentError, messageOf } from '../../files/errors.ts'
import type { Result } from '../report/results.ts'
import { PLUGIN_WATCH } from '../harness/instance.ts'
import { type Offer, offerOf } from './additions.ts'
import { inUsersTerms, missingFiles, packingNotes } from './contents.ts'
import { declaredCopies, secondCopies } from './copies.ts'
import { ANSWER, exercise, takeTurn } from './exercise.ts'
import type { Gate } from './gate.ts'
import { install, pack } from './install.ts'
import { mountInstalled } from './mount.ts'
import { Steps } from './steps.ts'
import type { Subject } from './subject.ts'
import type { Line } from '../harness/lines/line.ts'

export interface CheckOptions {
  profile: string
  patches: string[]
  config?: unknown
  gate?: Gate
}

export interface Checked {
  results: Result[]
  /** What the plugin adds; absent if no turn completed. */
  added: Offer | undefined
}

/** Does with a plugin what its users will. It stops at a fault that would only cause more. */
export async function checkPlugin(
  runtime: Runtime,
  subject: Subject,
  options: CheckOptions,
  onResult: (result: Result) => void,
): Promise<Checked> {
  const { profile } = options
  const settings = { dsh: runtime.location, model: { replies: [ANSWER], repeatLast: true } }
  const [dsh, plain] = await Promise.all([openDsh(settings), openDsh(settings)])
  const steps = new Steps(onResult)
  // The same turn without the plugin runs meanwhile.
  const stock = stockOffer(plain, profile)
  stock.catch(() => {})
  try {
    const mounted = await prepare(dsh, subject, options, steps)
    if (!mounted) return { results: steps.results, added: undefined }
    const patches = [...(mounted.patches ?? []), ...(options.patches.length > 0 ? [backToMock(dsh.instance.line)] : [])]
    const firstBoot = dsh.instance.plans.length
    const added = await exercise(dsh, { ...mounted, patches, profile, imports: [PLUGIN_WATCH] }, stock, steps)
    const failure = steps.results.findLast(({ status }) => status === 'fail')
    // A kept home reruns its newest process, and only the first turn needs no orders from the kit.
    dsh.instance.plans.splice(firstBoot + 1)
    if (failure) failure.rerun = dsh.keep()
    return { results: steps.results, added }
  } finally {
    await Promise.all([dsh.close(), plain.close()])
  }
}

/** Gives the launch that loads the plugin, or nothing if it cannot be installed whole. */
async function prepare(dsh: Dsh, subject: Subject, options: CheckOptions, steps: Steps): Promise<Launch | undefined> {
  const { profile, patches, config, gate } = options
  if (subject.kind === 'file' || subject.kind === 'folder') await gate?.beforeLoading(dsh, subject.source)
  // A lone file has nothing to install, and its imports start where it stands.
  if (subject.kind === 'file') return { plugins: [{ use: subject.source, config }], patches }
  if (subject.kind === 'folder') {
    const faults = await pack(dsh, subject.source)
    if (!steps.add('pack', faults, { notes: packingNotes(subject.source) })) return undefined
  }

  const installed = await install(dsh, subject, profile, gate)
  if (Array.isArray(installed)) {
    const source = subject.kind === 'folder' ? readPackage(subject.source) : undefined
    return void steps.add('install', [
      ...installed,
      ...(source ? declaredCopies(dsh.instance.runtime, source.manifest) : []),
    ])
  }
  const notes = installed.manifest.dsh?.bundle
    ? []
    : [
        'package.json has no dsh.bundle.patch, so "dsh plugin add" does not load the plugin. Its users must insert a row themselves, as this check did.',
      ]
  steps.add('install', [], { notes })
  steps.translate = inUsersTerms(installed, subject)
  const isWhole = steps.add('files', missingFiles(installed, subject))
  const isAlone = steps.add('copies', secondCopies(dsh.instance.runtime, dsh.home.at(`profiles/${profile}`), installed))
  return isWhole && isAlone ? mountInstalled(installed, patches, config) : undefined
}

async function stockOffer(dsh: Dsh, profile: string): Promise<Offer> {
  const run = await takeTurn(dsh, { profile }).catch(messageOf)
  if (typeof run !== 'string' && run.requests.length > 0) return offerOf(run, dsh)
  const cause = typeof run === 'string' ? run : tail(run.stderr)
  throw new EnvironmentError(
    `DSH ${dsh.version} takes no turn on "${profile}", even with none of your files:\n${cause}`,
  )
}

/** A user's patch may name a real provider. This goes after it. */
function backToMock(line: Line): Patch {
  const adapter = adapterFor(line, {})
  return [
    { id: adapter.row, disabled: false, config: adapter.config({}) },
    { id: 'agent-default-model', config: adapter.selection },
  ]
}
