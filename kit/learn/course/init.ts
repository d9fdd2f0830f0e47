import { lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { InputError, messageOf } from '../../../files/errors.ts'
import { writeText } from '../../../files/files.ts'
import { writeWhole } from '../../../files/write.ts'
import { lineNameOf, NEWEST } from '../../harness/lines/index.ts'
import { LOCKED } from '../../runtimes/locks.ts'
import { resolveRuntime } from '../../runtimes/resolve.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { lessonIds } from '../catalogue.ts'
import { LESSONS, lessonIn, shelved } from '../edition.ts'
import { courseAt, type CourseRecord, writeRecord } from './course.ts'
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

/** The pages and types that stand beside the lessons of the newest edition. */
export const COURSE_FILES = ['README.md', 'plugin-api.md', 'dsh.d.ts']

export const asJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`

export function manifestFor(dsh?: string): string {
  return asJson({ name: 'dsh-course', private: true, type: 'module', dshKit: dsh && { dsh } })
}

export interface Added extends CourseRecord {
  added: number
  kept: number
}

/** A course that is made for this runtime. `spec` is how the user named it. */
export function recordFor({ version, location }: Runtime, spec: string): CourseRecord {
  const isRelease = spec.endsWith(version) || LOCKED.includes(version)
  return { edition: lineNameOf(version), dsh: isRelease ? version : location }
}

/** Adds whatever of the course `folder` lacks, and renews its links. A course that exists keeps its own record. */
export async function initCourse(folder: string, runtime: Runtime, fresh: CourseRecord): Promise<Added> {
  const root = resolve(folder)
  const existing = courseAt(root)
  const { edition, dsh } = existing ?? fresh
  const lessons = lessonIds().map((id) => lessonIn(edition, id))
  const newer = lessons.filter((lesson) => lesson.edition !== edition).map(({ id }) => id)
  const newest = newer.length > 0 ? await resolveRuntime(LOCKED[0]) : runtime

  const counts = { added: 0, kept: 0 }
  const add = (name: string, write: (path: string) => void): void => {
    const isThere = lstatSync(join(root, name), { throwIfNoEntry: false }) !== undefined
    if (!isThere) write(join(root, name))
    counts[isThere ? 'kept' : 'added'] += 1
  }
  const addText = (name: string, text: string): void => add(name, (path) => writeText(path, text))
  const addProject = (place: string, named: string | undefined, project: object = {}): void => {
    addText(join(place, 'package.json'), manifestFor(named))
    addText(join(place, 'tsconfig.json'), asJson({ compilerOptions: COMPILER_OPTIONS, ...project }))
  }
  try {
    if (!existing?.isLearners) writeRecord(root, { edition, dsh })
    addProject('.', dsh)
    addText('.gitignore', 'node_modules/\n.data/\n')
    for (const name of COURSE_FILES) {
      // On an older line DSH's packages have types of their own, which ours would hide.
      if (edition === NEWEST || name.endsWith('.md')) add(name, (path) => handOut(join(LESSONS, name), path))
    }
    for (const lesson of lessons) {
      for (const [name, source] of shelved(LESSONS, lesson)) add(join(lesson.id, name), (path) => handOut(source, path))
    }
    linkModules(root, runtime)
    // In an older course each of these is a project of its own, so that commands and the editor find the newest DSH.
    for (const id of newer) {
      addProject(id, LOCKED[0], { files: ['node_modules/dsh-kit/kit/lessons/dsh.d.ts'], include: ['.'] })
      linkModules(join(root, id), newest)
    }
  } catch (error) {
    throw new InputError(`${folder}: cannot make a course here: ${messageOf(error)}. Name a folder that you can write.`)
  }
  return { ...counts, edition, dsh }
}

/** Copies all or nothing, and the copy is writable even where the kit is installed read-only. */
export function handOut(source: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true })
  writeWhole(target, readFileSync(source), statSync(source).mode | 0o200)
}
