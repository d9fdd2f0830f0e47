// How a learner's files differ from the kit's: shown against the solution, or undone against the exercise.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { InputError, messageOf } from '../../../files/errors.ts'
import { readText, shownPath } from '../../../files/files.ts'
import { filesOf, LESSONS, SOLUTIONS } from '../catalogue.ts'
import type { Selection } from '../selection.ts'
import { type Course, STATE_FOLDER } from './course.ts'
import { handOut } from './init.ts'

/** A unified diff from the learner's files to the solution; empty where they are the same. */
export function diffToSolution({ root }: Course, selection: Selection): string {
  const { id } = selection
  const textOf = (path: string): string => (existsSync(path) ? readText(path).replaceAll('\r\n', '\n') : '')
  const diffs = filesIn(SOLUTIONS, selection).map((name) => {
    const [theirs, ours] = [textOf(join(root, id, name)), textOf(join(SOLUTIONS, id, name))]
    if (theirs === ours) return ''
    const options = { headerOptions: FILE_HEADERS_ONLY }
    return createTwoFilesPatch(`yours/${name}`, `solution/${name}`, theirs, ours, undefined, undefined, options)
  })
  return diffs.join('')
}

/** Puts the exercise's files back, after copying the changed ones to a new backup. Files of the learner's own stay. */
export function resetExercise(course: Course, selection: Selection): { restored: string[]; backup?: string } {
  const { id } = selection
  const folder = join(course.root, id)
  if (!course.isLearners) {
    throw new InputError(`${shownPath(course.root)}: "learn init" did not make this folder, so nothing in it is reset.`)
  }
  try {
    const isSame = (name: string): boolean =>
      existsSync(join(folder, name)) && readFileSync(join(folder, name)).equals(readFileSync(join(LESSONS, id, name)))
    const restored = filesIn(LESSONS, selection).filter((name) => !isSame(name))
    const changed = restored.filter((name) => existsSync(join(folder, name)))
    const backup = changed.length > 0 ? backUp(course, id, changed) : undefined
    for (const name of restored) handOut(join(LESSONS, id, name), join(folder, name))
    return { restored, backup }
  } catch (error) {
    throw new InputError(`${shownPath(folder)}: cannot reset the lesson: ${messageOf(error)}`, { cause: error })
  }
}

function backUp({ root }: Course, id: string, names: string[]): string {
  const backups = join(root, STATE_FOLDER, 'backups')
  mkdirSync(backups, { recursive: true })
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '')
  const backup = mkdtempSync(join(backups, `${id}-${time}-`))
  for (const name of names) cpSync(join(root, id, name), join(backup, name), { dereference: true })
  return backup
}

/** All files of the lesson, or where one part is selected, that part's. */
function filesIn(shelf: string, { id, lesson, parts }: Selection): string[] {
  const isWhole = parts.length === lesson.parts.length
  return filesOf(join(shelf, id)).filter((name) => isWhole || parts.some(({ edit }) => edit.includes(name)))
}
