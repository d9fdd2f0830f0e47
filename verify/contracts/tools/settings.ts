import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { type Call, call, type Desk } from '../../support/trials/desk.ts'
import { ofType } from '../../support/core/events.ts'
import { echo } from '../agent/boot.ts'
import { programTrial } from '../code-mode/boot.ts'
import { libraryTrial } from '../model/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'

const source = 'packages/core/tools/README.md'
const reminderSource = 'packages/guard/repeat-tool-reminder/README.md'

/** Mounts one of DSH's packages for the desk's session alone. */
const mountOwn = (desk: Desk, name: string, config: object): Promise<unknown> =>
  inside(
    desk,
    async ({ agent, load }, given) =>
      Boolean(await agent.ctx.plugin((await load(given.name as never)) as never, given.config as never)),
    { name, config },
  )

/** The card with which a client would show each call. */
const cardsOf = (desk: Desk, ...calls: Call[]): Promise<Data[]> =>
  inside(
    desk,
    ({ services, agent }, all) =>
      all.map(({ tool, input }) => services.tools.get(tool, agent)?.presentCall?.(input) as Data),
    calls,
  )

const card = (title: string, more: object): object => ({ card: 'generic', title, ...more })
const todos = (...statuses: string[]): Call =>
  call('todo_write', { todos: statuses.map((status, index) => ({ content: `Item ${index}`, status })) })

export default [
  trial({
    id: 'tools/reminder-settings',
    claim:
      "The reminder counts only tools that `include` names and `exclude` does not, by whole patterns, and the others do not break a run. Keys count in any order, at any depth; an array's order matters.",
    source: reminderSource,
    given: { exclude: ['ech', 'p.ll', 'who*'] },
    async act(desk, { exclude }) {
      await mountOwn(desk, 'repeat-tool-reminder', {
        thresholds: [3, 2],
        include: ['e*o', 'pull', 'whose'],
        exclude,
        argumentsPreviewChars: 12,
      })
      const [whose, unlisted] = [call('whose'), call('get_goal')]
      const nested = (deep: object): Call => call('pull', { deep })
      const { events } = await desk.turn(
        echo('a'),
        whose,
        whose,
        echo('a'),
        unlisted,
        unlisted,
        echo('a'),
        ...[[1, 2], [2, 1], [{ a: 1, b: 2 }], [{ b: 2, a: 1 }], [{ a: 1, b: 2 }]].map(nested),
      )
      const reminders = ofType(events, 'user/message').filter(({ data }) => data.source.form === 'notice')
      return {
        reminders: reminders.map(({ data }) => [
          data.source.summary,
          /arguments: (.*)/.exec(data.content[0].text)?.[1],
        ]),
      }
    },
    expected: {
      reminders: [
        ['echo × 2', undefined],
        ['echo × 3', '{"text":"a"}'],
        ['pull × 2', undefined],
        ['pull × 3', '{"deep":[{"a… (+12 more chars)'],
      ],
    },
    control: { why: 'Nothing is excluded.', given: { exclude: [] }, mustFail: ['reminders'] },
  }),

  libraryTrial({
    id: 'tools/reminder-bad-config',
    claim:
      'The reminder does not load with no threshold, one below 2, a fraction, a repeat, or a preview of no length.',
    source: reminderSource,
    given: { lowest: 1 },
    act: actInside(async ({ ctx, load, outcome }, { lowest }: { lowest: number }) => {
      const plugin = (await load('repeat-tool-reminder' as never)) as never
      const lists = [[2], [], [lowest], [2.5], [2, 2]].map((thresholds) => ({ thresholds }))
      const loads = []
      for (const config of [...lists, { argumentsPreviewChars: 1 }, { argumentsPreviewChars: 0 }]) {
        const fiber = ctx.plugin(plugin, config as never)
        loads.push((await outcome(() => fiber)) === 'ok')
        await fiber.dispose()
      }
      return { loads }
    }),
    expected: { loads: [true, false, false, false, false, true, false] },
    control: { why: 'The lowest threshold is 2.', given: { lowest: 2 }, mustFail: ['loads'] },
  }),

  trial({
    id: 'tools/todo-one-at-a-time',
    claim:
      'With `allowParallelInProgress: false`, a list with two items in progress is refused. So is an item with a field of its own.',
    source: 'packages/todo/tool-todo/README.md',
    given: { allowParallelInProgress: false },
    async act(desk, config) {
      await mountOwn(desk, 'tool-todo', config)
      const loose = call('todo_write', { todos: [{ content: 'A', status: 'pending', id: 1 }] })
      const twins = call('todo_write', { todos: ['A', ' A'].map((content) => ({ content, status: 'pending' })) })
      return {
        outcomes: await desk.outcomes(
          todos('in_progress', 'pending'),
          todos('in_progress', 'in_progress'),
          todos(),
          loose,
          twins,
        ),
        card: (await cardsOf(desk, todos('pending')))[0]?.rawInput,
      }
    },
    expected: {
      outcomes: ['ok', 'error', 'ok', 'INVALID_ARGS', 'error'],
      card: [{ content: 'Item 0', status: 'pending' }],
    },
    control: { why: 'Several may be in progress.', given: { allowParallelInProgress: true }, mustFail: ['outcomes'] },
  }),

  trial({
    id: 'tools/goal-and-plan-cards',
    claim:
      "A goal call's card names its action and shows what it sets. A plan's card has its first heading as the title, and the whole plan.",
    source,
    given: { plan: '\n## Go west ##x \n# Later' },
    async act(desk, { plan }) {
      const update = (action: string, more: object = {}): Call =>
        call('update_goal', { goal_id: 'a', revision: 1, action, ...more })
      return {
        cards: await cardsOf(
          desk,
          call('get_goal'),
          call('create_goal', { objective: 'Sail' }),
          update('edit', { objective: 'Row' }),
          update('edit', { max_goal_rounds: 3 }),
          update('blocked', { blocked_reason: 'Fog' }),
          update('pause'),
          call('exit_plan_mode', { plan }),
        ),
      }
    },
    expected: {
      cards: [
        card('Read current goal', { kind: 'read' }),
        card('Create goal', { kind: 'other', rawInput: 'Sail' }),
        card('Edit goal', { kind: 'other', rawInput: 'Row' }),
        card('Edit goal', { kind: 'other', rawInput: 3 }),
        card('Mark goal', { kind: 'other', rawInput: 'Fog' }),
        card('Pause goal', { kind: 'other', rawInput: 'a' }),
        card('Go west ##x', { kind: 'other', content: [{ type: 'text', text: '\n## Go west ##x \n# Later' }] }),
      ],
    },
    control: { why: 'The plan is another.', given: { plan: '# Row' }, mustFail: ['cards'] },
  }),

  programTrial({
    id: 'tools/program-cards',
    claim: "A program's and a workflow's card show the code that will run, under its description or name.",
    source,
    given: { code: 'return 1' },
    async act(desk, { code }) {
      await desk.query('/code-mode')
      const meta = { name: 'survey', description: 'A survey' }
      return {
        cards: await cardsOf(
          desk,
          call('run_code', { code, description: 'Count' }),
          call('workflow', { script: code, meta }),
        ),
      }
    },
    expected: {
      cards: [
        card('Count', { kind: 'execute', rawInput: 'return 1' }),
        card('workflow: survey', { rawInput: 'return 1' }),
      ],
    },
    control: { why: 'The code is another.', given: { code: '' }, mustFail: ['cards'] },
  }),
]
