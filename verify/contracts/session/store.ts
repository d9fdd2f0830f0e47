import { actInside, inside } from '../../support/trials/inside.ts'
import { goOn, logTrial as trial } from './boot.ts'

const source = 'packages/core/session/README.md'

export default [
  trial({
    id: 'session/append-copies',
    claim: '`append` logs a frozen copy of plain JSON, and refuses any other value without leaving a gap.',
    source,
    given: { isPlain: false },
    act: actInside(async ({ services, outcome, eventsOf }, { isPlain }) => {
      const session = services.sessions.create()
      const data = { todos: [{ content: 'a', status: 'pending' as const }] }
      const event = session.append('todo/write', data)
      data.todos.pop()
      const odd = isPlain ? [1, 1, 1, 1] : [Number.NaN, new Date(), 1n, [undefined]]
      const append = (todos: unknown): unknown => session.append('todo/write', { todos } as never)
      const refused = await Promise.all(odd.map((value) => outcome(() => append(value), /non-JSON/)))
      append([])
      return {
        logged: eventsOf(session).map((one) => [one.seq, one.data]),
        frozen: [event, event.data.todos[0], eventsOf(session), session.header].map((one) => Object.isFrozen(one)),
        refused,
      }
    }),
    expected: {
      logged: [
        [0, { todos: [{ content: 'a', status: 'pending' }] }],
        [1, { todos: [] }],
      ],
      frozen: [true, true, true, true],
      refused: Array(4).fill('non-JSON'),
    },
    control: { why: 'The values are plain.', given: { isPlain: true }, mustFail: ['logged', 'refused'] },
  }),

  trial({
    id: 'session/listeners-contained',
    claim:
      'A `session/event` listener can neither append nor, by throwing, stop the others. `flush` waits for every listener, then reports a failure.',
    source,
    given: { isBroken: true },
    act: actInside(async ({ ctx, services, outcome }, { isBroken }) => {
      const session = services.sessions.create()
      const append = (): unknown => session.append('todo/write', { todos: [] })
      const heard: unknown[] = []
      const fail = (one: unknown): void => {
        if (one === session && isBroken) throw new Error('the listener broke')
      }
      const stops = [
        ctx.on('session/event', fail),
        ctx.on('session/event', (one, { seq }) => {
          if (one === session && seq === 0) heard.push(session.seq, outcome(append, /cannot reenter/))
        }),
        ctx.on('session/flush', fail),
        ctx.on('session/flush', async (one) => {
          await new Promise((resolve) => setTimeout(resolve, 20))
          if (one === session) heard.push('flushed')
        }),
      ]
      const appended = await outcome(append)
      const flushed = await outcome(() => services.sessions.flush(session))
      for (const stop of stops) stop()
      return { appended, flushed, heard: [...new Set(await Promise.all(heard))] }
    }),
    expected: { appended: 'ok', flushed: 'the listener broke', heard: [1, 'cannot reenter', 'flushed'] },
    control: { why: 'No listener throws.', given: { isBroken: false }, mustFail: ['flushed'] },
  }),

  trial({
    id: 'session/replace-messages',
    claim:
      'A message can replace a run of others for the model, if it cites them all and they are still shown. The log keeps them.',
    source,
    given: { cited: [1, 2] },
    act: actInside(async ({ services, outcome }, { cited }) => {
      const session = services.sessions.create()
      const say = (text: string, placing?: object): unknown => {
        const message = { id: text, role: 'user', source: { kind: 'user' }, content: [{ type: 'text', text }] }
        return session.append('user/message', message as never, placing as never)
      }
      const replace = (start: number, end: number, sourceEventSeqs: number[]): Promise<string> => {
        const range = session.header.version < 3 ? { start, end } : { startSeq: start, endSeq: end }
        const words = /missing \d+|is after end|not found|earlier events|duplicates/
        return outcome(() => say('both', { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs }), words)
      }
      const shown = (): string =>
        session
          .deriveMessages()
          .map(({ id }) => id)
          .join(' ')
      for (const text of 'abcd') say(text, { surfaceOp: 'append' })
      const before = shown()
      const refused = [
        await outcome(() => say('unplaced'), /requires a surfaceOp/),
        await replace(1, 2, [1]),
        await replace(2, 1, [1, 2]),
        await replace(1, 2, [1, 2, 4]),
        await replace(1, 2, [1, 2, 2]),
      ]
      await replace(1, 2, cited)
      return { refused, shown: [before, shown()], logged: session.seq, again: await replace(1, 1, [1]) }
    }),
    expected: {
      refused: ['requires a surfaceOp', 'missing 2', 'is after end', 'earlier events', 'duplicates'],
      shown: ['a b c d', 'a both d'],
      logged: 5,
      again: 'not found',
    },
    control: { why: 'The replacement cites too few.', given: { cited: [1] }, mustFail: ['shown', 'logged', 'again'] },
  }),

  trial({
    id: 'session/create-refusals',
    claim:
      'A session is not made with an id that is open, a relative folder, a negative date or depth, or a seed with a gap.',
    source,
    given: { cwd: 'here', seq: 1 },
    act: actInside(async ({ services, agent, outcome }, { cwd, seq }) => {
      const words = /already exists|absolute path|non-negative|contiguous|invalid event envelope/
      const create = (options: object, id?: string): Promise<string> =>
        outcome(() => services.sessions.create(id as never, options), words)
      const event = { type: 'todo/write', seq: 0, time: 1, data: { todos: [] } }
      return {
        id: await create({}, agent.id),
        headers: await Promise.all(
          [{ cwd }, { createdAt: -1 }, { delegationDepth: -1 }].map((meta) => create({ meta })),
        ),
        seeds: await Promise.all([{}, { seq }, { teapot: 1 }].map((flaw) => create({ seed: [{ ...event, ...flaw }] }))),
      }
    }),
    expected: {
      id: 'already exists',
      headers: ['absolute path', 'non-negative', 'non-negative'],
      seeds: ['ok', 'contiguous', 'invalid event envelope'],
    },
    control: {
      why: 'The folder and the seed are sound.',
      given: { cwd: '/here', seq: 0 },
      mustFail: ['headers', 'seeds'],
    },
  }),

  trial({
    id: 'session/fork-at-event',
    claim: {
      '0.2':
        "A fork has its source's folder and events up to the one named. A turn that is open there ends as `forked`.",
      '0.1': "A fork has its source's folder and events up to the one named, which cannot be inside a turn.",
    },
    source,
    given: { boundary: 1 },
    act: actInside(async ({ services: { sessions }, outcome, eventsOf }, { boundary }) => {
      const parent = sessions.create('forked-from' as never, { meta: { cwd: '/harbour' } })
      for (const turn of [1, 2]) {
        parent.append('turn/start', { turn })
        parent.append('turn/end', { turn, reason: { kind: 'completed' } })
      }
      const story = (at?: number): string =>
        eventsOf(sessions.fork(parent, at))
          .map((one) => (one.type === 'turn/end' ? one.data.reason.kind : one.type))
          .join(' ')
      const { cwd, parentSession } = sessions.fork(parent).header
      let midTurn = ''
      const refusal = await outcome(() => (midTurn = story(0)))
      return {
        header: [cwd, parentSession, parent.seq],
        stories: [story(boundary), story()],
        midTurn: midTurn || refusal,
        refused: [
          ...(await Promise.all([-1, 4, 0.5].map((at) => outcome(() => story(at))))),
          await outcome(() => sessions.fork('gone' as never)),
          await outcome(() => sessions.fork(parent, 1, parent.id)),
        ],
      }
    }),
    expected: (line) => ({
      header: ['/harbour', 'forked-from', 4],
      stories: ['turn/start completed session/end-seed', 'turn/start completed turn/start completed session/end-seed'],
      midTurn: line.pick({ '0.2': 'turn/start session/end-seed forked', '0.1': 'OPEN_TURN' }),
      refused: [...Array(3).fill('INVALID_BOUNDARY'), 'SESSION_NOT_FOUND', 'SESSION_ALREADY_EXISTS'],
    }),
    control: { why: 'The fork is later.', given: { boundary: 3 }, mustFail: ['stories'] },
  }),

  trial({
    id: 'session/plugin-records',
    claim:
      "`appendPluginRecord` logs a plugin's own data under `plugin:…`. It comes back after a resume, which it does not stop.",
    source,
    needs: ['plugin-records'],
    given: { type: 'plugin:tide/seen' },
    async act(desk, { type }) {
      const appended = await inside(
        desk,
        async ({ agent, load, outcome }, types) => {
          const append = Reflect.get(await load('session'), 'appendPluginRecord')
          return Promise.all(
            types.map((one) => outcome(() => append(agent.session, one, { metres: 4 }), /must be "plugin:"/)),
          )
        },
        [type, 'turn/end', 'plugin:Tide'],
      )
      await desk.warm.release(desk.sessionId)
      const run = await goOn(desk, desk.sessionId)
      await desk.warm.resume(desk.sessionId)
      const records = await inside(desk, async ({ agent, load, eventsOf }) => {
        const recordOf = Reflect.get(await load('session'), 'pluginRecordOf')
        return eventsOf(agent.session)
          .flatMap((event) => recordOf(event) ?? [])
          .map((one) => [one.type, one.data])
      })
      return { appended, resumed: typeof run === 'string' ? run : run.final, records }
    },
    expected: {
      appended: ['ok', 'must be "plugin:"', 'must be "plugin:"'],
      resumed: 'Resumed.',
      records: [['plugin:tide/seen', { metres: 4 }]],
    },
    control: { why: 'The type lacks its prefix.', given: { type: 'tide/seen' }, mustFail: ['appended', 'records'] },
  }),
]
