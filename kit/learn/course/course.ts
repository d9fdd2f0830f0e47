import { existsSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import { shownPath } from '../../../files/files.ts'
import { lessonIds } from '../catalogue.ts'

/** The folder, inside a course, that holds progress and backups. `learn init` makes it. */
export const STATE_FOLDER = '.progress'

/** A folder of lesson folders. */
export interface Course {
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
  const ids = lessonIds()
  for (let root = resolve(start); ; root = dirname(root)) {
    const isLearners = existsSync(join(root, STATE_FOLDER))
    if (ids.some((id) => existsSync(join(root, id)))) {
      const [first] = relative(root, resolve(start)).split(sep)
      return { root, isLearners, here: ids.find((id) => id === first) }
    }
    if (root === dirname(root)) return undefined
  }
}

export function lessonFolder({ root }: Course, id: string): string {
  const folder = join(root, id)
  if (existsSync(folder)) return folder
  throw new InputError(
    `${shownPath(folder)}: this lesson is not in your course. Add it, keeping your work: dsh-kit learn init ${shownPath(root)}`,
  )
}
