// The course is written for the newest line of DSH. For an older line, `lessons/LINE/` and `solutions/LINE/` hold only
// the files that differ, so a course that was started there keeps its exercises.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import picomatch from 'picomatch'
import { globSync } from 'tinyglobby'
import { KIT_ROOT } from '../../files/kit-files.ts'
import { type LineName, NEWEST } from '../harness/lines/index.ts'

export const LESSONS: string = join(KIT_ROOT, 'lessons')
export const SOLUTIONS: string = join(KIT_ROOT, 'solutions')

/** What stays with the kit when an exercise is handed out. */
const GRADER_FILES = ['verify.ts', 'hints.md', 'grader/**', 'probes/**']

/** One lesson, as written for one line. */
export interface LessonRef {
  /** The name of its folder, such as `02-tools`. */
  id: string
  edition: LineName
}

interface OlderEdition {
  /** Later lessons exist only for the newest line. */
  lastLesson: string
  /** The newest edition's files that this one does not have, as `id/glob`. */
  without: string[]
}

/** The lesson as a course of this edition has it. */
export function lessonIn(edition: LineName, id: string): LessonRef {
  return { id, edition: edition !== NEWEST && id <= olderEdition(edition).lastLesson ? edition : NEWEST }
}

/** The folders of a lesson on a shelf, the one that wins last. */
export function layersOf(shelf: string, { id, edition }: LessonRef): string[] {
  return [join(shelf, id), join(shelf, edition, id)].filter((folder) => existsSync(folder))
}

/** The path of each file of an exercise or a solution, by its name in the lesson's folder. */
export function shelved(shelf: string, lesson: LessonRef): Map<string, string> {
  const isAbsent = picomatch(lesson.edition === NEWEST ? [] : olderEdition(lesson.edition).without, { dot: true })
  const files = layersOf(shelf, lesson).flatMap((folder) => [...filesOf(folder)])
  return new Map(files.filter(([name]) => !isAbsent(`${lesson.id}/${name}`)))
}

/** The same for a learner's folder. */
export function filesOf(folder: string): Map<string, string> {
  const ignore = [...GRADER_FILES, '**/node_modules/**', '**/.data/**', '**/.git/**']
  const names = globSync('**', { cwd: folder, dot: true, ignore }).toSorted()
  return new Map(names.map((name) => [name, join(folder, name)]))
}

function olderEdition(edition: LineName): OlderEdition {
  return JSON.parse(readFileSync(join(LESSONS, edition, 'edition.json'), 'utf8'))
}
