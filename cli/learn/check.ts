import type { Command } from 'commander'
import { shownPath } from '../../files/files.ts'
import { lessonFolder } from '../../kit/learn/course/course.ts'
import { linksAreBroken } from '../../kit/learn/course/links.ts'
import { needsWork, type PartOutcome } from '../../kit/learn/grading/outcome.ts'
import { addressOf, firstUndone, partAtHand, undoneParts } from '../../kit/learn/selection.ts'
import { renderOutcomes } from '../../kit/learn/views/outcome.ts'
import { startLiveLine } from '../../kit/report/terminal/live-line.ts'
import type { RuntimeOptions } from '../runtime-option.ts'
import * as shared from './context.ts'

type CheckOptions = shared.LessonOptions & RuntimeOptions & { json?: boolean }

export function defineCheck(learn: Command): void {
  const description = 'Grade your code by what the real DSH does with it.'
  const command = shared.subcommand(learn, 'check', description, ['check 02', 'check automation --part 2'])
  shared.addLessonArguments(command).option('--json', 'print the outcome as JSON')
  shared.addGradingOptions(command).action(async (word: string | undefined, options: CheckOptions) => {
    const context = await shared.contextOf(word, options)
    const { course, progress, selection } = context
    const folder = lessonFolder(course, selection.id)
    if (course.isLearners && linksAreBroken(course.root)) {
      shared.warn(`your editor cannot find its types. Renew the links: dsh-kit learn init ${shownPath(course.root)}`)
    }

    const outcomes = await shared.onGradingRuntime(course, selection.id, options, async () => {
      // Loaded only now, since the harness would slow down the subcommands that grade nothing.
      const { grade } = await import('../../kit/learn/grading/grade.ts')
      const live = startLiveLine(process.stderr, () => `checking ${selection.id}`)
      return grade(folder, selection.parts).finally(live.stop)
    })
    const ran = outcomes.filter(({ missing }) => missing.length === 0)
    await progress.update(selection.id, Object.fromEntries(ran.map(({ part, done }) => [part, { done }])))

    if (options.json) console.log(JSON.stringify({ format: 1, parts: outcomes }, null, 2))
    else
      shared.print(`${renderOutcomes(selection, outcomes, folder, shared.paint)}\n${await verdict(context, outcomes)}`)
    process.exitCode = outcomes.some(needsWork) ? 1 : ran.length < outcomes.length ? 3 : 0
  })
}

async function verdict({ course, progress, selection }: shared.Context, outcomes: PartOutcome[]): Promise<string> {
  const steps = outcomes.flatMap((outcome) => outcome.steps)
  const tally = `${steps.filter(({ state }) => state === 'done').length} of ${steps.length} steps done.`
  const stuck = partAtHand(selection, outcomes)
  if (stuck) return `${tally} For a hint: dsh-kit learn hint ${addressOf(selection, stuck)}`
  if (outcomes.some(({ done }) => !done)) return `${tally} The rest cannot be run here.`
  const [nextPart] = undoneParts(progress, selection.id, selection.lesson.parts)
  if (nextPart) return `${tally} Next: part ${addressOf(selection, nextPart)}, ${nextPart.title}`
  const next = await firstUndone(course, progress, selection.id)
  return `${tally} ${next ? `Lesson complete. Next: ${next}/README.md` : 'You have finished the course.'}`
}
