// Moves a course to the newest edition. Progress stays, and so does each file that the learner has changed.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../../files/errors.ts'
import { shownPath, writeText } from '../../../files/files.ts'
import { NEWEST } from '../../harness/lines/index.ts'
import { readPackage } from '../../runtimes/packages.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { lessonIds } from '../catalogue.ts'
import { LESSONS, lessonIn, shelved, SOLUTIONS } from '../edition.ts'
import { backUp, isSame } from './changes.ts'
import { type Course, writeRecord } from './course.ts'
import { asJson, handOut, initCourse } from './init.ts'
import { unlinkModules } from './links.ts'

export interface Upgraded {
  /** How many files that the learner had not touched were replaced. */
  replaced: number
  /** The learner's own versions of files whose exercise or solution differs now, as `id/name`. */
  toPort: string[]
}

export async function upgradeCourse(course: Course, runtime: Runtime): Promise<Upgraded> {
  const { root } = course
  if (!course.isLearners) throw new InputError(`${shownPath(root)}: "learn init" did not make this folder.`)
  const manifest = readPackage(root)?.manifest
  const upgraded: Upgraded = { replaced: 0, toPort: [] }

  for (const id of course.edition === NEWEST ? [] : lessonIds()) {
    const before = shelved(LESSONS, lessonIn(course.edition, id))
    const after = shelved(LESSONS, lessonIn(NEWEST, id))
    for (const [name, old] of before) {
      const [theirs, current] = [join(root, id, name), after.get(name)]
      if (!current || !existsSync(theirs) || isSame(theirs, current)) continue
      // A page is the kit's text, and the one that was handed out may be older than either edition.
      if (name === 'README.md' && !isSame(theirs, old)) backUp(course, id, [name])
      if (name === 'README.md' || isSame(theirs, old)) {
        handOut(current, theirs)
        upgraded.replaced += 1
      } else if (!isSame(old, current) || solvedOtherwise(course, id, name)) upgraded.toPort.push(`${id}/${name}`)
    }
  }

  const record = { edition: NEWEST, dsh: runtime.version }
  if (manifest) writeText(join(root, 'package.json'), asJson({ ...manifest, dshKit: { dsh: record.dsh } }))
  writeRecord(root, record)
  unlinkModules(root)
  await initCourse(root, runtime, record)
  return upgraded
}

function solvedOtherwise({ edition }: Course, id: string, name: string): boolean {
  return shelved(SOLUTIONS, lessonIn(edition, id)).get(name) !== shelved(SOLUTIONS, lessonIn(NEWEST, id)).get(name)
}
