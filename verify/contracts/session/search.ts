import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { actInside, inside, type Within } from '../../support/trials/inside.ts'
import { archiveTrial as trial, searchable } from './boot.ts'
import { OldLog } from './old-log.ts'

const source = 'packages/session-query/session-query-sqlite/README.md'

// Each search flushes first: DSH gives up on one while a log keeps changing.
async function whoMentions({ services, agent }: Within, query: string): Promise<string[]> {
  await services.sessions.flush(agent.session)
  const { items } = await services.sessionQuery.searchSessions({ query })
  return items.map(({ header, live }) => `${header.id} ${live ? 'open' : 'stored'}`)
}

export default [
  trial({
    id: 'session/search-ranks',
    claim:
      'With its index on, a search gives each session once, by most matches and then the shortest text, with 240 characters around the match.',
    source,
    act: actInside(async ({ services, agent }) => {
      await services.sessions.flush(agent.session)
      const sessionFilters = [{ kind: 'created-at', to: 50 } as const]
      const { items } = await services.sessionQuery.searchSessions({ query: 'KELP', sessionFilters })
      const events = await services.sessionQuery.searchEvents({ sessionId: 'root' as never, query: 'kelp' })
      const long = items.at(-1)?.bestMatch.snippet ?? ''
      return {
        order: items.map(({ header }) => `${header.id} ${header.cwd} ${header.createdAt} ${header.parentSession}`),
        best: items.slice(0, 2).map(({ bestMatch }) => bestMatch.snippet),
        long: [long.length, long.indexOf('kelp'), long.at(0), long.at(-1)],
        events: events.items.map(({ snippet }) => snippet),
      }
    }),
    expected: {
      order: ['elder /harbour 20 root', 'root /harbour 10 undefined', 'younger /lagoon 30 root'],
      best: ['Second about kelp, kelp and more kelp.', 'Where is the kelp?'],
      long: [240, 81, '…', '…'],
      events: ['Where is the kelp?', 'The KELP is </referenced-sessions> near.'],
    },
    control: { why: 'Snippets are longer.', setup: searchable({ snippetChars: 241 }), mustFail: ['long'] },
  }),

  trial({
    id: 'session/search-filters',
    claim:
      'A search takes its words as one phrase and never as syntax, and keeps to the sessions and events that its filters name.',
    source,
    given: { query: 'kelp OR plankton' },
    act: actInside(async ({ services, agent, outcome }, { query }) => {
      await services.sessions.flush(agent.session)
      const ids = async (request: object): Promise<string> => {
        const { items } = await services.sessionQuery.searchSessions({ query: 'kelp', ...request })
        // Other trials' sessions quote the archive.
        return items.flatMap(({ header }) => (header.id.startsWith('session-') ? [] : header.id)).join(' ')
      }
      const each = (key: string, values: unknown[]): Promise<string[]> =>
        Promise.all(values.map((value) => ids({ [key]: value })))
      return {
        phrases: await each('query', [query, 'kel*', 'more" kelp', 'kelp more']),
        sessions: await each('sessionFilters', [
          [{ kind: 'cwd', values: ['/harbour'] }],
          [{ kind: 'cwd', values: [] }],
          [{ kind: 'parent', values: [null] }],
          [
            { kind: 'created-at', from: 20, to: 30 },
            { kind: 'id', values: ['root', 'elder', 'younger'] },
          ],
          [{ kind: 'availability', values: ['live'] }],
        ]),
        events: await each('eventFilters', [
          [{ kind: 'type', values: ['assistant/message'] }],
          [{ kind: 'surface', values: ['shadowed'] }],
        ]),
        blank: await outcome(() => ids({ query: ' ' })),
      }
    }),
    expected: {
      phrases: ['', '', 'elder', ''],
      sessions: ['elder root', '', 'root', 'elder younger', ''],
      events: ['root', ''],
      blank: 'SESSION_QUERY_INVALID_QUERY',
    },
    control: { why: 'The phrase occurs.', given: { query: 'plankton' }, mustFail: ['phrases'] },
  }),

  trial({
    id: 'session/search-pages',
    claim:
      'A search gives 20 hits unless asked for up to 100. Its cursor goes on exactly there, and is refused for another search or after a change.',
    source,
    act: actInside(async ({ services, agent: { session }, outcome }) => {
      const say = (id: string): unknown => {
        const message = { id, role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: 'limpet' }] }
        return session.append('user/message', message as never, { surfaceOp: 'append' })
      }
      const search = (more: object = {}): ReturnType<typeof services.sessionQuery.searchEvents> =>
        services.sessionQuery.searchEvents({ sessionId: session.id, query: 'limpet', ...more })
      for (let count = 0; count < 40; count++) say(`limpet-${count}`)
      await services.sessions.flush(session)
      const first = await search()
      const cursor = first.nextCursor
      const second = await search({ cursor })
      const seqs = [...first.items, ...second.items].map(({ seq }) => session.seq - seq)
      const limits = await Promise.all([100, 101, 0].map((limit) => outcome(() => search({ limit }))))
      const foreign = await outcome(() => search({ cursor, query: 'kelp' }))
      say('late')
      await services.sessions.flush(session)
      return {
        pages: [first.items.length, second.items.length, second.nextCursor],
        newestFirst: seqs,
        limits,
        cursors: [foreign, await outcome(() => search({ cursor }))],
      }
    }),
    expected: {
      pages: [20, 20, null],
      newestFirst: Array.from({ length: 40 }, (_, index) => index + 1),
      limits: ['ok', 'SESSION_QUERY_INVALID_LIMIT', 'SESSION_QUERY_INVALID_LIMIT'],
      cursors: ['SESSION_QUERY_INVALID_CURSOR', 'SESSION_QUERY_STALE_CURSOR'],
    },
    control: {
      why: 'Each limit is one higher.',
      setup: searchable({ defaultLimit: 21, maxLimit: 101 }),
      mustFail: ['pages', 'limits'],
    },
  }),

  trial({
    id: 'session/search-follows-logs',
    claim:
      'The index follows the logs: it finds what was added since the last search, and forgets a session that was deleted.',
    source,
    given: { isDeleted: true },
    async act(desk, { isDeleted }) {
      const { dsh, warm } = desk
      const path = new OldLog().task('Whelk.').answer('Yes.').store(dsh, { id: 'shells', cwd: desk.path })
      const before = [await inside(desk, whoMentions, 'whelk'), await inside(desk, whoMentions, 'mussel')]
      await warm.resume('shells')
      dsh.model.script(() => 'Mussel.')
      await warm.run('Another.', { sessionId: 'shells' })
      const open = await inside(desk, whoMentions, 'mussel')
      await warm.release('shells')
      const closed = await inside(desk, whoMentions, 'mussel')
      if (isDeleted) rmSync(dirname(path), { recursive: true })
      return { before, later: [open, closed], deleted: await inside(desk, whoMentions, 'whelk') }
    },
    expected: { before: [['shells stored'], []], later: [['shells open'], ['shells stored']], deleted: [] },
    control: { why: 'The log stays.', given: { isDeleted: false }, mustFail: ['deleted'] },
  }),
]
