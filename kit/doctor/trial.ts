// Boots the patches for real, less what is known to be broken, to see which rows start and which tools there are.
import type { Dsh } from '../testing/dsh.ts'
import { assertBoots } from '../harness/health.ts'
import { type Patch, patchText, type Row } from '../harness/home/patch.ts'
import { ProcessError } from '../process/errors.ts'
import { PLUGIN_WATCH } from '../harness/instance.ts'
import { endingOf, newestEnding } from '../harness/run.ts'
import { shownPath } from '../../files/files.ts'
import * as diagnose from '../diagnose/index.ts'
import { survey } from '../harness/survey/stock.ts'
import type { Casebook } from './casebook.ts'
import { reportPending } from './pending.ts'
import { firstExamined, type Stack } from './stack.ts'
import { placeOf, type Tree } from './tree.ts'
import { findingText } from '../report/wording.ts'

/** A row that fails to load hides those that would stay pending, and those hide the tools. */
const MOST_BOOTS = 3

/** Gives the tools of an agent, or nothing if no boot got that far. */
export async function trial(dsh: Dsh, stack: Stack, tree: Tree, casebook: Casebook): Promise<string[] | undefined> {
  const files = stack.layers.filter(({ stock }) => !stock).map(({ file }) => file.data as Row[])
  for (let boots = 1; boots <= MOST_BOOTS; boots++) {
    const patches = files.map((entries) => mended(entries, casebook) as Patch)
    const launch = { profile: stack.profile, patches, imports: [PLUGIN_WATCH] }
    const { instance } = dsh
    const outcome = await survey(instance, launch).catch((error: unknown) => {
      if (error instanceof ProcessError) return error
      throw error
    })
    const hasFailed = outcome instanceof ProcessError
    const ending = newestEnding(instance, hasFailed ? outcome.stderr : '')
    const found = await (hasFailed
      ? diagnose.diagnoseFailedWait(outcome, instance)
      : diagnose.diagnoseBoot(ending, instance.runtime))
    const [pending, failures] = [true, false].map((is) => found.filter(({ code }) => (code === 'row-pending') === is))

    const leftOutBefore = casebook.leftOut.size
    for (const failure of failures ?? []) reportFailure(unlinked(failure, dsh, stack, casebook), stack, tree, casebook)
    // A row that failed may be the one that the others wait for. The next boot goes without it, and tells.
    const hasMended = casebook.leftOut.size > leftOutBefore
    if (!hasMended)
      await reportPending(pending ?? [], ending.rows, { runtime: instance.runtime, stack, tree, casebook })
    if (!hasFailed && !(hasMended && pending?.length)) {
      noteAids(dsh, casebook)
      return outcome.tools
    }
    if (casebook.leftOut.size === leftOutBefore) break
  }
  await assertBoots(dsh.instance.runtime)
  return undefined
}

/** Entries or rows, without those that are left out. */
function mended(list: Row[], casebook: Casebook, areEntries = true): Row[] {
  return list
    .filter((item) => item && !casebook.leftOut.has(item))
    .map((item) => {
      const keys = ['insert', ...(item.group ? ['config'] : [])].filter((key) => Array.isArray(item[key]))
      const lists = keys.map((key) => [key, mended(item[key] as Row[], casebook, false)])
      // An entry's name only guards it, and the row may load under another one here.
      const name = areEntries ? undefined : (casebook.modules.get(item) ?? item.name)
      return { ...item, ...Object.fromEntries(lists), name }
    })
}

/** The user knows a package by its folder, not by its link in the trial's profile. */
function unlinked(failure: diagnose.Finding, dsh: Dsh, { profile }: Stack, casebook: Casebook): diagnose.Finding {
  let { cause } = failure
  for (const [name, folder] of casebook.packages) {
    cause = cause.replaceAll(shownPath(dsh.home.at(`profiles/${profile}/node_modules/${name}`)), () =>
      shownPath(folder),
    )
  }
  return { ...failure, cause }
}

/** Files a row's error at the last entry that touched the row, which the next boot goes without. */
function reportFailure(
  { code, row: id, cause, cure, place }: diagnose.Finding,
  stack: Stack,
  tree: Tree,
  casebook: Casebook,
): void {
  const history = tree.find(id ?? '')?.history ?? []
  const written = history.findLast(({ layer, data }) => layer.examined && !casebook.leftOut.has(data))
  const detail = place ? `${cause} (${place})` : cause
  if (!written) return casebook.add(code, firstExamined(stack), detail, cure)
  casebook.leftOut.add(written.data)

  const isAboutValues = code === 'bad-config' || code === 'row-threw'
  if (!isAboutValues || !patchText([written.data]).includes('!!js'))
    return casebook.add(code, placeOf(written), detail, cure)
  casebook.isPartial = true
  casebook.note(placeOf(written), `${detail} Its !!js values may need your environment, which the trial boot lacks.`)
}

/** A package will find DSH's own once it is installed; a lone file will not. */
function noteAids(dsh: Dsh, casebook: Casebook): void {
  const folders = [...casebook.packages.values()]
  const aids = dsh.instance.plans
    .flatMap((plan) => endingOf(plan, {}).aids)
    .filter(({ importer }) => !folders.some((folder) => importer.startsWith(folder)))
  casebook.notes.push(...diagnose.diagnoseAids({ aids }).map(findingText))
}
