import { join, relative } from 'node:path'
import { messageOf } from '../../../files/errors.ts'
import { readText, shownPath } from '../../../files/files.ts'
import { LIMITS } from '../../../files/limits.ts'
import { lineFinder, nestingOf, parse } from '../../../files/syntax.ts'
import { bundlePatches } from '../../runtimes/packages.ts'
import { Reader } from '../flow/reader.ts'
import { Cell, type Own, propertyOf, type Site } from '../flow/values.ts'
import type { Comparison } from '../surface/compare.ts'
import { Host } from './host.ts'
import { Ledger, type Unresolved, type Use } from './ledger.ts'
import { readPatchUses } from './patch-uses.ts'
import { Sources } from './sources.ts'

export interface SourceUses {
  /** How many files were read. */
  files: number
  uses: Use[]
  unresolved: Unresolved[]
}

/** What the source of the plugin at `path` uses of all that differs. With `label`, places start there. No code of it is run. */
export function readUses(path: string, comparison: Comparison, label?: string): SourceUses {
  const sources = new Sources(path)
  const ledger = new Ledger()
  const host = new Host(comparison, ledger, sources)
  const texts = new Map<string, { text: string; lineAt(offset: number): number }>()
  const attempt = (file: string, read: (text: string) => void): void => {
    try {
      const text = readText(file)
      texts.set(file, { text, lineAt: lineFinder(text) })
      read(text)
    } catch (error) {
      ledger.doubt(
        { file, at: 0, line: 1 },
        () => `The file was not read: ${messageOf(error).replace(`${shownPath(file)}: `, '')}`,
      )
    }
  }

  for (const [file, exports] of sources.modules) attempt(file, (text) => readModule(file, text, exports))
  function readModule(file: string, text: string, exports: Own): void {
    if (nestingOf(text) > LIMITS.sourceDepth) throw new Error(`its brackets nest more than ${LIMITS.sourceDepth} deep.`)
    const { program, error } = parse(file, text)
    if (error) ledger.doubt({ file, at: error.at }, () => `The file does not parse: ${error.message}`)
    new Reader(file, exports, host).readProgram(program)
    const context = host.contextOf({ file })
    context.mount(new Cell(exports), exports.site)
    if (sources.isEntry(file))
      context.mount(new Cell().take(propertyOf(exports, 'default')).take(exports.bases), exports.site)
  }
  for (const patch of bundlePatches(sources.package?.manifest)) {
    const file = join(sources.root, patch)
    attempt(file, () => readPatchUses(file, { comparison, ledger, sources, context: host.contextOf({ file }) }))
  }
  host.finish()

  function placeOf({ file, at, line, seek }: Site): string {
    const { text = '', lineAt = () => 1 } = texts.get(file) ?? {}
    const start = line === undefined ? at : text.split('\n', line - 1).join('\n').length
    const found = seek === undefined ? -1 : text.indexOf(seek, start)
    const name = label === undefined ? shownPath(file) : `${label}/${relative(sources.root, file)}`
    return `${name}:${found === -1 ? (line ?? lineAt(at)) : lineAt(found)}`
  }
  // A plugin with a browser half runs on the web profile.
  const matters = ({ change }: Use): boolean =>
    !(change.what === 'profiles' && sources.hasPage && /\bweb\b/.test(change.now ?? ''))
  return { files: texts.size, uses: ledger.uses(placeOf).filter(matters), unresolved: ledger.unresolved(placeOf) }
}
