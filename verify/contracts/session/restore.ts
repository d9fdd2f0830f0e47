// Reads logs with the catalogues of formats that DSH's storage uses, so that many logs cost no files.
import type { SessionEvent } from 'dsh-kit'
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import { AT, ROUTE, said } from './old-payloads.ts'

export const FORMATS_SOURCE = 'packages/session/session-persistence-jsonl/README.md'

/** An event's type and data, and other fields of its row. */
export type Entry = [type: string, data: object, more?: object]

interface Catalog {
  createRestore(
    header: unknown,
    options: object,
  ): { decodeRow(row: unknown): void; finish(): { events: SessionEvent[] } }
}
interface Catalogs {
  createSessionFormatCatalogWithChildren(children: never[]): Catalog
  historicalSessionFormatCatalog: Catalog
}

const SHOWN = /^(?:\w+\/message|tool\/result)$/

/** Events 0 to 3 of a log. */
export const OPENING: Entry[] = [
  ['turn/start', { turn: 1 }],
  ['step/start', AT],
  ['user/message', said('Look.')],
  ['request/header', { header: { config: ROUTE }, reason: 'initial' }],
]

export const closing = (reason: object = { kind: 'completed' }, turn = 1): Entry[] => [
  ['step/end', { turn, step: 1 }],
  ['turn/end', { turn, reason }],
]

export function rowsOf(version: number, entries: Entry[], header: object = {}): object[] {
  return [
    {
      type: 'session',
      version,
      id: 'old',
      createdAt: 1,
      delegationDepth: 0,
      ...(version > 1 && { isSeeded: false }),
      ...header,
    },
    ...entries.map(([type, data, more], seq) => ({
      type,
      seq,
      time: 1000 + seq,
      data,
      ...(SHOWN.test(type) && { surfaceOp: 'append' }),
      ...more,
    })),
  ]
}

/** The events of each log in the newest format, or why it is refused. A subagent's log is read `asChild`, up to format 3. */
export function restore(desk: Desk, logs: object[][], { asChild = false } = {}): Promise<(SessionEvent[] | string)[]> {
  return inside(
    desk,
    async ({ load }, given) => {
      const catalogs: Catalogs = await load('session-format-catalog' as never)
      const catalog = given.asChild
        ? catalogs.historicalSessionFormatCatalog
        : catalogs.createSessionFormatCatalogWithChildren([])
      return given.logs.map(([header, ...rows]) => {
        try {
          const reading = catalog.createRestore(header, { recovery: 'strict', validation: 'current' })
          for (const row of rows) reading.decodeRow(row)
          return reading.finish().events
        } catch (error) {
          return String(error)
        }
      })
    },
    { logs, asChild },
  )
}

/** The events of one log, which must not be refused. */
export async function restored(desk: Desk, rows: object[]): Promise<SessionEvent[]> {
  const [events = []] = await restore(desk, [rows])
  if (typeof events === 'string') throw new Error(events)
  return events
}
