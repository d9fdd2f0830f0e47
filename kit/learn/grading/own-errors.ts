// The learner's own errors, which explain a failed step better than the step can. DSH 0.2 only leaves a broken row out.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { kitModule } from '../../../files/kit-files.ts'
import { readYaml } from '../../../files/yaml-file.ts'
import { diagnoseBoot } from '../../diagnose/index.ts'
import { PLUGIN_WATCH } from '../../harness/instance.ts'
import { type Ending, endingOf } from '../../harness/run.ts'
import { rowsToBlame } from '../../harness/survey/stock.ts'
import { findingText } from '../../report/wording.ts'
import type { Dsh } from '../../testing/dsh.ts'
import { isLeftOut } from '../../harness/boot/rows.ts'
import { assertBoots } from '../../harness/health.ts'
import { findStockRow } from '../../harness/home/stock-rows.ts'

/** The modules that note, inside DSH, what the learner's code throws. */
export const WATCHES: string[] = [PLUGIN_WATCH, kitModule('kit/in-dsh/slip-watch')]

export interface Opened {
  dsh: Dsh
  leavesOut: string[]
}

/** Throws for the first of these files that is no valid YAML. DSH's parser would blame the indentation. */
export function assertReadable(folder: string, names: string[]): void {
  const paths = names.filter((name) => /\.ya?ml$/.test(name)).map((name) => join(folder, name))
  for (const path of paths.filter(existsSync)) readYaml(path)
}

/** Why DSH booted without a row that it was given, if it did. Throws if it does not boot by itself either. */
export async function describeLeftOut(opened: Opened[]): Promise<string | undefined> {
  for (const { dsh, leavesOut } of opened) {
    const { runtime, line } = dsh.instance
    if (line.core.pendingRowFailsBoot) continue
    for (const ending of endingsOf(dsh)) {
      // The profile of a DSH that the learner's program started is not known. That of the web has every stock row.
      const boot = ending.boot ?? ({ profile: 'web' } as Ending['boot'])
      const blamed = await rowsToBlame(runtime, { rows: ending.rows, boot })
      // A row that waits is seldom the one at fault.
      const culprits = blamed.filter(({ id }) => !leavesOut.includes(id))
      const row = culprits.find(({ state }) => state !== 'pending') ?? culprits[0]
      if (!row) continue
      if (findStockRow(runtime, row.id)?.name === row.name) await assertBoots(runtime, 'bare')
      const findings = await diagnoseBoot(
        { ...ending, rows: ending.rows.filter((one) => !isLeftOut(one) || one === row) },
        runtime,
      )
      return [`DSH left the row "${row.id}" out.`, ...findings.map(findingText)].join('\n')
    }
  }
  return undefined
}

/** What the code in `folder` threw by mistake, each as `file:line: error`. */
export function slipsIn(folder: string, opened: Opened[]): string[] {
  const incidents = opened.flatMap(({ dsh }) => endingsOf(dsh)).flatMap((ending) => ending.incidents)
  const own = incidents.filter(({ kind, place }) => kind === 'caught' && place?.startsWith(folder))
  return [...Map.groupBy(own, ({ place }) => place)].map(([place, [first]]) => `${place}: ${first?.text}`)
}

/** With no stderr, so a boot that DSH gave up has no rows here: that is told as a failed boot. */
function endingsOf({ instance }: Dsh): Ending[] {
  return instance.plans.map((plan) => endingOf({ ...plan, incidentsRead: 0 }, {}))
}
