import { lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { Runtime } from '../../runtimes/runtime.ts'
import { InputError, messageOf } from '../../../files/errors.ts'
import { writeText } from '../../../files/files.ts'
import { writeWhole } from '../../../files/write.ts'
import { filesOf, LESSONS, lessonIds } from '../catalogue.ts'
import { STATE_FOLDER } from './course.ts'
import { linkModules } from './links.ts'

/** Node runs the files as they are, so the editor must refuse what Node cannot strip. */
const COMPILER_OPTIONS = {
  target: 'es2023',
  lib: ['esnext'],
  module: 'nodenext',
  types: ['node'],
  strict: true,
  noEmit: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  erasableSyntaxOnly: true,
  verbatimModuleSyntax: true,
  skipLibCheck: true,
}

const asJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`

export const PROJECT_FILES = {
  'package.json': asJson({ name: 'dsh-course', private: true, type: 'module' }),
  'tsconfig.json': asJson({ compilerOptions: COMPILER_OPTIONS }),
  '.gitignore': 'node_modules/\n.data/\n',
}

/** Adds whatever of the course `folder` lacks, and renews its links. Gives how many files it added and kept. */
export function initCourse(folder: string, runtime: Runtime): { added: number; kept: number } {
  const root = resolve(folder)
  const counts = { added: 0, kept: 0 }
  const add = (name: string, write: (path: string) => void): void => {
    const isThere = lstatSync(join(root, name), { throwIfNoEntry: false }) !== undefined
    if (!isThere) write(join(root, name))
    counts[isThere ? 'kept' : 'added'] += 1
  }
  try {
    mkdirSync(join(root, STATE_FOLDER), { recursive: true })
    for (const [name, text] of Object.entries(PROJECT_FILES)) add(name, (path) => writeText(path, text))
    for (const name of lessonIds().flatMap((id) => filesOf(join(LESSONS, id)).map((file) => join(id, file)))) {
      add(name, (path) => handOut(join(LESSONS, name), path))
    }
    linkModules(root, runtime)
  } catch (error) {
    throw new InputError(`${folder}: cannot make a course here: ${messageOf(error)}. Name a folder that you can write.`)
  }
  return counts
}

/** Copies all or nothing, and the copy is writable even where the kit is installed read-only. */
export function handOut(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true })
  writeWhole(target, readFileSync(source), statSync(source).mode | 0o200)
}
