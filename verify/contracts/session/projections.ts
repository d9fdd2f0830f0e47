import { actInside, inside, type Within } from '../../support/trials/inside.ts'
import { logTrial as trial } from './boot.ts'

const source = 'packages/session/session-projection/README.md'

/** Registers a projection that counts the events of a type, and shows ten times the count. It has both lines' fields. */
function counter({ services, schemaOf }: Within, [key, type]: string[]): void {
  const shown = { view: (count: number) => count * 10, viewSchema: schemaOf('number') }
  services.sessionProjections.register({
    key,
    stateVersion: 2,
    init: () => 0,
    apply: (count: number, event: { type: string }) => count + Number(event.type === type),
    stateSchema: schemaOf('number'),
    wire: shown,
    schema: schemaOf('number'),
    view: shown.view,
  } as never)
}

export default [
  trial({
    id: 'session/projection-folds',
    claim:
      'A projection sees each event once, those from before it was registered too, and listeners hear only of its changes.',
    source,
    given: { type: 'turn/end' },
    async act(desk, { type }) {
      await desk.turn()
      await inside(desk, counter, ['folded', type])
      await desk.turn()
      return inside(desk, ({ services: { sessionProjections }, agent: { session } }) => {
        const heard: unknown[] = []
        const value = (): unknown => Reflect.get(sessionProjections.snapshot(session).values, 'folded')
        const [before, start] = [value(), session.seq]
        const stop = sessionProjections.onChanged((_session, key, now, seq) => {
          if (String(key) === 'folded') heard.push([now, seq - start])
        })
        session.append('turn/start', { turn: 3 })
        session.append('turn/end', { turn: 3, reason: { kind: 'completed' } })
        stop()
        return { values: [before, value()], heard, behind: session.seq - sessionProjections.snapshot(session).asOfSeq }
      })
    },
    expected: { values: [20, 30], heard: [[30, 1]], behind: 1 },
    control: { why: 'It counts something else.', given: { type: 'todo/write' }, mustFail: ['values', 'heard'] },
  }),

  trial({
    id: 'session/projection-shared',
    claim:
      'Plugins share a projection only at the same `stateVersion`, and it stays until the last of them removes it.',
    source,
    given: { version: 2 },
    act: actInside(async ({ services: { sessionProjections }, agent, outcome, schemaOf }, { version }) => {
      const schema = schemaOf('number')
      const fold = { key: 'shared', init: () => 0, apply: () => 0, stateSchema: schema, schema, view: () => 0 }
      const register = (stateVersion: number): (() => void) =>
        sessionProjections.register({ ...fold, stateVersion } as never)
      const removers = [register(1), register(1)]
      const refused = await Promise.all(
        [version, -1].map((one) => outcome(() => register(one), /refusing to share|non-negative/)),
      )
      const there = []
      for (const remove of removers) {
        await remove()
        there.push('shared' in sessionProjections.checkpoint(agent.session))
      }
      return { refused, there }
    }),
    expected: { refused: ['refusing to share', 'non-negative'], there: [true, false] },
    control: { why: 'The third has the same version.', given: { version: 1 }, mustFail: ['refused', 'there'] },
  }),

  trial({
    id: 'session/projection-restores',
    claim:
      'A saved projection goes on from the next event. One of another version, or from beyond the end of the log, is computed afresh.',
    source,
    given: { seq: 1 },
    async act(desk, { seq }) {
      await inside(desk, counter, ['restored', 'todo/write'])
      return inside(
        desk,
        ({ services: { sessionProjections }, eventsOf, services }, savedAt) => {
          const session = services.sessions.create()
          for (let count = 0; count < 4; count++) session.append('todo/write', { todos: [] })
          const saved = { ver: 2, seq: savedAt, val: 100 }
          const restore = (restored: object): unknown => {
            const given = [{ restored }, eventsOf(session), 0, session.header, 0]
            return Reflect.apply(sessionProjections.restore, sessionProjections, given).snapshot.values.restored
          }
          const view = (restored: typeof saved): unknown =>
            Reflect.get(sessionProjections.viewCheckpoint({ restored }), 'restored')
          return {
            saved: sessionProjections.checkpoint(session).restored,
            restored: [saved, { ...saved, seq: 3 }, { ...saved, seq: 4 }, { ...saved, ver: 1 }].map(restore),
            viewed: [view(saved), view({ ...saved, ver: 1 })],
          }
        },
        seq,
      )
    },
    expected: { saved: { ver: 2, seq: 3, val: 4 }, restored: [1020, 1000, 40, 40], viewed: [1000, null] },
    control: { why: 'It was saved an event earlier.', given: { seq: 0 }, mustFail: ['restored'] },
  }),

  trial({
    id: 'session/projection-cache',
    claim:
      "Projections are cached at each turn's end and every 200 events, and not used for another session with the same id.",
    source: 'packages/session/session-projection-cache/README.md',
    given: { changes: [{ createdAt: 1 }, { cwd: '/other' }] as object[] },
    async act(desk, { changes }) {
      await inside(desk, counter, ['turns', 'turn/end'])
      await inside(desk, counter, ['modes', 'sandbox/mode'])
      return inside(
        desk,
        async ({ ctx, services: { sessionProjectionCache: cache }, agent: { session } }, others) => {
          const view = (change: object = {}): unknown[] => {
            const values = cache.cachedSnapshot({ ...session.header, ...change })?.values ?? {}
            return [Reflect.get(values, 'turns'), Reflect.get(values, 'modes')]
          }
          // The last event comes too late for the write that is due, but not for one that only the clock causes.
          const cachedAfter = async (work: () => void, modes: number): Promise<unknown[]> => {
            await cache.write(session)
            const written = Promise.withResolvers<unknown[]>()
            const stop = ctx.on('domain/changed', ({ key }) => void (key === session.id && written.resolve(view())))
            const deadline = setTimeout(() => written.resolve([]), 15_000)
            work()
            for (let count = 0; count <= modes; count++) session.append('sandbox/mode', { mode: 'read-only' })
            return written.promise.finally(() => [stop(), clearTimeout(deadline)])
          }
          const afterTurn = await cachedAfter(() => {
            session.append('turn/start', { turn: 1 })
            session.append('turn/end', { turn: 1, reason: { kind: 'completed' } })
          }, 0)
          return { afterTurn, afterEvents: await cachedAfter(() => {}, 200), others: others.flatMap(view) }
        },
        changes,
      )
    },
    expected: { afterTurn: [10, 0], afterEvents: [10, 2010], others: [null, null, null, null] },
    control: { why: 'It is the same session.', given: { changes: [{}, {}] }, mustFail: ['others'] },
  }),
]
