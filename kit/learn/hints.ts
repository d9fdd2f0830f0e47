import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from '../../files/files.ts'
import type { Progress } from './course/progress.ts'
import { layersOf, type LessonRef, LESSONS } from './edition.ts'
import type { Part } from './lesson.ts'
import { type Selection, undoneParts } from './selection.ts'

export interface Revealed {
  part: Part
  hints: string[]
  total: number
}

/** A part's hints: the numbered list under `## <part name>` in the lesson's `hints.md`. */
export function hintsFor(lesson: LessonRef, part: string): string[] {
  const files = layersOf(LESSONS, lesson).map((folder) => join(folder, 'hints.md'))
  const sections = files.filter(existsSync).flatMap((file) => readText(file).split(/^## /m))
  const section = sections.findLast((text) => text.split('\n', 1)[0]?.trim() === part) ?? ''
  return section
    .split(/^\d+\. /m)
    .slice(1)
    .map((hint) => unwrapped(hint.replace(/^ {3}/gm, '').trim()))
}

/** Joins the lines of each paragraph, for the terminal to break anew. Code stays as it is. */
function unwrapped(markdown: string): string {
  return markdown.replace(/```[^]*?```|(?<=\S)\n(?=[^\s-]|-\S)(?!```)/g, (found) => (found === '\n' ? ' ' : found))
}

/** One hint more than last time, with the earlier ones, for the first selected part that is not done. */
export async function revealHint(progress: Progress, selection: Selection): Promise<Revealed> {
  const { id, parts } = selection
  const part = undoneParts(progress, id, parts)[0] ?? (parts.at(-1) as Part)
  const all = hintsFor(selection, part.name)
  const count = Math.min((progress.of(id, part.name).hints ?? 0) + 1, all.length)
  await progress.update(id, { [part.name]: { hints: count } })
  return { part, hints: all.slice(0, count), total: all.length }
}
