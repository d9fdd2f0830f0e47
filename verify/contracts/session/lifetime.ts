import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { call } from '../../support/trials/desk.ts'
import { logTrial as trial, NO_CHECKPOINTS } from './boot.ts'

const source = 'packages/core/session/README.md'

export default [
  trial({
    id: 'session/created-and-disposed',
    claim:
      'A session is announced once and ends with the plugin that made it. A listener that throws at its start undoes it, and a closed one cannot be flushed.',
    source,
    given: { vetoed: 'vetoed' },
    act: actInside(async ({ ctx, services: { sessions }, outcome }, { vetoed }) => {
      const heard: string[] = []
      const stops = [
        ctx.on('session/created', ({ id }) => void heard.push(`created ${id}`)),
        ctx.on('session/created', ({ id }) => {
          if (id === vetoed) throw new Error('not this one')
        }),
        ctx.on('session/disposed', ({ id }) => void heard.push(`disposed ${id}`)),
      ]
      const fiber = await ctx.inject(['sessions'], (own) => void own.sessions.create('brief' as never))
      const session: Data = sessions.get('brief' as never)
      const twice = [
        await outcome(() => sessions.announce(session), /already/),
        await outcome(() => sessions.enter(session), /already/),
      ]
      await fiber.dispose()
      const made = await outcome(() => sessions.create('vetoed' as never))
      for (const stop of stops) stop()
      return {
        heard,
        twice,
        made,
        open: sessions.list().flatMap(({ id }) => (['brief', 'vetoed'].includes(id) ? id : [])),
        closed: [await outcome(() => sessions.flush(session), /not live/), await outcome(() => sessions.fork(session))],
      }
    }),
    expected: {
      heard: ['created brief', 'disposed brief', 'created vetoed', 'disposed vetoed'],
      twice: ['already', 'already'],
      made: 'not this one',
      open: [],
      closed: ['not live', 'SESSION_NOT_FOUND'],
    },
    control: { why: 'Nobody objects.', given: { vetoed: '' }, mustFail: ['heard', 'made', 'open'] },
  }),

  trial({
    id: 'session/fork-in-a-step',
    claim:
      'A fork from inside a step marks where its inheritance ends, gives each open call a failed result at that time, and closes the step and turn as its own.',
    source,
    needs: ['mid-turn-forks'],
    given: { boundary: 3 },
    act: actInside(async ({ services }, { boundary }) => {
      const { sessions }: Data = services
      const at = { turn: 1, step: 1 }
      const content = ['begun', 'waiting'].map((id) => ({ type: 'tool-call', id, name: 'look', arguments: '{}' }))
      const message = { id: 'reply', role: 'assistant', source: { kind: 'model', provider: 'p', model: 'm' }, content }
      const seed = [
        { type: 'turn/start', data: { turn: 1 } },
        { type: 'step/start', data: at },
        { type: 'assistant/message', data: { ...at, stream: [], message }, surfaceOp: 'append' },
        { type: 'tool/call', data: { ...at, callId: 'begun', name: 'look', arguments: '{}' } },
      ].map((event, seq) => ({ ...event, seq, time: 10 + seq }))
      const fork = sessions.fork(sessions.create(undefined, { seed }), boundary)
      const own: Data[] = fork.ownEvents()
      return {
        own: own.map(({ seq, time, type, data, sourceEventSeqs }) =>
          [
            seq,
            time,
            type,
            data.inherited,
            data.turn,
            data.step,
            data.message?.toolCallId,
            data.error?.code,
            sourceEventSeqs,
            data.reason?.kind,
          ]
            .filter(Boolean)
            .join(' '),
        ),
        warned: own.flatMap(({ data }) => data.message?.content[0].text.includes('parent session') ?? []),
        cut: [
          fork.inheritedEventCount,
          fork.firstLifecycleSeq,
          fork.header.isSeeded,
          ...[3, 4, fork.seq].map((seq) => fork.isOwnSeq(seq)),
        ],
      }
    }),
    expected: {
      own: [
        '4 13 session/end-seed true',
        '5 13 tool/result 1 1 begun TOOL_OUTCOME_UNKNOWN 3',
        '6 13 tool/result 1 1 waiting TOOL_NOT_STARTED',
        '7 13 step/end 1 1',
        '8 13 turn/end 1 forked',
      ],
      warned: [true, true],
      cut: [4, 4, true, false, true, false],
    },
    control: { why: 'The fork is earlier.', given: { boundary: 2 }, mustFail: ['own', 'cut'] },
  }),

  trial({
    id: 'session/cancel-during-checkpoint',
    claim: 'A call whose turn is cancelled while the log is being saved for it does not run.',
    source: 'packages/session/session-checkpoint-policy/README.md',
    async act(desk) {
      await inside(desk, ({ ctx, agent, eventsOf }) => {
        const stop = ctx.on('session/flush', (session) => {
          if (session !== agent.session || eventsOf(session).at(-1)?.type !== 'tool/call') return
          stop()
          agent.cancel({ kind: 'user' })
        })
      })
      return { outcome: await desk.outcomes(call('look')) }
    },
    expected: { outcome: ['ABORTED_BEFORE_DISPATCH'] },
    control: { ...NO_CHECKPOINTS, mustFail: ['outcome'] },
  }),
]
