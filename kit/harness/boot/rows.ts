import type { Report, RowState } from '../../in-dsh/settings.ts'
import { rowsOnStderr } from './stderr.ts'

/** Each row as the kit's watch saw it. DSH's words tell of refusals, and of a boot that ended before the watch could. */
export function rowsOfBoot(reports: Report[], stderr: string): RowState[] {
  const watched = reports.findLast((entry) => entry.type === 'rows')?.rows ?? []
  const said = rowsOnStderr(reports.flatMap((entry) => (entry.type === 'refusal' ? entry.text : [])).join('\n'))
  const told = [...said, ...rowsOnStderr(stderr).filter(({ state }) => state !== 'refused' || said.length === 0)]
  const refusals = new Map(told.filter(({ state }) => state === 'refused').map((row) => [row.id, row]))
  const isWatched = ({ id, name }: RowState): boolean => watched.some((row) => row.id === id || row.name === name)
  const rows = [
    ...watched.map((row) =>
      row.state === 'disabled' && refusals.has(row.id)
        ? { ...refusals.get(row.id), ...row, state: 'refused' as const }
        : row,
    ),
    ...told.filter((row) => !isWatched(row)),
  ]
  // A row that waits for the kit's boot gate alone starts a moment later.
  return [...new Map(rows.map((row) => [`${row.id} ${row.name}`, row])).values()].filter(
    ({ waitsFor }) => waitsFor?.join() !== 'booted',
  )
}

/** Whether the row was meant to run, and does not. */
export function isLeftOut({ state }: RowState): boolean {
  return state !== 'active' && state !== 'disabled'
}
