import { type Dsh, openDsh } from '../testing/dsh.ts'
import { link } from '../process/links.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { assertBoots } from '../harness/health.ts'
import type { Shape } from '../in-dsh/config-shape.ts'
import type { YamlFile } from '../../files/yaml-file.ts'
import { type Finding, distinct } from '../diagnose/finding.ts'
import { survey, surveyStock } from '../harness/survey/stock.ts'
import { configuredRows, examineConfig } from './config.ts'
import { examineEntries } from './entries.ts'
import { Casebook } from './casebook.ts'
import { examineMatchers, readMatchers } from './hooks.ts'
import { examineModules } from './modules.ts'
import { stackOf } from './stack.ts'
import { Tree } from './tree.ts'
import { trial } from './trial.ts'
import { lineOf } from '../harness/survey/line.ts'

export interface Examination {
  profile: string
  faults: Finding[]
  notes: string[]
}

/** Examines patches as layers of one boot, in the order given. */
export async function examine(runtime: Runtime, files: YamlFile[], wantedProfile?: string): Promise<Examination> {
  const release = { runtime, line: await lineOf(runtime) }
  const stack = stackOf(release, files, wantedProfile)
  const { profile } = stack
  const tree = new Tree(stack.layers)
  const casebook = new Casebook()
  examineEntries(release, stack, tree, casebook)
  examineModules(release, tree, casebook)
  const matchers = readMatchers(tree, casebook)

  const dsh = await openDsh({ dsh: runtime.location })
  try {
    for (const [name, folder] of casebook.packages)
      for (const where of new Set(['bare', profile]))
        link(folder, dsh.home.at(`profiles/${where}/node_modules/${name}`))
    const rows = configuredRows(tree).filter(({ history }) => !casebook.leftOut.has(history[0].data))
    const shapes = await configShapes(
      dsh,
      rows.map((row) => casebook.moduleOf(row)),
    )
    for (const row of rows) examineConfig(row, shapes[casebook.moduleOf(row)], casebook)

    const tools = await trial(dsh, stack, tree, casebook)
    // On web, agents get their tools from presets, which hold those of headless.
    const presetTools = profile === 'web' && matchers.length > 0 ? (await surveyStock(runtime, 'headless'))?.tools : []
    if (tools && !casebook.isPartial)
      await examineMatchers(runtime, matchers, [...tools, ...(presetTools ?? [])], casebook)
    else
      for (const { place } of matchers)
        casebook.note(place, 'this matcher was not examined, since not every tool is known.')
  } finally {
    await dsh.close()
  }
  return { profile, faults: inReadingOrder(distinct(casebook.faults)), notes: [...new Set(casebook.notes)] }
}

/** The modules are imported inside a small DSH, and not started. One that breaks it will break the trial too. */
async function configShapes(dsh: Dsh, modules: string[]): Promise<Record<string, Shape>> {
  if (modules.length === 0) return {}
  try {
    return (await survey(dsh.instance, { profile: 'bare' }, [...new Set(modules)])).shapes
  } catch {
    await assertBoots(dsh.instance.runtime)
    return {}
  }
}

function inReadingOrder(faults: Finding[]): Finding[] {
  return faults.toSorted((a, b) => (a.place ?? '').localeCompare(b.place ?? '', 'en', { numeric: true }))
}
