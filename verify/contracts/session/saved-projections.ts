import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { logTrial as trial } from './boot.ts'

export default [
  trial({
    id: 'session/projection-from-tail',
    claim:
      'Saved projections need the log only from the earliest of them. One that cannot go on from the given tail is refused, not guessed.',
    source: 'packages/session/session-projection/README.md',
    given: { seq: 1 },
    act: actInside(async ({ ctx, services, eventsOf, schemaOf, outcome }, { seq }) => {
      const apart = ctx.isolate('sessionProjections')
      const fiber = await apart.plugin(Object.getPrototypeOf(services.sessionProjections).constructor)
      const projections: Data = apart.get('sessionProjections')
      const [schema, view] = [schemaOf('number'), Number]
      const removers = ['a', 'b'].map((key) =>
        projections.register({
          key,
          stateVersion: 1,
          init: () => 0,
          apply: (count: number) => count + 1,
          stateSchema: schema,
          schema,
          view,
          wire: { view, viewSchema: schema },
        }),
      )
      const session = services.sessions.prepare()
      for (let count = 0; count < 5; count++) session.append('todo/write', { todos: [] })
      const saved = { a: { ver: 1, seq: 3, val: 10 }, b: { ver: 1, seq, val: 20 } }
      const restore = (rows: object, from: number): Data =>
        projections.restore(rows, eventsOf(session).slice(from), from, session.header, 0)
      const seen = {
        floors: [saved, { a: saved.a }, { ...saved, b: { ...saved.a, ver: 2 } }].map((rows) =>
          projections.restoreFloor(rows),
        ),
        restored: restore(saved, 2),
        refused: [
          await outcome(() => restore(saved, 3), /cannot restore/),
          await outcome(() => restore({ a: saved.a }, 1), /cannot restore/),
        ],
      }
      for (const remove of removers) await remove()
      await fiber.dispose()
      return seen
    }),
    expected: {
      floors: [1, 0, 0],
      restored: {
        snapshot: { asOfSeq: 4, values: { a: 11, b: 23 } },
        checkpoint: { a: { ver: 1, seq: 4, val: 11 }, b: { ver: 1, seq: 4, val: 23 } },
      },
      refused: ['cannot restore', 'cannot restore'],
    },
    control: { why: 'The second was saved later.', given: { seq: 2 }, mustFail: ['floors', 'restored', 'refused'] },
  }),

  trial({
    id: 'session/projection-cached-at-close',
    claim: "A session's projections are cached when it closes, with the number of the last event that they have seen.",
    source: 'packages/session/session-projection-cache/README.md',
    given: { count: 2 },
    act: actInside(async ({ ctx, services, schemaOf, soon }, { count }) => {
      const { sessionProjections, sessionProjectionCache: cache, sessions }: Data = services
      const [schema, view] = [schemaOf('number'), Number]
      const fold = { key: 'closing', stateVersion: 1, init: () => 0, apply: (seen: number) => seen + 1 }
      const remove = sessionProjections.register({
        ...fold,
        stateSchema: schema,
        schema,
        view,
        wire: { view, viewSchema: schema },
      })
      const fiber = await ctx.inject(
        ['sessions'],
        (own) => void own.sessions.create('closing' as never, { meta: { cwd: '/harbour' } }),
      )
      const session = sessions.get('closing')
      await cache.write(session)
      for (let seen = 0; seen < count; seen++) session.append('todo/write', { todos: [] })
      await fiber.dispose()
      await soon(() => cache.cachedSnapshot(session.header)?.values.closing)
      const { asOfSeq, values } = cache.cachedSnapshot(session.header)
      await remove()
      return { cached: [values.closing, asOfSeq] }
    }),
    expected: { cached: [2, 1] },
    control: { why: 'It has one event more.', given: { count: 3 }, mustFail: ['cached'] },
  }),

  trial({
    id: 'session/projection-cache-identity',
    claim:
      "A closed session's projections go on from its cache, and refresh it. The cache of another format, or of a fork's other cut, is not used.",
    source: 'packages/session/session-projection-cache/README.md',
    needs: ['session-views'],
    given: { cut: 2 },
    act: actInside(async ({ services, schemaOf, soon, eventsOf }, { cut }) => {
      const { sessionProjections, sessionProjectionCache: cache, sessions }: Data = services
      const schema = schemaOf('number')
      let step = 10
      const apply = (sum: number): number => sum + step
      const removers = ['title', 'sum'].map((key) =>
        sessionProjections.register({
          key,
          stateVersion: 1,
          init: () => 0,
          apply,
          stateSchema: schema,
          wire: { view: Number, viewSchema: schema },
        }),
      )
      const seed = [{ type: 'todo/write', seq: 0, time: 1, data: { todos: [] } }]
      const session = sessions.prepare('cold', { seed, inheritedEventCount: 1, meta: { isSeeded: true } })
      const { header } = session
      await cache.write(session)
      step = 1
      session.append('todo/write', { todos: [] })
      const cold = (inherited: number): number => cache.coldSnapshot(header, inherited, eventsOf(session)).values.sum
      const sums = [cold(1)]
      await soon(() => cache.cachedSnapshot(header).asOfSeq === 2)
      const later = { ...header, version: header.version + 1 }
      const views = [
        cache.cachedSnapshot(header, ['sum']),
        cache.cachedSnapshot(later),
        cache.cachedSnapshot({ ...header, isSeeded: false }),
        cache.cachedPredecessorTitle(later),
        cache.cachedPredecessorTitle(header),
        cache.cachedPredecessorTitle({ ...later, createdAt: 1 }),
      ].map((view) => view?.values)
      sums.push(cold(cut))
      const picked = sessionProjections.snapshot(session, ['sum'])
      for (const remove of removers) await remove()
      return { sums, views, picked }
    }),
    expected: {
      sums: [21, 3],
      views: [{ sum: 21 }, null, null, { title: 21 }, null, null],
      picked: { asOfSeq: 2, values: { sum: 21 } },
    },
    control: { why: 'The cut is the same.', given: { cut: 1 }, mustFail: ['sums'] },
  }),
]
