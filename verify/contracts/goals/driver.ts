import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import type { Reply } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import { call, type Desk } from '../../support/trials/desk.ts'
import { pull } from '../agent/boot.ts'
import { libraryTrial } from '../model/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { create, pursue, settled, update } from './goal.ts'

const source = 'packages/goal/goal-round-driver/README.md'
const toolSource = 'packages/goal/tool-goal/README.md'

/** Pursues a goal of one round under a driver of its own, with this trouble. Gives its state and its turns' ends. */
function troubled(desk: Desk, trouble: string): Promise<unknown> {
  desk.script([])
  return inside(
    desk,
    async ({ ctx, services, agent, load, soon, eventsOf }, kind) => {
      const store = await ctx.plugin(((await load('goal' as never)) as Data).default)
      const plugin: Data = await load('goal-round-driver' as never)
      const { goals } = services as Data
      if (kind === 'late driver') goals.create(agent, { objective: 'Sail', maxGoalRounds: 1 })
      const driver = await ctx.plugin(plugin as never, {} as never)
      const own = agent.ctx as Data
      const stops = [
        own.on('session/flush', () => (kind === 'not saved' ? Promise.reject(new Error('disk full')) : undefined)),
        own.on('agent/inbox/inserted', ({ message }: Data) => kind === 'withdrawn' && agent.inbox.remove(message.id)),
        own.on('agent/request', async (_step: Data, next: () => unknown) => {
          if (kind === 'pause') services.agents.withoutInitiator(() => goals.pause(agent, goals.get(agent)))
          if (kind === 'unload') {
            void driver.dispose()
            await soon(() => goals.get(agent).activation !== 'armed')
          }
          return next()
        }),
      ]
      try {
        if (kind !== 'late driver') goals.create(agent, { objective: 'Sail', maxGoalRounds: 1 })
        await soon(() => goals.get(agent).activation !== 'armed')
        await agent.whenIdle()
        const { phase, activation } = goals.get(agent)
        const ends = eventsOf(agent.session).flatMap(({ type, data }: Data) =>
          type === 'turn/end' ? data.reason.kind : [],
        )
        return [phase, activation, ...ends].join(' ')
      } finally {
        for (const stop of stops) stop()
        await driver.dispose()
        await store.dispose()
      }
    },
    trouble,
  )
}

export default [
  libraryTrial({
    id: 'goals/driver-stops-safely',
    claim:
      'No round runs for a goal that could not be saved or that a new driver finds armed. A withdrawn round pauses the goal, and unloading the driver cancels its round.',
    source,
    given: { troubles: ['not saved', 'late driver', 'withdrawn', 'unload'] },
    async act(desk, { troubles }) {
      const states = []
      let next = desk
      for (const trouble of troubles) states.push(await troubled((next = next.neighbour()), trouble))
      return { states }
    },
    expected: {
      states: ['active disarmed', 'active disarmed', 'paused disarmed completed', 'active disarmed aborted'],
    },
    control: { why: 'There is no trouble.', given: { troubles: ['none'] }, mustFail: ['states'] },
  }),

  libraryTrial({
    id: 'goals/pause-in-a-round',
    claim: {
      '0.2': 'When the user pauses a goal, the round that is running is cancelled.',
      '0.1': 'When the user pauses a goal, the round that is running is left to finish.',
    },
    source,
    given: { trouble: 'pause' },
    act: async (desk, { trouble }) => ({ state: await troubled(desk, trouble) }),
    expected: (line) => ({ state: `paused disarmed ${line.pick({ '0.2': 'aborted', '0.1': 'completed' })}` }),
    control: { why: 'Nobody pauses it.', given: { trouble: 'none' }, mustFail: ['state'] },
  }),

  trial({
    id: 'goals/user-comes-first',
    claim:
      "A user's waiting message has its turn before the next round, and costs none. Cancelling the user's own turn stops the rounds without pausing the goal.",
    source,
    given: { lever: 'followup @@mine' },
    async act(desk, { lever }) {
      const { state, requests } = await pursue(desk, [create(2), 'Set.', pull(lever)])
      return {
        order: historyText(requests.at(-1))?.match(/Round: \d|@@mine/g),
        state,
        cancelled: (await pursue(desk.neighbour(), [create(2), pull('cancel')])).state,
      }
    },
    expected: {
      order: ['Round: 1', '@@mine', 'Round: 2'],
      state: 'blocked 2/2 disarmed round-limit',
      cancelled: 'active 0/2 disarmed',
    },
    control: { why: 'No message comes.', given: { lever: 'none' }, mustFail: ['order'] },
  }),

  trial({
    id: 'goals/only-the-user-has-authority',
    claim:
      "In a turn that a plugin began, the model can read the goal but not create, edit, pause, resume, complete or block it, though an earlier turn was the user's.",
    source: toolSource,
    given: { kind: 'plugin' },
    async act(desk, { kind }) {
      await pursue(desk, [create(1), update('pause')])
      const actions = ['pause', 'resume', 'complete'].map((action) => update(action))
      desk.script([
        call('get_goal'),
        update('edit', { objective: 'Less' }),
        update('blocked', { blocked_reason: 'Fog' }),
        ...actions,
        create(1),
      ] as Reply[])
      const codes = await inside(
        desk,
        async ({ agent, load }, from) => {
          const { createUserMessage }: Data = await load('llm' as never)
          const seen: string[] = []
          agent.ctx.on('tools/result', (_exec, { error }: Data) => void seen.push(error?.info?.code ?? 'ok'))
          const origin = from === 'user' ? { kind: from } : { kind: 'schedule' }
          agent.followup(createUserMessage({ content: [{ type: 'text', text: 'Wake.' }], source: origin }))
          await agent.whenIdle()
          return seen.slice(0, 7)
        },
        kind,
      )
      return { codes, state: await settled(desk) }
    },
    expected: { codes: ['ok', ...Array(6).fill('GOAL_TOOL_AUTHORITY_REQUIRED')], state: 'paused 0/1 disarmed' },
    control: { why: "The turn is the user's.", given: { kind: 'user' }, mustFail: ['codes', 'state'] },
  }),

  trial({
    id: 'goals/tool-references',
    claim:
      "`update_goal` refuses a loose id or a revision below 1, and reports a blocker's reason. No goal tool runs outside the model's turn, and the user's turn gets no request to sum up.",
    source: toolSource,
    given: { revision: 0 },
    async act(desk, { revision }) {
      const references = [{ revision }, { revision: 1.5 }, { goal_id: '' }, { goal_id: ' a' }]
      const { calls, requests } = await desk.play([
        create(1),
        ...references.map((fields) => update('pause', fields)),
        update('pause', { objective: 'Row' }),
        update('pause', { blocked_reason: 'Fog' }),
        update('blocked'),
        update('blocked', { blocked_reason: 'Fog', max_goal_rounds: 2 }),
        update('blocked', { blocked_reason: 'Fog', objective: '', max_goal_rounds: 0 }),
      ])
      const outside = await inside(desk, async ({ services, agent }) => {
        const input = { callId: 'a', name: 'get_goal', arguments: {}, signal: new AbortController().signal }
        const results = [
          await services.tools.execute(input as never),
          await services.tools.execute({ ...input, agent } as never),
        ]
        return results.map(({ error }) => error?.info?.code)
      })
      return {
        codes: calls.slice(1, -1).map(({ code }) => code),
        reason: /"blockedReason":(\{.*?\})/.exec(calls.at(-1)?.result ?? '')?.[1],
        'sum-up': historyText(requests.at(-1))?.includes('<goal_blocked>'),
        outside,
      }
    },
    expected: {
      codes: Array(8).fill('GOAL_TOOL_INVALID_UPDATE'),
      reason: '{"code":"model-reported","message":"Fog"}',
      'sum-up': false,
      outside: ['GOAL_TOOL_AGENT_REQUIRED', 'GOAL_TOOL_DRIVER_REQUIRED'],
    },
    control: { why: 'The revision is current.', given: { revision: 1 }, mustFail: ['codes'] },
  }),

  trial({
    id: 'goals/blocked-round-sums-up',
    claim:
      'When the model gives up in a round, it is asked to tell the user, and is given the objective and its own reason.',
    source: toolSource,
    given: { reason: 'Thick fog' },
    async act(desk, { reason }) {
      const replies = [create(3), 'Set.', 'Hm.', 'Hm.', update('blocked', { blocked_reason: reason })]
      const last = (await pursue(desk, replies)).requests.at(-1)?.messages.at(-1)?.text
      return { sent: last?.match(/<goal_blocked>|Objective: "Sail"|Thick fog/g) }
    },
    expected: { sent: ['<goal_blocked>', 'Objective: "Sail"', 'Thick fog'] },
    control: { why: 'The reason is another.', given: { reason: 'Ice' }, mustFail: ['sent'] },
  }),
]
