import { existsSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import { readText, shownPath, writeText } from '../../../files/files.ts'
import { LINE_NAMES, type LineName, NEWEST } from '../../harness/lines/index.ts'
import { type Choice, chooseDsh } from '../../runtimes/choose.ts'
import { LOCKED } from '../../runtimes/locks.ts'
import { readPackage } from '../../runtimes/packages.ts'
import { lessonIds } from '../catalogue.ts'
import { LESSONS, lessonIn, SOLUTIONS } from '../edition.ts'

/** The folder, inside a course, that holds progress and backups. `learn init` makes it. */
export const STATE_FOLDER = '.progress'
const RECORD = join(STATE_FOLDER, 'course.json')

/** The first kit had one edition, and wrote no record. */
const UNRECORDED: LineName = '0.1'

/** What a course says of itself. */
export interface CourseRecord {
  /** The line of DSH for which its exercises were handed out. */
  edition: LineName
  /** As `--dsh`. */
  dsh?: string
}

/** A folder of lesson folders. */
export interface Course extends CourseRecord {
  root: string
  /** False for lessons that `learn init` did not lay out, such as the kit's own: nothing is written there. */
  isLearners: boolean
  /** The lesson whose folder the search began in. */
  here: string | undefined
}

/** The course that holds `start`, if any does. */
export function findCourse(start = '.'): Course | undefined {
  if (!statSync(start, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`${start}: no such folder. Make a course there with: dsh-kit learn init ${start}`)
  }
  for (let root = resolve(start); ; root = dirname(root)) {
    const course = courseAt(root)
    const [first] = relative(root, resolve(start)).split(sep)
    if (course) return { ...course, here: lessonIds().find((id) => id === first) }
    if (root === dirname(root)) return undefined
  }
}

export function courseAt(root: string): Course | undefined {
  if (!lessonIds().some((id) => existsSync(join(root, id)))) return undefined
  return { root, isLearners: existsSync(join(root, STATE_FOLDER)), here: undefined, ...readRecord(root) }
}

export function lessonFolder({ root }: Course, id: string): string {
  const folder = join(root, id)
  if (existsSync(folder)) return folder
  throw new InputError(
    `${shownPath(folder)}: this lesson is not in your course. Add it, keeping your work: dsh-kit learn init ${shownPath(root)}`,
  )
}

/** The DSH that grades a lesson when no flag names one. */
export function dshFor({ root, edition, dsh }: Course, id: string): Choice {
  if (lessonIn(edition, id).edition !== edition) return chooseDsh({ named: LOCKED[0], stance: 'newest' })
  // `dsh-kit shell` reads package.json, so that wins: a command by hand and its grade then agree.
  const named = readPackage(root)?.manifest?.dshKit ? undefined : dsh
  const { hint, ...choice } = chooseDsh({ named, stance: edition === NEWEST ? 'newest' : 'stored', from: root })
  return hint ? { ...choice, hint: `This course was started on DSH ${choice.dsh}. ${howToMove(root)}` } : choice
}

export function howToMove(root: string): string {
  return `To move it to ${LOCKED[0]}, keeping your work: dsh-kit learn upgrade --dir ${shownPath(root)}`
}

export function writeRecord(root: string, record: CourseRecord): void {
  writeText(join(root, RECORD), `${JSON.stringify({ format: 1, ...record }, null, 2)}\n`)
}

function readRecord(root: string): CourseRecord {
  const path = join(root, RECORD)
  if (!existsSync(path)) {
    const isCurrent = [LESSONS, SOLUTIONS].includes(root) || readPackage(root)?.manifest?.dshKit
    return { edition: isCurrent && !existsSync(join(root, STATE_FOLDER)) ? NEWEST : UNRECORDED }
  }
  const text = readText(path)
  try {
    const { edition, dsh } = JSON.parse(text)
    if (LINE_NAMES.includes(edition) && ['string', 'undefined'].includes(typeof dsh)) return { edition, dsh }
  } catch {
    // The message below serves for this too.
  }
  throw new InputError(
    `${shownPath(path)} is damaged, or from a newer kit. For a course on DSH ${LOCKED[0]}, write: ` +
      JSON.stringify({ format: 1, edition: NEWEST, dsh: LOCKED[0] }),
  )
}
