import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/core/agent/README.md'
const loopSource = 'packages/core/agent-loop/README.md'

export default [
  trial({
    id: 'agent/failed-creation',
    claim:
      'An agent with a bad `maxTokens`, or whose set-up throws or is aborted, is never announced, and what the set-up did is undone.',
    source,
    given: { maxTokens: 0 },
    act: actInside(async ({ ctx, services, agent, outcome }, { maxTokens }: { maxTokens: number }) => {
      const heard: string[] = []
      const stop = new AbortController()
      const setup = (fail: () => unknown) => (own: Data) => {
        own.effect(() => () => void heard.push('undone'))
        return fail()
      }
      const ways = [
        { agentOptions: { maxTokens } },
        { agentOptions: { maxTokens: 1.5 } },
        { signal: AbortSignal.abort(new Error('stopped')) },
        { setup: setup(() => Promise.reject(new Error('aground'))) },
        { signal: stop.signal, setup: setup(() => new Promise(() => stop.abort(new Error('stopped')))) },
        { agentOptions: { maxTokens: 1 } },
      ]
      const leave = ctx.on('agent/created', () => void heard.push('created'))
      const outcomes = []
      for (const [index, way] of ways.entries()) {
        const create = async (): Promise<void> =>
          (await services.agents.create({ sessionId: `${agent.id}-${index}`, ...way } as never)).dispose()
        outcomes.push(await outcome(create, /maxTokens|stopped|aground/))
      }
      leave()
      return { outcomes, heard, left: services.agents.list().filter(({ id }) => id.startsWith(`${agent.id}-`)).length }
    }),
    expected: {
      outcomes: ['maxTokens', 'maxTokens', 'stopped', 'aground', 'stopped', 'ok'],
      heard: ['undone', 'undone', 'created'],
      left: 0,
    },
    control: { why: 'The limit is sound.', given: { maxTokens: 5 }, mustFail: ['outcomes', 'heard'] },
  }),

  trial({
    id: 'agent/ends-with-its-plugin',
    claim:
      'Unloading the plugin that created an agent aborts its turn as `disposed`, starts no waiting one, and closes its session.',
    source: loopSource,
    given: { unloads: true },
    async act(desk, { unloads }) {
      desk.script([])
      return inside(
        desk,
        async ({ ctx, services, agent, load, soon, eventsOf }, isUnloaded) => {
          const { createUserMessage }: Data = await load('llm' as never)
          const sessionId = `${agent.id}-owned`
          const owner = await ctx.inject(['agents'], async (own) => {
            await own.agents.create({ sessionId, agentOptions: agent.options } as never)
          })
          const owned = services.agents.get(sessionId as never) as Data
          const say = (): void =>
            owned.followup(createUserMessage({ content: [{ type: 'text', text: 'Go.' }], source: { kind: 'user' } }))
          let unloading: unknown
          owned.ctx.on('agent/request', async ({ signal }: Data, next: () => unknown) => {
            if (!isUnloaded) return next()
            unloading = owner.dispose()
            await soon(() => signal.aborted)
            return next()
          })
          say()
          say()
          await owned.whenIdle()
          await unloading
          const open = [services.agents, services.sessions].map((all) => Boolean(all.get(sessionId as never)))
          await owner.dispose()
          return {
            ends: eventsOf(owned.session).flatMap(({ type, data }: Data) => (type === 'turn/end' ? data.reason : [])),
            open,
          }
        },
        unloads,
      )
    },
    expected: { ends: [{ kind: 'aborted', reason: { kind: 'disposed' } }], open: [false, false] },
    control: { why: 'The plugin stays.', given: { unloads: false }, mustFail: ['ends', 'open'] },
  }),

  trial({
    id: 'agent/initiator',
    claim:
      '`withInitiator` names an agent for all the work that it starts, and `withoutInitiator` hides it. A listener that throws keeps no other from an event.',
    source,
    given: { hides: true },
    act: actInside(async ({ services: { agents }, agent, load, outcome }, { hides }: { hides: boolean }) => {
      const { emitAgentEvent }: Data = await load('agent' as never)
      const isNamed = async (): Promise<boolean> => (await Promise.resolve(), agents.currentInitiator() === agent)
      const named = await agents.withInitiator(agent, async () => [
        await isNamed(),
        await (hides ? agents.withoutInitiator(isNamed) : isNamed()),
        await isNamed(),
      ])
      const required = await outcome(() => agents.withoutInitiator(() => agents.requireInitiator()), /no initiating/)
      const heard: unknown[] = []
      const own = agent.ctx as Data
      own.on('agent/hail', () => JSON.parse('broken'))
      own.on('agent/hail', (event: Data) => void heard.push([event.agent === agent, event.word]))
      emitAgentEvent(agent.ctx, agent, 'agent/hail', { word: 'ahoy' })
      return { named, required, heard }
    }),
    expected: { named: [true, false, true], required: 'no initiating', heard: [[true, 'ahoy']] },
    control: { why: 'Nothing hides it.', given: { hides: false }, mustFail: ['named'] },
  }),

  trial({
    id: 'agent/inbox-splice',
    claim:
      "The inbox's `splice` counts as an array's does, and announces and logs what it removes. A cancel empties both queues, and aborts a maintenance job.",
    source,
    given: { start: -2 },
    act: actInside(async ({ agent, load, eventsOf }, { start }: { start: number }) => {
      const { createUserMessage }: Data = await load('llm' as never)
      const make = (text: string): never =>
        createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } }) as never
      const texts = (messages: readonly Data[]): string => messages.map(({ content }) => content[0].text).join('')
      const heard: string[] = []
      agent.ctx.on('agent/inbox/inserted', ({ message }) => void heard.push(`+${texts([message])}`))
      agent.ctx.on('agent/inbox/discarded', ({ message }) => void heard.push(`-${texts([message])}`))
      const { inbox } = agent
      const splices: [number, number, string][] = [
        [9, 9, 'abc'],
        [start, 1, 'd'],
        [-9, -1, 'e'],
        [3, 9, ''],
        [0, 0, ''],
      ]
      const steps = splices.map(([from, count, added]) => {
        const removed = inbox.splice('next-turn', from, count, added.split('').map(make))
        return `${texts(removed)}/${texts(inbox.nextTurn)}`
      })
      inbox.append('next-step', make('f'))
      const aborted = await agent.runMaintenance(async (signal) => (agent.cancel({ kind: 'user' }), signal.aborted))
      const logged = eventsOf(agent.session).flatMap(({ type, data }: Data) =>
        type === 'agent/inbox/spliced' ? [data.start, data.removedCount, data.outcome].join(' ').trim() : [],
      )
      return { steps, heard: heard.join(''), logged, cancel: [aborted, inbox.hasPending] }
    }),
    expected: {
      steps: ['/abc', 'b/adc', '/eadc', 'c/ead', '/ead'],
      heard: '+a+b+c-b+d+e-c+f-f-e-a-d',
      logged: ['0', '1 1 canceled', '0', '3 1 canceled', '0', '0 1 canceled', '0 3 canceled'],
      cancel: [true, false],
    },
    control: { why: 'Another message is replaced.', given: { start: -1 }, mustFail: ['steps', 'heard', 'logged'] },
  }),

  trial({
    id: 'agent/consumed-work',
    claim:
      '`foldConsumedWork` gives the last turn that took a step or failed on a task, and whether a task was dropped since.',
    source,
    given: { drop: 'drop' },
    act: actInside(async ({ load }, { drop }: { drop: string }) => {
      const { foldConsumedWork }: Data = await load('agent' as never)
      const splices: Data = {
        add: { inserted: [{}] },
        claim: { removedCount: 1, inserted: [] },
        drop: { removedCount: 1, outcome: 'canceled', inserted: [] },
        swap: { removedCount: 1, outcome: 'canceled', inserted: [{}] },
      }
      function fold(story: string): unknown[] {
        let turn = 0
        const events = story.split(' ').map((word) => {
          if (word === 'start') return { type: 'turn/start', data: { turn: ++turn } }
          if (word === 'step') return { type: 'step/start', data: { turn } }
          if (splices[word]) return { type: 'agent/inbox/spliced', data: splices[word] }
          return { type: 'turn/end', data: { turn, reason: { kind: word } } }
        })
        const { end, droppedUnrun } = foldConsumedWork(events)
        return [end?.data.reason.kind, droppedUnrun]
      }
      const stories = [
        'start step error start claim completed',
        'start step completed start claim blocked',
        'start step completed start add aborted',
        `start step completed ${drop} swap`,
        'swap',
        'drop start step completed',
      ]
      return { folds: stories.map(fold) }
    }),
    expected: {
      folds: [
        ['error', false],
        ['blocked', false],
        ['completed', false],
        ['completed', true],
        [null, false],
        ['completed', false],
      ],
    },
    control: { why: 'No task is dropped.', given: { drop: 'add' }, mustFail: ['folds'] },
  }),
]
