import type { Paint } from '../../report/terminal/paint.ts'
import { printable } from '../../../files/text.ts'
import { partAtHand, type Selection } from '../selection.ts'
import type { Grading } from '../watch.ts'
import { filesToEdit, renderOutcomes } from './outcome.ts'

export interface Screen {
  selection: Selection
  folder: string
  grading: Grading | undefined
  isGrading: boolean
  /** A hint or the list of lessons, if one was asked for. */
  aside: string | undefined
  bar: string
}

const KEYS = { r: 'rerun', h: 'hint', l: 'list', n: 'next', q: 'quit' }

/** Progress, file and keys come last, so they stay in view however long the rest is. */
export function renderScreen({ selection, folder, grading, isGrading, aside, bar }: Screen, paint: Paint): string {
  const outcomes = grading?.outcomes ?? []
  const current = partAtHand(selection, outcomes)
  const finished = outcomes.every(({ done }) => done) ? 'All done here.' : 'The rest cannot be run here.'
  const status = current ? `File: ${filesToEdit(current, folder)}` : paint('green', `${finished} Press n to go on.`)
  const keys = Object.entries(KEYS).map(([key, action]) => `${paint('bold', key)} ${action}`)
  return [
    renderOutcomes(selection, outcomes, folder, paint, { only: current?.name ?? '' }),
    ...(grading?.messages ? [`${printable(grading.messages)}\n`] : []),
    ...(aside ? [`${aside}\n`] : []),
    bar,
    `${status}${isGrading ? paint('yellow', '  checking…') : ''}`,
    `Keys: ${keys.join(', ')}`,
  ].join('\n')
}
