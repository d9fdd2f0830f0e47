import { actInside } from '../../support/trials/inside.ts'
import { archiveTrial as trial, searchable } from './boot.ts'

const source = 'packages/session-query/session-query/README.md'

export default [
  trial({
    id: 'session/query-sessions',
    claim:
      'Stored and open sessions are listed newest first. Filters on id, folder, parent, date and state must all hold.',
    source,
    given: { from: 20 },
    act: actInside(async ({ services, agent, outcome }, { from }) => {
      const ids = async (...filters: object[]): Promise<string> =>
        (await services.sessionQuery.filterSessions(filters as never)).map(({ header }) => header.id).join(' ')
      const three = { kind: 'id', values: ['root', 'elder', agent.id] }
      await services.sessions.flush(agent.session)
      const flaws = [
        { kind: 'teapot' },
        { kind: 'created-at', from: 2, to: 1 },
        { kind: 'availability', values: ['x'] },
      ]
      return {
        folder: await ids({ kind: 'cwd', values: ['/harbour', '/lagoon'] }),
        dates: await ids({ kind: 'created-at', from, to: 40 }),
        parent: [await ids({ kind: 'parent', values: ['root'] }), await ids(three, { kind: 'parent', values: [null] })],
        state: [
          await ids(three, { kind: 'availability', values: ['live'] }),
          await ids(three, { kind: 'availability', values: ['persisted'] }),
        ],
        refused: await Promise.all(flaws.map((flaw) => outcome(() => ids(flaw)))),
      }
    }),
    expected: {
      folder: 'grandchild younger elder root',
      dates: 'grandchild younger elder',
      parent: ['younger elder', 'session-session-query-sessions root'],
      state: ['session-session-query-sessions', 'session-session-query-sessions elder root'],
      refused: Array(3).fill('SESSION_QUERY_INVALID_FILTER'),
    },
    control: { why: 'The range starts later.', given: { from: 21 }, mustFail: ['dates'] },
  }),

  trial({
    id: 'session/query-lineage',
    claim:
      "A session's trace has its ancestors, nearest first, and its descendants, oldest first, and names a missing parent.",
    source,
    given: { top: 'root', bottom: 'grandchild' },
    act: actInside(async ({ services, outcome }, { top, bottom }) => {
      const trace = (id: string): ReturnType<typeof services.sessionQuery.traceSession> =>
        services.sessionQuery.traceSession(id as never)
      const [down, up, orphan] = await Promise.all([trace(top), trace(bottom), trace('orphan')])
      const tree = (nodes: typeof down.descendants): string =>
        nodes.map(({ session, descendants }) => `${session.header.id}(${tree(descendants)})`).join(' ')
      return {
        descendants: tree(down.descendants),
        ancestors: [up.ancestors.map(({ header }) => header.id), up.complete && up.root.header.id],
        missing: orphan.complete || orphan.unresolvedParentId,
        unknown: await outcome(() => trace('gone')),
      }
    }),
    expected: {
      descendants: 'elder(grandchild()) younger()',
      ancestors: [['elder', 'root'], 'root'],
      missing: 'gone',
      unknown: 'SESSION_QUERY_SESSION_NOT_FOUND',
    },
    control: {
      why: 'Others are traced.',
      given: { top: 'elder', bottom: 'elder' },
      mustFail: ['descendants', 'ancestors'],
    },
  }),

  trial({
    id: 'session/query-text',
    claim:
      "A text filter finds messages, calls and results, whatever the case and spacing. It is no pattern, and does not see the model's thinking.",
    source,
    given: { unseen: 'private musing' },
    act: actInside(async ({ services, outcome }, { unseen }) => {
      const types = async (text: string, ...more: object[]): Promise<string[]> =>
        (await services.sessionQuery.filterEvents('root' as never, [{ kind: 'text', text }, ...more] as never)).map(
          ({ type }) => type,
        )
      return {
        found: [await types(' the kelp '), await types('buoy'), await types('(1+1)')],
        narrowed: await types('kelp', { kind: 'type', values: ['user/message'] }),
        timed: [await types('kelp', { kind: 'time', to: 1002 }), await types('kelp', { kind: 'time', from: 1003 })],
        unseen: [await types(unseen), await types('k.lp')],
        blank: await outcome(() => types(' ')),
      }
    }),
    expected: {
      found: [['user/message', 'assistant/message'], ['assistant/message', 'tool/call'], ['tool/result']],
      narrowed: ['user/message'],
      timed: [['user/message'], ['assistant/message']],
      unseen: [[], []],
      blank: 'SESSION_QUERY_INVALID_FILTER',
    },
    control: { why: 'The words are in a message.', given: { unseen: 'shoal' }, mustFail: ['unseen'] },
  }),

  trial({
    id: 'session/query-compacted',
    claim:
      'A query tells what the model still sees from what a summary replaced, traces one to the other, and gives the latest title.',
    source,
    given: { id: 'elder' },
    act: actInside(async ({ services: { sessionQuery } }, { id }) => {
      const sessionId = id as never
      const documents = await sessionQuery.filterEvents(sessionId, [])
      const textAt = (seq: number): string | undefined => documents.find((one) => one.seq === seq)?.text
      const texts = async (surface: string): Promise<string[]> =>
        (await sessionQuery.filterEvents(sessionId, [{ kind: 'surface', values: [surface as never] }])).map(
          ({ text }) => text,
        )
      const first = await sessionQuery.traceEvent({ sessionId, seq: documents[0]?.seq ?? 0 })
      const summary = await sessionQuery.traceEvent({ sessionId, seq: first.replacedBy ?? 0 })
      return {
        shadowed: await texts('shadowed'),
        shown: (await sessionQuery.readSurface(sessionId)).events.flatMap(({ seq }) => textAt(seq) ?? []),
        traced: [first.target.surface, first.replacementChain.map(textAt), first.derivedEventSeqs.map(textAt)],
        replaced: [summary.target.surface, summary.replacedEventSeqs.map(textAt)],
        title: (await sessionQuery.readTitle(sessionId))?.title,
      }
    }),
    expected: {
      shadowed: ['First about plankton.', 'Plankton drifts.'],
      shown: ['We spoke of drifters.', 'Second about kelp, kelp and more kelp.', 'It sways.'],
      traced: ['shadowed', ['We spoke of drifters.'], ['We spoke of drifters.']],
      replaced: ['current', ['First about plankton.', 'Plankton drifts.']],
      title: 'Drifters',
    },
    control: {
      why: 'The session was not compacted.',
      given: { id: 'root' },
      mustFail: ['shadowed', 'traced', 'replaced', 'title'],
    },
  }),

  trial({
    id: 'session/query-window',
    claim:
      'An event is read with up to 50 before and after it, as far as the log goes. An unknown event or session has its code.',
    source,
    act: actInside(async ({ services: { sessionQuery }, outcome }) => {
      const sessionId = 'grandchild' as never
      const seqs = async (seq: number, window: object = {}): Promise<number[]> =>
        (await sessionQuery.readEvent({ sessionId, seq, ...window })).events.map((event) => event.seq)
      const { length } = (await sessionQuery.readSession(sessionId)).events
      return {
        windows: [await seqs(3), await seqs(3, { before: 1, after: 2 }), await seqs(1, { before: 50 })],
        atTheEnd: (await seqs(length - 2, { after: 50 })).length,
        refused: await Promise.all(
          [{ before: 51 }, { after: 51 }, { after: -1 }].map((one) => outcome(() => seqs(3, one))),
        ),
        unknown: [await outcome(() => seqs(length)), await outcome(() => sessionQuery.readSession('gone' as never))],
      }
    }),
    expected: {
      windows: [[3], [2, 3, 4, 5], [0, 1]],
      atTheEnd: 2,
      refused: Array(3).fill('SESSION_QUERY_INVALID_WINDOW'),
      unknown: ['SESSION_QUERY_EVENT_NOT_FOUND', 'SESSION_QUERY_SESSION_NOT_FOUND'],
    },
    control: { why: 'The limit is one higher.', setup: searchable({ readWindowMax: 51 }), mustFail: ['refused'] },
  }),
]
