// Gets a plugin and its companions into a home, as their users would.
import { InputError } from '../../files/errors.ts'
import { shownPath } from '../../files/files.ts'
import { adapterFor } from '../harness/home/kit-layer.ts'
import { type Launch, mergeLaunch } from '../harness/home/options.ts'
import type { Patch } from '../harness/home/patch.ts'
import type { Line } from '../harness/lines/line.ts'
import { findingText } from '../report/wording.ts'
import { type InstalledPackage, readPackage } from '../runtimes/packages.ts'
import type { Dsh } from '../testing/dsh.ts'
import type { CheckOptions } from './check.ts'
import { inUsersTerms, missingFiles, packingNotes } from './contents.ts'
import { declaredCopies, secondCopies } from './copies.ts'
import { install, pack } from './install.ts'
import { WATCHED } from './live.ts'
import { mountInstalled } from './mount.ts'
import { FIRST_PROFILE } from './profiles.ts'
import type { Setup } from './setup.ts'
import type { Steps } from './steps.ts'
import type { Subject } from './subject.ts'

interface Mounted {
  launch: Launch
  installed?: InstalledPackage
}

/** Gives nothing if the plugin cannot be installed whole. */
export async function prepare(
  dsh: Dsh,
  subject: Subject,
  options: CheckOptions,
  steps: Steps,
): Promise<Setup | undefined> {
  const { profile = FIRST_PROFILE, patches, usesBrowser } = options
  const companions: (Mounted & { subject: Subject })[] = []
  for (const companion of options.companions)
    companions.push({ ...(await addCompanion(dsh, companion, profile, options)), subject: companion })
  const own = await addSubject(dsh, subject, profile, options, steps)
  if (!own) return undefined

  const translations = [{ ...own, subject }, ...companions].flatMap((one) =>
    one.installed ? inUsersTerms(one.installed, one.subject) : [],
  )
  steps.translate = (finding) => translations.reduce((translated, translate) => translate(translated), finding)
  const without = companions.reduce((all, { launch }) => mergeLaunch(all, launch), WATCHED)
  // One lone file among them needs the kit's help with its imports.
  const aids = [own, ...companions].some(({ installed }) => !installed)
  const last = { patches: patches.length > 0 ? [backToMock(dsh.instance.line)] : [], aids }
  const marks = companions.map(({ installed, subject: { source } }) =>
    installed ? `/${installed.manifest.name}/` : source,
  )
  return {
    dsh,
    steps,
    launch: mergeLaunch(mergeLaunch(without, own.launch), last),
    without: { ...without, aids },
    profile,
    mayUseWeb: options.profile === undefined,
    installed: own.installed,
    isCompanions: (text) =>
      text !== undefined &&
      marks.some((mark) => `/${decodeURI(text.replaceAll(/%(?![\dA-F]{2})/g, '%25'))}/`.includes(mark)),
    usesBrowser,
  }
}

async function addSubject(
  dsh: Dsh,
  subject: Subject,
  profile: string,
  options: CheckOptions,
  steps: Steps,
): Promise<Mounted | undefined> {
  const { patches, config, gate } = options
  const { runtime } = dsh.instance
  if (subject.kind === 'file' || subject.kind === 'folder') await gate?.beforeLoading(dsh, subject.source)
  // A lone file has nothing to install, and its imports start where it stands.
  if (subject.kind === 'file') return { launch: { plugins: [{ use: subject.source, config }], patches } }
  if (
    subject.kind === 'folder' &&
    !steps.add('pack', { faults: await pack(dsh, subject), notes: packingNotes(subject.source) })
  )
    return undefined

  const installed = await install(dsh, subject, profile, gate)
  if (Array.isArray(installed)) {
    const source = subject.kind === 'folder' ? readPackage(subject.source) : undefined
    return void steps.add('install', {
      faults: [...installed, ...(source ? declaredCopies(runtime, source.manifest) : [])],
    })
  }
  const noBundle =
    'package.json has no dsh.bundle.patch, so "dsh plugin add" does not load the plugin. Its users must insert a row themselves, as this check did.'
  steps.add('install', { notes: installed.manifest.dsh?.bundle ? [] : [noBundle] })
  steps.translate = inUsersTerms(installed, subject)
  const isWhole = steps.add('files', { faults: missingFiles(installed, subject) })
  const isAlone = steps.add('copies', { faults: secondCopies(runtime, dsh.home.at(`profiles/${profile}`), installed) })
  return isWhole && isAlone ? { launch: mountInstalled(installed, patches, config), installed } : undefined
}

async function addCompanion(dsh: Dsh, subject: Subject, profile: string, { gate }: CheckOptions): Promise<Mounted> {
  if (subject.kind === 'file') return { launch: { plugins: [subject.source] } }
  const unpacked = subject.kind === 'folder' ? await pack(dsh, subject) : []
  const installed = unpacked.length > 0 ? unpacked : await install(dsh, subject, profile, gate?.forAnother())
  if (!Array.isArray(installed)) return { launch: mountInstalled(installed, [], undefined), installed }
  const name = subject.kind === 'spec' ? subject.source : shownPath(subject.source)
  throw new InputError(
    `--with ${name}: the companion cannot be installed. Check it alone first.\n${installed.map(findingText).join('\n')}`,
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
