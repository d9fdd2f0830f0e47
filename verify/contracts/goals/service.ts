import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/goal/goal/README.md'
const NO = 'GOAL_INVALID_TRANSITION'

// This boot has no `goal-round-driver`, so a goal stays as a call left it.
export default [
  trial({
    id: 'goals/phase-changes',
    claim:
      'Only an active goal pauses or blocks, a complete one cannot resume or complete again, and only a complete one is replaced. An edit keeps the phase.',
    source,
    given: { second: 'pause' },
    act: actInside(async ({ ctx, services, agent, load, outcome }, { second }: { second: string }) => {
      const store = await ctx.plugin(((await load('goal' as never)) as Data).default)
      const { goals } = services as Data
      const change = (operation: string): unknown =>
        operation === 'create'
          ? goals.create(agent, { objective: 'Sail' })
          : goals[operation](
              agent,
              goals.get(agent),
              operation === 'edit' ? { maxGoalRounds: 9 } : { code: 'fog', message: 'Fog' },
            )
      async function after(first: string): Promise<string[]> {
        const row = []
        for (const operation of ['edit', 'pause', 'block', 'resume', 'complete', 'create']) {
          change('create')
          change(first)
          const code = await outcome(() => change(operation))
          const { phase, activation, blockedReason } = goals.get(agent)
          row.push(code === 'ok' ? [phase, activation, blockedReason?.code].filter(Boolean).join(' ') : code)
          change('clear')
        }
        return row
      }
      try {
        return {
          active: await after('edit'),
          paused: await after(second),
          blocked: await after('block'),
          complete: await after('complete'),
        }
      } finally {
        await store.dispose()
      }
    }),
    expected: {
      active: [
        'active armed',
        'paused disarmed',
        'blocked disarmed fog',
        NO,
        'complete disarmed',
        'GOAL_ALREADY_EXISTS',
      ],
      paused: ['paused disarmed', NO, NO, 'active armed', 'complete disarmed', 'GOAL_ALREADY_EXISTS'],
      blocked: ['blocked disarmed fog', NO, NO, 'active armed', 'complete disarmed', 'GOAL_ALREADY_EXISTS'],
      complete: ['complete disarmed', NO, NO, NO, NO, 'active armed'],
    },
    control: { why: 'The goal is not paused.', given: { second: 'edit' }, mustFail: ['paused'] },
  }),

  trial({
    id: 'goals/service-input',
    claim:
      '`ctx.goals` takes its default limit from its row, trims texts, and refuses a bad objective, limit or reason, and an agent that is not live.',
    source,
    given: { code: 'Thick Fog' },
    act: actInside(async ({ ctx, services, agent, load, outcome }, { code }: { code: string }) => {
      const { default: Goals }: Data = await load('goal' as never)
      const unsound = ctx.plugin(Goals, { defaultMaxGoalRounds: 0 } as never)
      const config = await outcome(() => unsound)
      await unsound.dispose()
      const store = await ctx.plugin(Goals, { defaultMaxGoalRounds: 7 } as never)
      try {
        const { goals } = services as Data
        const each = (inputs: unknown[], use: (input: unknown) => unknown): Promise<string[]> =>
          Promise.all(inputs.map((input) => outcome(() => use(input))))
        const objectives = await each([7, ''], (objective) => goals.create(agent, { objective }))
        const { maxGoalRounds } = goals.create(agent, { objective: 'Sail' })
        const edits = await each([{ objective: ' ' }, { maxGoalRounds: 0 }, { maxGoalRounds: 2 ** 53 }], (edit) =>
          goals.edit(agent, goals.get(agent), edit),
        )
        goals.edit(agent, goals.get(agent), { objective: ' Row ' })
        const block = (reason: unknown): unknown => goals.block(agent, goals.get(agent), reason)
        const reasons = await each(
          [
            null,
            { code: 'fog', message: ' ' },
            { code: 'fog' },
            { code: 'fog-', message: 'a' },
            { code, message: 'a' },
          ],
          block,
        )
        await outcome(() => block({ code: 'thick-fog2', message: ' Fog ' }))
        const { objective, blockedReason } = goals.get(agent)
        const stranger = { id: agent.id, session: agent.session }
        const strangers = await each(['get', 'disarm', 'clear'], (use) => goals[use as string](stranger, {}))
        return { config, objectives, edits, reasons, kept: [maxGoalRounds, objective, blockedReason], strangers }
      } finally {
        await store.dispose()
      }
    }),
    expected: {
      config: 'GOAL_INVALID_MAX_ROUNDS',
      objectives: Array(2).fill('GOAL_INVALID_OBJECTIVE'),
      edits: ['GOAL_INVALID_OBJECTIVE', 'GOAL_INVALID_MAX_ROUNDS', 'GOAL_INVALID_MAX_ROUNDS'],
      reasons: Array(5).fill('GOAL_INVALID_BLOCK_REASON'),
      kept: [7, 'Row', { code: 'thick-fog2', message: 'Fog' }],
      strangers: Array(3).fill('GOAL_AGENT_NOT_LIVE'),
    },
    control: { why: 'The code is sound.', given: { code: 'fog' }, mustFail: ['reasons', 'kept'] },
  }),

  trial({
    id: 'goals/changes-are-announced',
    claim:
      'Each change to a goal is logged and announced with its revision, and keeps the time of creation. Disarming is neither.',
    source,
    given: { stop: 'pause' },
    act: actInside(async ({ ctx, services, agent, load, soon, eventsOf }, { stop }: { stop: string }) => {
      const store = await ctx.plugin(((await load('goal' as never)) as Data).default)
      const heard: unknown[] = []
      const arming: unknown[] = []
      const { goals } = services as Data
      agent.ctx.on('goal/changed', ({ change: { operation, ref, goal } }) => {
        heard.push([operation, ref.revision, goal?.phase, goal?.activation])
      })
      const leave = (ctx as Data).on('goal/activation-changed', ({ sessionId, goal }: Data) => {
        arming.push([sessionId === agent.id, goal?.revision, goal?.activation])
      })
      try {
        const first = goals.create(agent, { objective: 'Sail' })
        const disarmed = goals.disarm(agent)
        await soon(() => Date.now() > first.createdAt)
        const resumed = goals.resume(agent, disarmed)
        const last = goals[stop](agent, resumed)
        const tombstone = goals.clear(agent, last)
        return {
          heard,
          arming,
          disarmed: [disarmed.revision, disarmed.phase, disarmed.activation],
          times: [
            first.updatedAt === first.createdAt,
            last.createdAt === first.createdAt,
            last.updatedAt > first.updatedAt,
          ],
          cleared: [tombstone.id === first.id, tombstone.revision, goals.get(agent)],
          logged: eventsOf(agent.session).flatMap(({ type, data }: Data) =>
            type === 'goal/change' ? data.operation : [],
          ),
        }
      } finally {
        leave()
        await store.dispose()
      }
    }),
    expected: (line) => ({
      heard: [
        ['create', 1, 'active', 'armed'],
        ['resume', 2, 'active', 'armed'],
        ['pause', 3, 'paused', 'disarmed'],
        ['clear', 4, null, null],
      ],
      arming: line.pick({
        '0.2': [
          [true, 1, 'armed'],
          [true, 1, 'disarmed'],
          [true, 2, 'armed'],
          [true, 3, 'disarmed'],
        ],
        '0.1': [],
      }),
      disarmed: [1, 'active', 'disarmed'],
      times: [true, true, true],
      cleared: [true, 4, null],
      logged: ['create', 'resume', 'pause', 'clear'],
    }),
    control: { why: 'The goal is completed.', given: { stop: 'complete' }, mustFail: ['heard', 'logged'] },
  }),

  trial({
    id: 'goals/command-shows-state',
    claim:
      "`/goal` shows a goal's state with the commands that fit it. Editing a complete goal makes a new one, and there is no pausing without one.",
    source: 'packages/goal/command-goal/README.md',
    given: { limit: 5 },
    act: actInside(async ({ ctx, services, agent, load }, { limit }: { limit: number }) => {
      const store = await ctx.plugin(((await load('goal' as never)) as Data).default)
      const command = await ctx.plugin((await load('command-goal' as never)) as never, {} as never)
      try {
        const { goals, commands } = services as Data
        const answer = async (rest: string): Promise<Data> =>
          commands.find(agent, 'goal').handler({ agent, rawInput: rest, attachments: [] })
        const shown = async (rest = ''): Promise<unknown> =>
          (await answer(rest)).text
            .match(/(?<=^(?:Status|Blocker|Objective|Rounds): ).*|(?<=\/goal )[\w<>]+/gm)
            .join(' ')
        const none = await Promise.all(['', 'pause', 'resume', 'edit Row', 'clear'].map(answer))
        goals.create(agent, { objective: 'Sail', maxGoalRounds: limit })
        const states = [await shown()]
        const second = (await answer('Swim')).kind
        goals.disarm(agent)
        states.push(await shown(), await shown('pause'), await shown('resume'))
        goals.block(agent, goals.get(agent), { code: 'fog', message: 'Thick' })
        states.push(await shown('EDIT\tRow'))
        goals.complete(agent, goals.get(agent))
        states.push(await shown(), await shown('edit Moor'))
        goals.complete(agent, goals.get(agent))
        states.push(await shown('Dock'))
        return { none: none.map(({ kind }) => kind), second, states }
      } finally {
        await command.dispose()
        await store.dispose()
      }
    }),
    expected: {
      none: ['success', 'error', 'error', 'error', 'success'],
      second: 'error',
      states: [
        'active Sail 0/5 edit pause clear',
        'active Sail 0/5 edit resume clear',
        'paused Sail 0/5 edit resume clear',
        'active Sail 0/5 edit pause clear',
        'blocked fog: Thick Row 0/5 edit resume clear',
        'complete Row 0/5 <objective> clear',
        'active Moor 0/256 edit pause clear',
        'active Dock 0/256 edit pause clear',
      ],
    },
    control: { why: 'The limit is another.', given: { limit: 6 }, mustFail: ['states'] },
  }),
]
