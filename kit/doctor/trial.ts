// Boots the patches for real, less what is known to be broken, to see which rows start and which tools there are.
import type { Dsh } from '../testing/dsh.ts'
import { assertBoots } from '../harness/health.ts'
import { type Patch, patchText, type Row } from '../harness/home/patch.ts'
import { ProcessError } from '../process/errors.ts'
import { endingOf } from '../harness/run.ts'
import { shownPath } from '../../files/files.ts'
import * as diagnose from '../diagnose/index.ts'
import { pendingRows } from '../diagnose/pending.ts'
import { survey } from '../harness/survey/stock.ts'
import type { Findings } from './findings.ts'
import { reportPending } from './pending.ts'
import { firstExamined, type Stack } from './stack.ts'
import { placeOf, type Tree } from './tree.ts'

/** A row that fails to load hides those that would stay pending, and those hide the tools. */
const MOST_BOOTS = 3

/** Gives the tools of an agent, or nothing if no boot got that far. */
export async function trial(dsh: Dsh, stack: Stack, tree: Tree, findings: Findings): Promise<string[] | undefined> {
  const files = stack.layers.filter(({ stock }) => !stock).map(({ file }) => file.data as Row[])
  for (let boots = 1; boots <= MOST_BOOTS; boots++) {
    const patches = files.map((entries) => mended(entries, findings) as Patch)
    const launch = { profile: stack.profile, patches, imports: [diagnose.PLUGIN_WATCH] }
    const outcome = await survey(dsh.instance, launch).catch((error: unknown) => {
      if (error instanceof ProcessError) return error
      throw error
    })
    const hasFailed = outcome instanceof ProcessError
    const found = await (hasFailed ? diagnose.diagnoseFailedWait(outcome, dsh) : diagnose.diagnoseBoot('', dsh))
    const pending = pendingRows(hasFailed ? outcome.stderr : '')

    const leftOutBefore = findings.leftOut.size
    for (const failure of found)
      if (!pending.has(failure.row ?? '')) reportFailure(unlinked(failure, dsh, stack, findings), stack, tree, findings)
    await reportPending(pending, found, { runtime: dsh.instance.runtime, stack, tree, findings })
    if (!hasFailed) {
      noteAids(dsh, findings)
      return outcome.tools
    }
    if (findings.leftOut.size === leftOutBefore) break
  }
  await assertBoots(dsh.instance.runtime)
  return undefined
}

/** Entries or rows, without those that are left out. */
function mended(list: Row[], findings: Findings, areEntries = true): Row[] {
  return list
    .filter((item) => item && !findings.leftOut.has(item))
    .map((item) => {
      const keys = ['insert', ...(item.group ? ['config'] : [])].filter((key) => Array.isArray(item[key]))
      const lists = keys.map((key) => [key, mended(item[key] as Row[], findings, false)])
      // An entry's name only guards it, and the row may load under another one here.
      const name = areEntries ? undefined : (findings.modules.get(item) ?? item.name)
      return { ...item, ...Object.fromEntries(lists), name }
    })
}

/** The user knows a package by its folder, not by its link in the trial's profile. */
function unlinked(failure: diagnose.Diagnosis, dsh: Dsh, { profile }: Stack, findings: Findings): diagnose.Diagnosis {
  let { cause } = failure
  for (const [name, folder] of findings.packages) {
    cause = cause.replaceAll(shownPath(dsh.home.at(`profiles/${profile}/node_modules/${name}`)), () =>
      shownPath(folder),
    )
  }
  return { ...failure, cause }
}

/** Files a row's error at the last entry that touched the row, which the next boot goes without. */
function reportFailure(
  { row: id, cause, cure, place }: diagnose.Diagnosis,
  stack: Stack,
  tree: Tree,
  findings: Findings,
): void {
  const history = tree.find(id ?? '')?.history ?? []
  const written = history.findLast(({ layer, data }) => layer.examined && !findings.leftOut.has(data))
  const detail = place ? `${cause} (${place})` : cause
  if (!written) return findings.add(firstExamined(stack), detail, cure)
  findings.leftOut.add(written.data)

  const isAboutValues = /is invalid|threw while/.test(cause)
  if (!isAboutValues || !patchText([written.data]).includes('!!js')) return findings.add(placeOf(written), detail, cure)
  findings.isPartial = true
  findings.note(placeOf(written), `${detail} Its !!js values may need your environment, which the trial boot lacks.`)
}

/** A package will find DSH's own once it is installed; a lone file will not. */
function noteAids(dsh: Dsh, findings: Findings): void {
  const folders = [...findings.packages.values()]
  const aids = dsh.instance.plans
    .flatMap((plan) => endingOf(plan, {}).aids)
    .filter(({ importer }) => !folders.some((folder) => importer.startsWith(folder)))
  findings.notes.push(...diagnose.diagnoseAids({ aids }).map(diagnose.explain))
}
