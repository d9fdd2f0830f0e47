import { type Range, showRange, unmet } from '../runtimes/range.ts'
import type { Finding } from './finding.ts'

/** For a plugin that was loaded although its range excludes the runtime. */
export function rangeWarning(range: Range, version: string, isExempted: boolean): Finding {
  const excludes = `The plugin's range ${showRange(unmet(range, version))} excludes DSH ${version}.`
  const cure = `If it works there, admit it in package.json, with "engines": { "dsh": "…" }.`
  return isExempted
    ? { code: 'range-ignored', cause: `${excludes} It ran only under an exemption; its users' DSH refuses it.`, cure }
    : {
        code: 'range-unmet',
        cause: `${excludes} This DSH loads it all the same; one with a version gate would not.`,
        cure,
      }
}
