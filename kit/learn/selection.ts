import { InputError } from '../../files/errors.ts'
import { findLesson, findPart, lessonIds, loadLesson } from './catalogue.ts'
import type { Course } from './course/course.ts'
import type { Progress } from './course/progress.ts'
import { type LessonRef, lessonIn } from './edition.ts'
import { needsWork, type PartOutcome } from './grading/outcome.ts'
import type { Lesson, Part } from './lesson.ts'

/** A lesson, and those of its parts that a command is about. */
export interface Selection extends LessonRef {
  lesson: Lesson
  parts: Part[]
}

/** Takes `09`, or `09.2` for a part. With no word: the lesson whose folder this is, else the first that is not done. */
export async function select(course: Course, progress: Progress, word?: string, partWord?: string): Promise<Selection> {
  const [, name = word, suffix] = /^(.*[^./])\.([\w-]+)$/.exec(word ?? '') ?? []
  if (suffix && partWord) throw new InputError(`"${word}" names a part already. Leave out --part.`)
  const id = name
    ? findLesson(name)
    : (course.here ?? (await firstUndone(course, progress)) ?? lessonIds().at(-1) ?? '')
  const whole = await wholeLesson(course, id)
  const wanted = suffix ?? partWord
  return wanted === undefined ? whole : { ...whole, parts: [findPart(id, whole.lesson, wanted)] }
}

export function undoneParts(progress: Progress, id: string, parts: Part[]): Part[] {
  return parts.filter(({ name }) => !progress.of(id, name).done)
}

export function partAtHand({ parts }: Selection, outcomes: PartOutcome[]): Part | undefined {
  return parts.find((_part, index) => needsWork(outcomes[index]))
}

/** The first lesson with work left, from the one after `after` on and then from the start. */
export async function firstUndone(course: Course, progress: Progress, after = ''): Promise<string | undefined> {
  const ids = lessonIds()
  for (const id of [...ids.filter((one) => one > after), ...ids.filter((one) => one <= after)]) {
    if (undoneParts(progress, id, (await wholeLesson(course, id)).parts).length > 0) return id
  }
  return undefined
}

/** How a command line names a part: `09.2`. */
export function addressOf({ id, lesson }: Selection, part: Part): string {
  return `${id.slice(0, 2)}.${lesson.parts.indexOf(part) + 1}`
}

async function wholeLesson({ edition }: Course, id: string): Promise<Selection> {
  const ref = lessonIn(edition, id)
  const lesson = await loadLesson(ref)
  return { ...ref, lesson, parts: lesson.parts }
}

export function allLessons(course: Course): Promise<Selection[]> {
  return Promise.all(lessonIds().map((id) => wholeLesson(course, id)))
}
