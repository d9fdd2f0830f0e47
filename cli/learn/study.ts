// The subcommands that start no DSH.
import type { Command } from 'commander'
import { shownPath } from '../../files/files.ts'
import { diffToSolution, resetExercise } from '../../kit/learn/course/changes.ts'
import { revealHint } from '../../kit/learn/hints.ts'
import { allLessons } from '../../kit/learn/selection.ts'
import { renderHints } from '../../kit/learn/views/hints.ts'
import { renderBar, renderList, renderParts } from '../../kit/learn/views/standing.ts'
import { printable } from '../../files/text.ts'
import { redact } from '../../kit/secrets/redact.ts'
import { addDirOption, addLessonArguments, contextOf, type LessonOptions, paint, print, subcommand } from './context.ts'

type Word = string | undefined

export function defineList(learn: Command): void {
  const command = subcommand(learn, 'list', "List the lessons, or one lesson's parts, and what is done.", [
    'list',
    'list 09',
  ])
  addDirOption(command.argument('[lesson]', 'a number or a name')).action(
    async (word: Word, options: LessonOptions) => {
      const { course, progress, selection } = await contextOf(word, options, { needsCourse: false })
      if (word !== undefined) return console.log(renderParts(selection, progress, paint))
      const lessons = await allLessons(course)
      console.log(`${renderList(lessons, progress, paint)}\n\n${renderBar(lessons, progress, paint)}`)
    },
  )
}

export function defineHint(learn: Command): void {
  const command = subcommand(learn, 'hint', 'Show one more hint for the first part that is not done.', [
    'hint',
    'hint 02.2',
  ])
  addLessonArguments(command).action(async (word: Word, options: LessonOptions) => {
    const { progress, selection } = await contextOf(word, options)
    print(renderHints(selection, await revealHint(progress, selection), paint))
  })
}

export function defineSolution(learn: Command): void {
  const command = subcommand(learn, 'solution', 'Show the solution as a diff from your files. It changes nothing.', [
    'solution 02',
  ])
  addLessonArguments(command).action(async (word: Word, options: LessonOptions) => {
    const { course, selection } = await contextOf(word, options)
    const diff = printable(redact(diffToSolution(course, selection))).trimEnd()
    const coloured = diff.replace(/^[+-].*/gm, (line) => paint(line.startsWith('+') ? 'green' : 'red', line))
    console.log(coloured || 'Your files are the same as the solution.')
  })
}

export function defineReset(learn: Command): void {
  const command = subcommand(learn, 'reset', "Put a lesson's exercise back, and keep your version as a backup.", [
    'reset 02',
  ])
  addLessonArguments(command).action(async (word: Word, options: LessonOptions) => {
    const { course, progress, selection } = await contextOf(word, options)
    const { id, lesson, parts } = selection
    const { restored, backup } = resetExercise(course, selection)
    // Parts can share a file.
    const undone = lesson.parts.filter(
      (part) => parts.includes(part) || part.edit.some((name) => restored.includes(name)),
    )
    await progress.update(id, Object.fromEntries(undone.map(({ name }) => [name, { done: false, hints: 0 }])))
    console.log(restored.length > 0 ? `Restored in ${id}: ${restored.join(', ')}` : `${id} is as it was handed out.`)
    if (backup) console.log(`Your version is kept in ${shownPath(backup)}`)
  })
}
