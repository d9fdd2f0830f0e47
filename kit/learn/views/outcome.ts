import { join } from 'node:path'
import { shownPath } from '../../../files/files.ts'
import type { Paint } from '../../report/terminal/paint.ts'
import { hanging, printable } from '../../../files/text.ts'
import type { PartOutcome, StepOutcome } from '../grading/outcome.ts'
import type { Part } from '../lesson.ts'
import { addressOf, type Selection } from '../selection.ts'

const MARGIN = ' '.repeat(6)

/**
 * Each part with its steps, or with `only`, that part's steps and a line for each other part.
 * Only a part's first trouble is spelt out, since the later ones mostly follow from it.
 */
export function renderOutcomes(
  selection: Selection,
  outcomes: PartOutcome[],
  folder: string,
  paint: Paint,
  { only }: { only?: string } = {},
): string {
  const parts = selection.parts.flatMap((part) => {
    const outcome = outcomes.find((one) => one.part === part.name)
    if (!outcome) return []
    const heading = `${addressOf(selection, part)} ${part.title}`
    if (only !== undefined && only !== part.name) return `${heading}: ${stateOf(outcome, paint)}`
    const steps = renderSteps(outcome, paint)
    return [`${paint('bold', heading)}  ${paint('dim', filesToEdit(part, folder))}`, ...steps].join('\n')
  })
  const title = paint('bold', `${selection.id}: ${selection.lesson.title}`)
  return `${title}\n\n${parts.join(only === undefined ? '\n\n' : '\n')}\n`
}

function stateOf({ done, missing }: PartOutcome, paint: Paint): string {
  if (missing.length > 0) return `not run, for lack of ${missing.join(', ')}`
  return done ? paint('green', 'done') : 'not done'
}

export function filesToEdit({ edit }: Part, folder: string): string {
  return edit.map((name) => printable(shownPath(join(folder, name)))).join(', ')
}

function renderSteps({ steps, problem, slips, missing, notes }: PartOutcome, paint: Paint): string[] {
  const firstFailed = steps.find(({ state }) => state === 'failed')
  const stoppedAt = steps.find(({ state }) => state === 'unchecked')
  const stop = missing.length > 0 ? `Not run: this machine or this DSH lacks ${missing.join(', ')}.` : problem
  const stopLines = stop === undefined ? [] : [hanging(MARGIN, stop)]
  return [
    ...slips.map((slip) => paint('red', hanging('  Your code threw at ', printable(slip)))),
    ...steps.flatMap((step) => [
      stepLine(step, step === stoppedAt && problem !== undefined, paint),
      ...(step === firstFailed ? renderFailure(step, paint) : []),
      ...(step === stoppedAt ? stopLines : []),
    ]),
    ...(stoppedAt ? [] : stopLines),
    ...notes.map((note) => paint('dim', hanging('  note: ', note))),
  ]
}

function stepLine({ state, title }: StepOutcome, stoppedHere: boolean, paint: Paint): string {
  if (state === 'done') return `  ${paint('green', '✓ done    ')} ${title}`
  if (state === 'failed' || stoppedHere) return `  ${paint('red', '✗ not done')} ${title}`
  return paint('dim', `  · not done ${title} (not reached)`)
}

function renderFailure({ failures: [first] }: StepOutcome, paint: Paint): string[] {
  if (!first) return []
  return [
    hanging(`${MARGIN}expected: `, first.expected),
    hanging(`${MARGIN}observed: `, first.observed),
    ...(first.advice ? [paint('yellow', hanging(MARGIN, first.advice))] : []),
  ]
}
