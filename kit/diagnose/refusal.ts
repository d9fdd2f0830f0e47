import { fileOfRow } from '../harness/boot/layers.ts'
import type { Ending } from '../harness/run.ts'
import type { RowState } from '../in-dsh/settings.ts'
import { nearestManifest } from '../runtimes/packages.ts'
import { showRange } from '../runtimes/range.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import type { Finding } from './finding.ts'
import { placeOfText } from './places.ts'
import { byteOrderMark } from './row-failure.ts'

export function diagnoseRefusal(row: RowState, { boot }: Ending, { version }: Runtime): Finding {
  const file = fileOfRow(row, boot)
  const manifest = file && nearestManifest(file)
  const [range = ''] = Object.values(row.ranges ?? {})
  return {
    ...(byteOrderMark(row.id, row.error ?? '') ?? refusalOf(row.id, row.ranges, version, row.error)),
    place: manifest && placeOfText(manifest, JSON.stringify(range)),
    row: row.id,
  }
}

/** Also for a package that `dsh plugin add` turned away. */
export function refusalOf(name: string, ranges: RowState['ranges'], version: string, reason = ''): Finding {
  const why = ranges ? `its range ${showRange(ranges)} excludes ${version}.` : reason
  return {
    code: 'row-refused',
    cause: `DSH ${version} refuses to load "${name}": ${why}`,
    cure: `If it works on this DSH, admit it in package.json: "engines": { "dsh": "…" } overrules the peer ranges, and a prerelease needs a range such as ">=${version}". Otherwise run a DSH that it admits, with --dsh.`,
  }
}
