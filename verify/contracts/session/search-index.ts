import type { Context } from '@deepseek-ai/cordis'
import { actInside } from '../../support/trials/inside.ts'
import { archiveTrial as trial } from './boot.ts'

const source = 'packages/session-query/session-query-sqlite/README.md'

export default [
  trial({
    id: 'session/search-index-file',
    claim:
      "The search index is a private file. One of another version is rebuilt, and a database with anyone else's mark or tables is refused and kept.",
    source,
    given: { foreign: 'CREATE TABLE mine (a)' },
    act: actInside(async ({ ctx, services, agent, files }, { foreign, folder }) => {
      await services.sessions.flush(agent.session)
      const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
      const plugin: (ctx: Context, config: object) => void = Object.getPrototypeOf(services.sessionQuery).constructor
      const searchAfter = async (name: string, sql?: string): Promise<string> => {
        const path = `${folder}/index/${name}`
        if (sql !== undefined) {
          const database = new DatabaseSync(path)
          database.exec(sql)
          database.close()
        }
        const before = sql === undefined ? undefined : files.readFileSync(path)
        const apart = ctx.isolate('sessionQuery')
        const fiber = await apart.plugin(plugin, { path, openAt: 'first-search' })
        const found = await apart
          .get('sessionQuery')
          ?.searchSessions({ query: 'plankton', sessionFilters: [{ kind: 'created-at', to: 50 }] })
          .then(({ items }) => items.map(({ header }) => header.id).join(' '))
          .catch(({ code }: { code: string }) => code)
        await fiber.dispose()
        return `${found}${before?.equals(files.readFileSync(path)) ? ', kept' : ''}`
      }
      return {
        made: await searchAfter('own'),
        modes: ['index', 'index/own'].map((name) => (files.statSync(`${folder}/${name}`).mode & 0o7777).toString(8)),
        rebuilt: await searchAfter('own', 'DELETE FROM persisted_docs; PRAGMA user_version = 1'),
        refused: [
          await searchAfter('own', foreign),
          await searchAfter('tables', foreign),
          await searchAfter('marked', 'PRAGMA application_id = 7'),
        ],
      }
    }),
    expected: {
      made: 'elder',
      modes: ['700', '600'],
      rebuilt: 'elder',
      refused: Array(3).fill('SESSION_QUERY_INDEX_FAILED, kept'),
    },
    control: { why: 'Nobody adds a table.', given: { foreign: 'SELECT 1' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'session/search-cursor-filters',
    claim:
      "A search's cursor holds for the same filters in any order, and not for other values or dates. A query with a NUL is refused.",
    source,
    given: { others: ['root', 'younger'] },
    act: actInside(async ({ services, agent, outcome }, { others }) => {
      await services.sessions.flush(agent.session)
      const search = (request: object): ReturnType<typeof services.sessionQuery.searchSessions> =>
        services.sessionQuery.searchSessions({ query: 'kelp', limit: 1, ...request })
      const ids = { kind: 'id', values: ['root', 'elder'] }
      const dates = { kind: 'created-at', from: 1, to: 50 }
      const { nextCursor: cursor } = await search({ sessionFilters: [ids, dates] })
      const goOn = (...sessionFilters: object[]): Promise<string> => outcome(() => search({ sessionFilters, cursor }))
      return {
        same: await goOn(dates, { ...ids, values: ['elder', 'root'] }),
        changed: [
          await goOn({ ...ids, values: others }, dates),
          await goOn(ids, { ...dates, from: 2 }),
          await goOn(ids, { ...dates, to: 49 }),
        ],
        nul: await outcome(() => search({ query: 'a\0' })),
      }
    }),
    expected: {
      same: 'ok',
      changed: Array(3).fill('SESSION_QUERY_INVALID_CURSOR'),
      nul: 'SESSION_QUERY_INVALID_QUERY',
    },
    control: { why: 'The values are the same.', given: { others: ['root', 'elder'] }, mustFail: ['changed'] },
  }),

  trial({
    id: 'session/query-endings',
    claim: "A text filter finds a to-do and why a turn ended early, with its error's message.",
    source: 'packages/session-query/session-query/README.md',
    given: { message: 'Aground.' },
    act: actInside(async ({ services, agent: { session } }, { message }) => {
      const reasons = [
        { kind: 'error', error: { message, code: 'UNKNOWN' } },
        { kind: 'aborted', reason: { kind: 'user' } },
        { kind: 'max-tokens' },
        { kind: 'interrupted' },
        { kind: 'completed' },
      ]
      const append = session.append.bind(session) as (type: string, data: object) => unknown
      for (const [index, reason] of reasons.entries()) {
        append('turn/start', { turn: index + 1 })
        if (index === 0) append('todo/write', { todos: [{ content: ' Moor ', status: 'pending' }] })
        append('turn/end', { turn: index + 1, reason })
      }
      await services.sessions.flush(session)
      const found = await services.sessionQuery.filterEvents(session.id, [{ kind: 'text', text: 'e' }])
      return { texts: found.map(({ text }) => text) }
    }),
    expected: { texts: ['pending\nMoor', 'error\nAground.', 'aborted', 'max-tokens', 'interrupted'] },
    control: { why: 'The error is another.', given: { message: 'Adrift.' }, mustFail: ['texts'] },
  }),

  trial({
    id: 'session/query-many-titles',
    claim: 'Titles that are read together come in the order asked, each once. An unknown session fails alone.',
    source: 'packages/session-query/session-query/README.md',
    given: { ids: ['elder', 'none', 'root', 'elder'] },
    act: actInside(async ({ services }, { ids }) => {
      const results = await services.sessionQuery.readTitleSnapshots(ids as never)
      return {
        titles: results.map((result) => [
          result.sessionId,
          result.status === 'fulfilled' ? result.value.title?.title : (result.reason as { code: string }).code,
        ]),
      }
    }),
    expected: {
      titles: [
        ['elder', 'Drifters'],
        ['none', 'SESSION_QUERY_SESSION_NOT_FOUND'],
        ['root', 'Weeds'],
      ],
    },
    control: { why: 'The order is another.', given: { ids: ['root', 'none', 'elder'] }, mustFail: ['titles'] },
  }),
]
