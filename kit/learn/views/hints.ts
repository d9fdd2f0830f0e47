import type { Paint } from '../../report/terminal/paint.ts'
import { indent } from '../../../files/text.ts'
import type { Revealed } from '../hints.ts'
import { addressOf, type Selection } from '../selection.ts'

export function renderHints(selection: Selection, { part, hints, total }: Revealed, paint: Paint): string {
  const address = addressOf(selection, part)
  const blocks = hints.map(
    (hint, index) => `${paint('bold', `Hint ${index + 1} of ${total} for ${address}`)}\n${indent(hint)}`,
  )
  const last = `That was the last hint. To compare with the solution: dsh-kit learn solution ${address}`
  return [...blocks, ...(hints.length === total ? [last] : [])].join('\n\n')
}
