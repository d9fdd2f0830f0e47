import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { archiveTrial as trial } from './boot.ts'
import { OldLog } from './old-log.ts'

const source = 'packages/session-query/session-query/README.md'

export default [
  trial({
    id: 'session/query-open-log',
    claim:
      "A query follows a message through each replacement, tells what is only logged, filters by number, and finds a failed call by its error's code.",
    source,
    given: { from: 1 },
    act: actInside(async ({ ctx, services: { sessionQuery }, outcome }, { from }) => {
      const fiber = await ctx.inject(['sessions'], (own) => void own.sessions.create('open-log' as never))
      const sessionId = 'open-log' as never
      const session: Data = ctx.get('sessions')?.get(sessionId)
      const isFlat = session.header.version > 3
      for (const seq of [0, 1, 2]) {
        const range = isFlat ? { startSeq: seq - 1, endSeq: seq - 1 } : { start: seq - 1, end: seq - 1 }
        const placing = seq
          ? { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs: [seq - 1] }
          : { surfaceOp: 'append' }
        session.append(
          'user/message',
          { id: `${seq}`, role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text: 'a' }] },
          placing,
        )
      }
      session.append('todo/write', { todos: [] })
      const body = isFlat
        ? { role: 'tool', toolCallId: 'call', content: [], isError: true }
        : { role: 'user', content: [{ type: 'tool-result', toolCallId: 'call', content: [] }] }
      const message = { id: 'result', source: { kind: 'tool', callId: 'call' }, ...body }
      session.append(
        'tool/result',
        { turn: 1, step: 1, message, error: { name: 'Stuck', code: 'FOG' } },
        { surfaceOp: 'append' },
      )
      const find = (filter: object): Promise<Data[]> => sessionQuery.filterEvents(sessionId, [filter as never])
      const { startSeq, endSeq, target } = await sessionQuery.readEvent({ sessionId, seq: 3, before: 1, after: 9 })
      const flaws = [
        { kind: 'seq', from: NaN },
        { kind: 'seq', to: Infinity },
        { kind: 'type', values: [1] },
        { kind: 'surface', values: ['x'] },
        { kind: 'x' },
      ]
      const seen = {
        surfaces: (await sessionQuery.listEvents(sessionId)).map(({ surface }) => surface),
        traced: [
          (await sessionQuery.traceEvent({ sessionId, seq: 0 })).replacementChain,
          (await sessionQuery.traceEvent({ sessionId, seq: 2 })).sourceEventSeqs,
        ],
        numbered: [
          (await find({ kind: 'seq', from, to: 2 })).map(({ seq }) => seq),
          (await find({ kind: 'seq', from: 4, to: 4 })).map(({ text }) => text),
        ],
        window: [startSeq, target.seq, endSeq, (await sessionQuery.readSurface(sessionId)).capturedThroughSeq],
        refused: await Promise.all(flaws.map((flaw) => outcome(() => find(flaw)))),
      }
      await fiber.dispose()
      return seen
    }),
    expected: {
      surfaces: ['shadowed', 'shadowed', 'current', 'log-only', 'current'],
      traced: [[1, 2], [1]],
      numbered: [[1, 2], ['Stuck\nFOG']],
      window: [2, 3, 4, 4],
      refused: Array(5).fill('SESSION_QUERY_INVALID_FILTER'),
    },
    control: { why: 'The range starts earlier.', given: { from: 0 }, mustFail: ['numbered'] },
  }),

  trial({
    id: 'session/query-odd-logs',
    claim:
      "A query shows a crashed turn as `interrupted`, lists sessions of one moment by id, and refuses a circle of parents or a log that is not its open session's.",
    source,
    given: { parentSession: 'twin-b' },
    async act(desk, { parentSession }) {
      for (const [id, parent] of [
        ['twin-b', 'twin-a'],
        ['twin-a', parentSession],
      ] as const)
        new OldLog().task('Hello.').store(desk.dsh, { id, cwd: '/twins', createdAt: 60, parentSession: parent })
      return inside(desk, async ({ services: { sessionQuery }, services, outcome }) => {
        const { events }: Data = await sessionQuery.readSession('twin-a' as never)
        const twins = await sessionQuery.filterSessions([{ kind: 'cwd', values: ['/twins'] }])
        const circle = await outcome(() => sessionQuery.traceSession('twin-a' as never))
        const leave = services.sessions.enter(services.sessions.prepare('twin-a' as never))
        const clash = await outcome(() => sessionQuery.listSessions())
        leave()
        return {
          ending: events.findLast(({ type }: Data) => type === 'turn/end')?.data.reason,
          order: twins.map(({ header }) => header.id),
          refused: [circle, clash],
        }
      })
    },
    expected: {
      ending: { kind: 'interrupted' },
      order: ['twin-a', 'twin-b'],
      refused: ['SESSION_QUERY_INVALID_LINEAGE', 'SESSION_QUERY_SOURCE_CONFLICT'],
    },
    control: { why: 'There is no circle.', given: { parentSession: 'root' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'session/views',
    claim:
      "A view of an open session stays as it was taken. A stored session's view follows its log, and neither can be kept once it is given back.",
    source,
    needs: ['session-views'],
    given: { seqs: [1] },
    act: actInside(async ({ services, agent, outcome }, { seqs }) => {
      const { sessionQuery, sessionPersistence }: Data = services
      const event = (seq: number): object => ({ type: 'todo/write', seq, time: 1, data: { todos: [] } })
      const log = await sessionPersistence.create({ ...agent.session.header, id: 'viewed' })
      await log.append([event(0)])
      const { seq } = agent.session
      const views = [await sessionQuery.observeSession(agent.id), await sessionQuery.observeSession('viewed')]
      agent.session.append('todo/write', { todos: [] })
      await log.append(seqs.map(event))
      await log.close()
      views.push(await sessionQuery.observeSession('viewed'))
      const seen = views.map(
        ({ source: from, events, cursor }, index) =>
          `${from} ${events.length - (index ? 0 : seq)} ${events.length - cursor}`,
      )
      for (const view of views) view[Symbol.dispose]()
      return {
        seen,
        refused: [
          ...(await Promise.all(views.map((view) => outcome(() => view.retain(), /disposed/)))),
          await outcome(() => sessionQuery.observeSession('gone')),
          await outcome(() => sessionQuery.observeSession(agent.id, { signal: AbortSignal.abort() })),
        ],
      }
    }),
    expected: {
      seen: ['live 0 1', 'prepared 1 1', 'prepared 2 1'],
      refused: [...Array(3).fill('disposed'), 'SESSION_QUERY_SESSION_NOT_FOUND', 'SESSION_QUERY_ABORTED'],
    },
    control: { why: 'The log does not grow.', given: { seqs: [] }, mustFail: ['seen'] },
  }),

  trial({
    id: 'session/search-details',
    claim:
      'A snippet is cut only beyond its limit and at the ends that it lacks. Equal hits come newest first, with their whole header, and keep to filters on number and time.',
    source: 'packages/session-query/session-query-sqlite/README.md',
    given: { snippetChars: 12 },
    act: actInside(async ({ ctx, services, outcome }, { snippetChars }) => {
      // A store and an index of its own, with no logs behind them.
      const apart = ctx.isolate('sessions').isolate('sessionQuery').isolate('sessionPersistence')
      const [store, index] = [services.sessions, services.sessionQuery].map(
        (service) => Object.getPrototypeOf(service).constructor,
      )
      const fibers = [await apart.plugin(store), await apart.plugin(index, { path: ':memory:', snippetChars })]
      const [sessions, query]: Data[] = [apart.get('sessions'), apart.get('sessionQuery')]
      const meta = { createdAt: 1, delegationDepth: 2, agentPreset: 'minimal' }
      const leavers = Object.entries({
        b: ['kelp', 'kelp aaaaaaa', 'kelp aaaaaaaa', 'aaaaaaaaa kelp'],
        a: ['kelp'],
        c: ['x', 'kelp'],
      }).map(([id, texts]) => {
        const seed = texts.map((text, seq) => {
          const data = { id: text, role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text }] }
          return { type: 'user/message', seq, time: 10 + seq, data, surfaceOp: 'append' }
        })
        return sessions.enter(sessions.prepare(id, { seed, meta }))
      })
      const search = async (more: object = {}, exec?: object): Promise<Data[]> =>
        (await query.searchEvents({ sessionId: 'b', query: 'kelp', ...more }, exec)).items
      const { items } = await query.searchSessions({ query: 'kelp' })
      const seen = {
        snippets: (await search()).map(({ snippet }) => snippet),
        order: items.map(({ header, live, persisted }: Data) =>
          [header.id, header.delegationDepth, header.agentPreset, live, persisted].join(' '),
        ),
        filtered: await search({
          filters: [
            { kind: 'seq', from: 1 },
            { kind: 'time', to: 11 },
          ],
        }),
        refused: [
          await outcome(() => search({ sessionId: 'gone' })),
          await outcome(() => search({ filters: [{ kind: 'text', text: 'a' }] })),
          await outcome(() => search({ cursor: 'x' })),
          await outcome(() => search({}, { signal: AbortSignal.abort() })),
        ],
      }
      for (const leave of leavers) leave()
      await fibers.pop()?.dispose()
      fibers.push(await apart.plugin(index, { path: ':memory:', openAt: 'never' }))
      seen.refused.push(await outcome(() => apart.get('sessionQuery')?.searchSessions({ query: 'kelp' })))
      for (const fiber of fibers.toReversed()) await fiber.dispose()
      return seen
    }),
    expected: {
      snippets: ['kelp', 'kelp aaaaaaa', 'kelp aaaaaa…', '…aaaaaa kelp'],
      order: ['c', 'a', 'b'].map((id) => `${id} 2 minimal true false`),
      filtered: [
        { sessionId: 'b', seq: 1, type: 'user/message', time: 11, surface: 'current', snippet: 'kelp aaaaaaa' },
      ],
      refused: ['SESSION_NOT_FOUND', 'INVALID_FILTER', 'INVALID_CURSOR', 'ABORTED', 'SEARCH_DISABLED'].map(
        (code) => `SESSION_QUERY_${code}`,
      ),
    },
    control: { why: 'Snippets are longer.', given: { snippetChars: 13 }, mustFail: ['snippets'] },
  }),
]
