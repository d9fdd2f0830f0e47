import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { programTrial as trial } from '../code-mode/boot.ts'
import { call } from '../../support/trials/desk.ts'
import { Family } from '../subagents/family.ts'

const source = 'packages/workflow/workflow/README.md'
const meta = { name: 'survey', description: 'A survey' }
const PHASES = [{ title: 'Ask', detail: 'All ports', provider: 'one', model: 'small' }]

export default [
  trial({
    id: 'workflows/engine-events',
    claim:
      "A run announces its start, phases, notes, children and end in order. A child's label is at most 48 characters of its task, and it runs on the `model` asked for.",
    source,
    given: { length: 49 },
    async act(desk, { length }) {
      const family = new Family(desk, () => 'Calm.')
      const script = `phase('Ask'); log('Off we go')
        await agent('Child: a '.padEnd(48, 'x'), { model: 'cheap' })
        await agent('Child: b '.padEnd(${length}, 'x'))
        return agent('Child: c').catch(({ code }) => code)`
      const seen = await inside(
        desk,
        async ({ ctx, services, agent }, request) => {
          const events: string[] = []
          let announced: unknown
          const stops = ['start', 'phase', 'log', 'agent-start', 'agent-end', 'end'].map((name) =>
            (ctx as Data).on(`workflow/${name}`, (info: Data, more: Data | string = '') => {
              announced = info.meta
              const label = (more as Data).label?.replace(/x+/, (run: string) => run.length)
              const { seq, phase, outcome, stopReason, agentsStarted } = more as Data
              const parts = typeof more === 'string' ? [more] : [seq, label, phase, outcome, stopReason, agentsStarted]
              events.push([name, ...parts].filter(Boolean).join(' '))
            }),
          )
          const run = (services as Data).workflowEngine.start({ ...request, parent: agent })
          const result = await run.result
          await run.dispose()
          for (const stop of stops) stop()
          return { events, announced, result }
        },
        { script, meta: { ...meta, whenToUse: 'At sea', phases: PHASES }, maxTotalAgents: 2 },
      )
      return { ...seen, cheap: family.children.map(({ model }) => model === 'cheap') }
    },
    expected: {
      events: [
        'start',
        'phase Ask',
        'log Off we go',
        'agent-start 1 Child: a 39 Ask',
        'agent-end 1 Child: a 39 Ask completed',
        'agent-start 2 Child: b 38… Ask',
        'agent-end 2 Child: b 38… Ask completed',
        'end completed 2',
      ],
      announced: { ...meta, whenToUse: 'At sea', phases: PHASES },
      result: { value: 'AGENT_CAP', stopReason: 'completed', agentsStarted: 2 },
      cheap: [true, false],
    },
    control: { why: 'The task is short.', given: { length: 20 }, mustFail: ['events'] },
  }),

  trial({
    id: 'workflows/start-refusals',
    claim:
      'The engine starts no run with unsound `meta` or phases, an unknown provider, or a cap on children that is below 1 or above its own.',
    source,
    given: { cap: 1001 },
    act: actInside(async ({ services, agent, outcome }, { cap }: { cap: number }) => {
      const sound = { name: 'survey', description: 'A survey' }
      const start = (more: object): Promise<string> =>
        outcome(() =>
          (services as Data).workflowEngine.start({ script: '', meta: sound, parent: agent, ...more }).dispose(),
        )
      const phases = [
        null,
        {},
        { title: '' },
        ...['detail', 'provider', 'model', 'colour'].map((key) => ({ title: 'a', [key]: 1 })),
      ]
      const metas = [
        { description: '' },
        { name: 1 },
        { whenToUse: 1 },
        { phases: {} },
        ...phases.map((one) => ({ phases: [one] })),
      ]
      return {
        metas: await Promise.all(
          [[], ...metas.map((more) => ({ ...sound, ...more }))].map((one) => start({ meta: one })),
        ),
        providers: await Promise.all(['', ' spawn', 'nope'].map((subagentProvider) => start({ subagentProvider }))),
        caps: await Promise.all([0, 1.5, cap].map((maxTotalAgents) => start({ maxTotalAgents }))),
      }
    }),
    expected: {
      metas: Array(12).fill('META_INVALID'),
      providers: ['INVALID_ARGUMENT', 'INVALID_ARGUMENT', 'AGENT_START'],
      caps: Array(3).fill('INVALID_ARGUMENT'),
    },
    control: { why: "The cap is the engine's own.", given: { cap: 1000 }, mustFail: ['caps'] },
  }),

  trial({
    id: 'workflows/hook-arguments',
    claim:
      'Each hook refuses an argument of the wrong type, and `agent()` refuses options that JSON would change, naming what is wrong. Nothing returned is `null`.',
    source,
    given: { title: '' },
    async act(desk, { title }) {
      const script = `
        const code = async (use) => { try { await use(); return 'ok' } catch ({ code, message }) { return /non-finite|bigints|symbol|undefined|circular|sparse|non-index|exotic/.exec(message)?.[0] ?? code } }
        const ring = {}; ring.ring = ring
        const twice = {}
        const values = [NaN, 1n, Symbol(), undefined, ring, [, 1], Object.assign([], { a: 1 }), new Map(), { [Symbol()]: 1 }, [twice, twice]]
        const uses = [
          () => phase('${title}'), () => log(1), () => parallel({}), () => parallel([1]), () => pipeline({}, String),
          () => pipeline([], 1), () => agent(1), () => agent('a', []), () => agent('a', { label: 1 }), () => agent('a', { model: 1 }),
        ]
        return [await Promise.all(uses.map(code)), await Promise.all(values.map((odd) => code(() => agent('a', { odd }))))]`
      const told = await desk.told(call('workflow', { script, meta }), call('workflow', { script: '', meta }))
      const [[hooks, values], nothing] = told.map((text) => JSON.parse(text.split('Return value:')[1] ?? '[]'))
      return { hooks, values, nothing }
    },
    expected: {
      hooks: Array(10).fill('INVALID_ARGUMENT'),
      values: [
        'non-finite',
        'bigints',
        'symbol',
        'undefined',
        'circular',
        'sparse',
        'non-index',
        'exotic',
        'symbol',
        'UNSUPPORTED_OPTION',
      ],
      nothing: null,
    },
    control: { why: 'The phase has a title.', given: { title: 'Ask' }, mustFail: ['hooks'] },
  }),

  trial({
    id: 'workflows/engine-limits',
    claim:
      'No more children than `maxConcurrentAgents` work at once, and the others follow in order. A script that spins past `syncTimeoutMs` fails.',
    source,
    given: { maxConcurrentAgents: 2 },
    async act(desk, { maxConcurrentAgents }) {
      desk.script([])
      return inside(
        desk,
        async ({ ctx, services, agent }, most) => {
          const stock = [...services.loader.entries()].find(({ options }) => options.id.startsWith('workflow-'))?.fiber
            ?.runtime
          const loads: number[] = []
          const order: number[] = []
          let running = 0
          const stops = [
            (ctx as Data).on(
              'workflow/agent-start',
              (_run: Data, { seq }: Data) => (loads.push(++running), order.push(seq)),
            ),
            (ctx as Data).on('workflow/agent-end', () => running--),
          ]
          async function run(script: string, config: object): Promise<Data> {
            const own = ctx.isolate('workflowEngine')
            const engine = await own.plugin(stock?.callback as never, config as never)
            const started = (own as Data)
              .get('workflowEngine')
              .start({ script, meta: { name: 'a', description: 'a' }, parent: agent })
            return started.result.finally(() => started.dispose().finally(() => engine.dispose()))
          }
          try {
            const { value } = await run(`return parallel([1, 2, 3].map(() => () => agent('Go.')))`, {
              maxConcurrentAgents: most,
            })
            const { stopReason, error } = await run('for (;;);', { syncTimeoutMs: 20 })
            return {
              fanned: [value, Math.max(...loads) <= 2, order.at(-1)],
              spun: [stopReason, /timed out after \d+/.exec(error)?.[0]],
            }
          } finally {
            for (const stop of stops) stop()
          }
        },
        maxConcurrentAgents,
      )
    },
    expected: { fanned: [Array(3).fill('Done.'), true, 3], spun: ['error', 'timed out after 20'] },
    control: { why: 'Three may work at once.', given: { maxConcurrentAgents: 3 }, mustFail: ['fanned'] },
  }),

  trial({
    id: 'workflows/job-output',
    claim:
      'A background workflow gets its `args`, and its job shows its phases, notes and children. One that throws is `failed`, one that is killed is `killed`, and each end is logged.',
    source: 'packages/workflow/tool-workflow/README.md',
    needs: ['sandbox', 'workflow-jobs'],
    given: { port: 'Brest' },
    async act(desk, { port }) {
      const family = new Family(desk, () => 'Calm.')
      const ends: unknown[] = []
      async function ended(script: string, ...tools: string[]): Promise<unknown> {
        let id: string | undefined
        const { calls, events } = await family.play(
          call('workflow', { script, meta, args: { port }, run_in_background: true }),
          ...tools.map((tool) => ({ results }: Data) => {
            id ??= /job (\S+)\./.exec(results[0]?.text ?? '')?.[1]
            return call(tool, { job_id: id, wait: true })
          }),
        )
        ends.push(...events.flatMap(({ type, data }) => (type === 'tool-workflow/run-end' ? data.stopReason : [])))
        const log = await inside(
          desk,
          ({ services, agent }, job) =>
            (services as Data).jobs
              .readAt(job, 0, agent.id)
              .chunks.map(({ text }: Data) => text)
              .join(''),
          id,
        )
        return (log + calls.at(-1)?.result).match(/▸ \w+|Off we go|#1 .*|"Brest"|status: \w+/g)
      }
      return {
        completed: await ended(
          `phase('Ask'); log('Off we go'); await agent('Child: a'); return args.port`,
          'job_output',
        ),
        failed: await ended('throw 1', 'job_output'),
        killed: await ended('await new Promise(() => {})', 'job_kill', 'job_output'),
        ends,
      }
    },
    expected: {
      completed: ['▸ Ask', 'Off we go', '#1 Child: a started', '#1 completed', '"Brest"', 'status: completed'],
      failed: ['status: failed'],
      killed: ['status: killed'],
      ends: ['completed', 'error', 'cancelled'],
    },
    control: { why: 'The port is another.', given: { port: 'Cork' }, mustFail: ['completed'] },
  }),
]
