// The lessons that ship with the kit. Graders and hints come from here, never from a learner's folder.
import { existsSync, readdirSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { kitModule } from '../../files/kit-files.ts'
import { InputError } from '../../files/errors.ts'
import { didYouMean } from '../../files/nearest.ts'
import { type LessonRef, LESSONS } from './edition.ts'
import type { Lesson, Part } from './lesson.ts'

/** A lesson's id is the name of its folder, such as `02-tools`. */
export function lessonIds(): string[] {
  return readdirSync(LESSONS)
    .filter((name) => /^\d\d-/.test(name) && existsSync(graderOf(name)))
    .toSorted()
}

export async function loadLesson({ id, edition }: LessonRef): Promise<Lesson> {
  const own = graderOf(`${edition}/${id}`)
  return (await import(pathToFileURL(existsSync(own) ? own : graderOf(id)).href)).default
}

/** Takes `2`, `02`, `tools`, `02-tools`, or a path that ends in one of those. */
export function findLesson(word: string): string {
  const ids = lessonIds()
  const wanted = word.replace(/\/+$/, '').split('/').at(-1)?.toLowerCase() ?? ''
  const id = ids.find((one) => [one, one.slice(0, 2), one.slice(3), String(numberOf(one))].includes(wanted))
  if (id) return id
  const guess = didYouMean(wanted, [...ids, ...ids.map((one) => one.slice(3))])
  throw new InputError(`there is no lesson "${word}".${guess} The lessons are: ${ids.join(', ')}.`)
}

/** Takes a part's number or its name. */
export function findPart(id: string, { parts }: Lesson, word: string): Part {
  const part = parts.find(({ name }, index) => word === name || Number(word) === index + 1)
  if (part) return part
  const known = parts.map(({ name }, index) => `${index + 1} (${name})`).join(', ')
  throw new InputError(`lesson ${id} has no part "${word}". Its parts are: ${known}.`)
}

function numberOf(id: string): number {
  return Number(id.slice(0, 2))
}

function graderOf(folder: string): string {
  return kitModule(`lessons/${folder}/verify`)
}
