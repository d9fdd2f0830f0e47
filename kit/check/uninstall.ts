import { cpSync } from 'node:fs'
import { diagnoseLeftRows, type Finding } from '../diagnose/index.ts'
import { shownPlace } from '../diagnose/places.ts'
import { type Ending, sighted } from '../harness/run.ts'
import { type Dsh, openDsh } from '../testing/dsh.ts'
import { firstOf } from './failures.ts'
import { attempt, faultsOf } from './first-run.ts'
import { remove, storeOf } from './install.ts'
import { SAYS_HELLO } from './model.ts'
import type { Setup } from './setup.ts'
import type { Outcome } from './steps.ts'

/** The kinds of file that DSH reads as it boots. */
const READ_AT_BOOT = /\.ya?ml|package\.json/

/**
 * Removes the plugin from a copy of the home as it is now, and boots that, while the check goes on in the original.
 * Gives true if all went well, which stands unless the plugin goes on to change what a boot reads.
 */
export async function uninstallCopy(setup: Setup): Promise<{ isClean: Promise<boolean> }> {
  const { instance, home } = setup.dsh
  const copy = await openDsh({ dsh: instance.runtime.location, model: SAYS_HELLO })
  instance.onClose(() => copy.close())
  cpSync(home.path, copy.home.path, { recursive: true, verbatimSymlinks: true })
  const isClean = removeAndBoot(setup, copy, setup.profile).then(
    ({ length }) => length === 0,
    () => false,
  )
  return { isClean }
}

/** `used` are the processes that had the plugin. */
export async function tryUninstall(
  setup: Setup,
  profile: string,
  used: Ending[],
  isCopyClean: Promise<boolean>,
): Promise<Outcome> {
  const { dsh, installed } = setup
  const writes = used
    .flatMap((ending) => sighted(ending, 'file'))
    .filter((use) => use.writes && use.zone === 'home' && READ_AT_BOOT.test(use.path))
  const writerOf = (file = ''): string | undefined => {
    const place = writes.find(({ path }) => path.replace('/.dsh/', '/home/').startsWith(file))?.place
    return place && shownPlace(place)
  }
  const rows = diagnoseLeftRows(dsh.home.path, profile, installed ? [installed.manifest.name] : [])
  const left = rows.map(({ patch, ...finding }) => ({ ...finding, place: writerOf(patch) }))
  if (left.length + writes.length === 0 && (await isCopyClean)) return {}

  const faults = (await removeAndBoot(setup, dsh, profile)).map((fault) => ({ ...fault, place: writerOf() }))
  // A row that is disabled lets the boot pass.
  return faults.length > 0 ? { faults: firstOf(left, faults) } : { warnings: left }
}

async function removeAndBoot(
  { dsh: original, installed, without }: Setup,
  dsh: Dsh,
  profile: string,
): Promise<Finding[]> {
  const refusal = installed ? await remove(dsh, installed.manifest.name, profile, storeOf(original)) : []
  if (refusal.length > 0) return refusal
  const after = await attempt(dsh, { ...without, profile })
  const cure = "Look at what the plugin writes into DSH's home: that stays when it is removed."
  return (after.run ? [] : faultsOf(after)).map(({ cause, row }) => ({
    code: 'uninstall-failed',
    cause: `Once the plugin is removed: ${cause}`,
    cure,
    row,
  }))
}
