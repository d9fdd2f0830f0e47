// How a learner's files differ from the kit's: shown against the solution, or undone against the exercise.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { InputError, messageOf } from '../../../files/errors.ts'
import { readText, shownPath } from '../../../files/files.ts'
import { LESSONS, shelved, SOLUTIONS } from '../edition.ts'
import type { Selection } from '../selection.ts'
import { type Course, STATE_FOLDER } from './course.ts'
import { handOut } from './init.ts'
import { NEWEST } from '../../harness/lines/index.ts'

/** A unified diff from the learner's files to the solution; empty where they are the same. */
export function diffToSolution({ root }: Course, selection: Selection): string {
  const { id } = selection
  const textOf = (path: string): string => (existsSync(path) ? readText(path).replaceAll('\r\n', '\n') : '')
  const diffs = filesIn(SOLUTIONS, selection).map(([name, solution]) => {
    const [theirs, ours] = [textOf(join(root, id, name)), textOf(solution)]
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
    // An older edition shares most pages with the newest, so the page that it was handed out with is the better one.
    const isKept = (name: string): boolean =>
      name === 'README.md' && selection.edition !== NEWEST && existsSync(join(folder, name))
    const files = filesIn(LESSONS, selection).filter(
      ([name, stub]) => !isKept(name) && !isSame(join(folder, name), stub),
    )
    const restored = files.map(([name]) => name)
    const changed = restored.filter((name) => existsSync(join(folder, name)))
    const backup = changed.length > 0 ? backUp(course, id, changed) : undefined
    for (const [name, stub] of files) handOut(stub, join(folder, name))
    return { restored, backup }
  } catch (error) {
    throw new InputError(`${shownPath(folder)}: cannot reset the lesson: ${messageOf(error)}`, { cause: error })
  }
}

export function backUp({ root }: Course, id: string, names: string[]): string {
  const backups = join(root, STATE_FOLDER, 'backups')
  mkdirSync(backups, { recursive: true })
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '')
  const backup = mkdtempSync(join(backups, `${id}-${time}-`))
  for (const name of names) cpSync(join(root, id, name), join(backup, name), { dereference: true })
  return backup
}

/** All files of the lesson, or where one part is selected, that part's. */
function filesIn(shelf: string, selection: Selection): [name: string, path: string][] {
  const { lesson, parts } = selection
  const isWhole = parts.length === lesson.parts.length
  return [...shelved(shelf, selection)].filter(([name]) => isWhole || parts.some(({ edit }) => edit.includes(name)))
}

export function isSame(theirs: string, ours: string): boolean {
  return existsSync(theirs) && readFileSync(theirs).equals(readFileSync(ours))
}
