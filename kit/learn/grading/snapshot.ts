// Grading works on a copy: a save halfway through changes nothing, and the learner's code cannot litter their folder.
import { isUtf8 } from 'node:buffer'
import { chmodSync, existsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Folder } from '../../harness/home/folder.ts'
import { link } from '../../process/links.ts'
import { tempFolder } from '../../process/temp.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { InputError } from '../../../files/errors.ts'
import { readBytes, shownPath } from '../../../files/files.ts'
import { manifestFor } from '../course/init.ts'
import { hasLinks, linkModules } from '../course/links.ts'
import { filesOf, LESSONS, lessonIn, shelved, SOLUTIONS } from '../edition.ts'
import { lineNameOf } from '../../harness/lines/index.ts'

const MOST_FILES = 2000
/** Larger files are data that a program left behind. They are left out. */
const LARGEST_COPY_BYTES = 1024 * 1024

export interface Snapshot {
  folder: string
  notes: string[]
  /** Puts the learner's own paths in place of the copy's. */
  asTheirs(text: string): string
  remove(): void
}

export function takeSnapshot(original: string, runtime: Runtime): Snapshot {
  const id = basename(original)
  const files = [...filesToGrade(original, runtime)]
  if (files.length > MOST_FILES) {
    throw new InputError(`${shownPath(original)}: over ${MOST_FILES} files. Move out what the lesson does not need.`)
  }
  const temp = tempFolder('course')
  new Folder(temp.path).write('package.json', manifestFor())
  linkModules(temp.path, runtime)
  const copy = new Folder(join(temp.path, id))
  const notes = files.flatMap(([name, path]) => copyFile(path, copy, name) ?? [])
  const installed = join(original, 'node_modules')
  if (existsSync(installed) && !hasLinks(original)) link(installed, copy.at('node_modules'))

  const shown = shownPath(original)
  const spellings = [pathToFileURL(copy.path).href, copy.path, shownPath(copy.path)]
  const asTheirs = (text: string): string =>
    spellings.reduce(
      (result, path) =>
        result.replaceAll(`${path}/`, () => (shown === '.' ? '' : `${shown}/`)).replaceAll(path, () => shown),
      text,
    )
  return { folder: copy.path, notes, asTheirs, remove: temp.remove }
}

/** The kit's own shelves are graded in the runtime's edition. A solution holds only what differs from its exercise. */
function filesToGrade(original: string, runtime: Runtime): Map<string, string> {
  const shelf = dirname(original)
  if (![LESSONS, SOLUTIONS].includes(shelf)) return filesOf(original)
  const lesson = lessonIn(lineNameOf(runtime.version), basename(original))
  return new Map([...shelved(LESSONS, lesson), ...shelved(shelf, lesson)])
}

/** Text loses its BOM and CRLF on the way. Gives a note where that hides a fault. */
function copyFile(source: string, copy: Folder, name: string): string | undefined {
  const { size, mode } = statSync(source)
  if (size > LARGEST_COPY_BYTES) return undefined
  const bytes = readBytes(source)
  const isText = isUtf8(bytes) && !bytes.includes(0)
  const content = isText ? Buffer.from(new TextDecoder().decode(bytes).replaceAll('\r\n', '\n')) : bytes
  chmodSync(copy.write(name, content), mode | 0o200)
  if (!name.endsWith('.sh') || content.equals(bytes)) return undefined
  return `${name} was graded without its BOM or CRLF line ends. To run it by hand, save it with LF and no BOM.`
}
