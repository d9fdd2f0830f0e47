import { inTurn } from '../../support/trials/trials.ts'
import { AGENT, ask, define, evaluate, listed, runnerTrial as trial } from './runner.ts'

const source = 'packages/extensions/cordis-host-runner/README.md'

const TOOL = `const tool = (parameters, rest) => harness.defineTool({ name: 'tide', description: 'Tells.', parameters,
  output: { schema: { type: 'json' }, render: () => [] }, execute: () => 1, ...rest });`

const SCHEMA = {
  type: 'object',
  properties: {
    port: { type: 'string', description: 'Where.', enum: ['Hull', 'Leith'], default: 'Hull' },
    hours: { type: 'array', items: { type: 'integer' } },
    depth: { oneOf: [{ type: 'number' }, { type: 'null' }, { type: 'boolean', const: false }] },
    ship: { type: 'object', additionalProperties: false, properties: { name: { type: 'string' } }, required: ['name'] },
  },
  required: ['port'],
}

const { port, ship } = SCHEMA.properties

/** The same parameters in DSH's own notation. */
const SHORT = {
  ...SCHEMA.properties,
  port: { ...port, required: true },
  ship: { type: ship.type, additionalProperties: false, properties: { name: { type: 'string', required: true } } },
}

const UNSOUND = [
  { a: 'string' },
  { a: { type: 'date' } },
  { a: { type: 'string', required: false } },
  { a: { type: 'string', pattern: 'x' } },
  { a: { type: 'string', enum: [] } },
  { a: { type: 'object' } },
  { a: { oneOf: [{ type: 'string' }] } },
  { a: { type: 'array', items: { type: 'string', required: true } } },
  { type: 'object', properties: {}, required: ['a'] },
  { type: 'object', properties: { a: { type: 'json' } } },
  { type: 'object', properties: { a: { type: 'string', required: true } } },
  { type: 'object', properties: { a: { type: 'object', additionalProperties: 'no' } } },
]

export default [
  trial({
    id: 'plugins/dynamic-tool-schemas',
    claim:
      "A session's own plugin can state a tool's parameters as JSON Schema or in DSH's notation, to the same effect. What neither supports is refused.",
    source,
    given: { schema: SCHEMA as object, unsound: UNSOUND as object[] },
    async act(desk, { schema, unsound }) {
      const [raw, short] = await evaluate<object[]>(
        desk,
        `${TOOL} return ${JSON.stringify([schema, SHORT])}.map((one) => tool(one).parameters)`,
      )
      const accepted = await evaluate(
        desk,
        `${TOOL} return ${JSON.stringify(unsound)}.filter((one) => tried(() => tool(one)) === 'ok')`,
      )
      return { raw, short, accepted }
    },
    expected: { raw: SCHEMA, short: SCHEMA, accepted: [] },
    control: {
      why: 'Nothing is required, and the other schema is sound.',
      given: { schema: { ...SCHEMA, required: [] }, unsound: [SHORT] },
      mustFail: ['raw', 'accepted'],
    },
  }),

  trial({
    id: 'plugins/dynamic-results',
    claim:
      "What a session's own plugin returns must be plain JSON. Anything that JSON would change or lose is an error.",
    source,
    given: { lossy: ['undefined', 'NaN', 'new Date()', '({ a() {} })', '[, 1]', '1n', 'loop'] },
    async act(desk, { lossy }) {
      const start = 'const loop = {}; loop.loop = loop; const twice = { a: [1] }; return'
      const isPassed = (value: string): Promise<boolean> =>
        evaluate(desk, `${start} ${value}`).then(
          () => true,
          () => false,
        )
      return {
        plain: await evaluate(desk, `${start} [twice, twice, null, '', 0.5, false]`),
        passed: (await inTurn(lossy, isPassed)).filter(Boolean).length,
      }
    },
    expected: { plain: [{ a: [1] }, { a: [1] }, null, '', 0.5, false], passed: 0 },
    control: { why: 'The value is plain.', given: { lossy: ['1'] }, mustFail: ['passed'] },
  }),

  trial({
    id: 'plugins/dynamic-context',
    claim:
      "A session's own plugin has no Node modules, timers or `process`. Its `ctx` cannot be changed, has only the services that it injects, and takes only tools from `defineTool`.",
    source,
    given: { inject: ['tools'] },
    async act(desk, { inject }) {
      const uses = {
        require: 'require("node:path")',
        setTimeout: 'setTimeout(() => {}, 1)',
        process: 'process.pid',
        root: 'ctx.root',
        assign: 'ctx.tide = 1',
        handMade: 'ctx.tools.register({ ...tool({}) })',
        commands: 'ctx.commands',
        timeout: 'ctx.timeout(() => {}, 1)',
        get: 'ctx.get("commands").register.length',
        on: 'ctx.on("tide", () => {})',
        effect: 'ctx.effect(() => () => {})',
        provide: 'ctx.provide("tide", {})',
      }
      const attempts = Object.entries(uses).map(([name, use]) => `tried(() => ${use}) === 'ok' && '${name}'`)
      const body = `${TOOL} return [${attempts.join()}].filter(Boolean)`
      return {
        allowed: await evaluate(desk, body, inject),
        injected: await evaluate(desk, body, ['tools', 'commands', 'timer']),
        helpers: await evaluate(
          desk,
          `${TOOL} harness.registerTool(ctx, tool({}))
          return [btoa('é'), atob('w6k='), new TextDecoder().decode(new TextEncoder().encode('é')),
            ctx.tools.schemas() instanceof Array, Object.keys(ctx.tools.get('tide')).sort()]`,
          ['tools'],
        ),
      }
    },
    expected: {
      allowed: ['get', 'on', 'effect', 'provide'],
      injected: ['commands', 'timeout', 'get', 'on', 'effect', 'provide'],
      helpers: ['w6k=', 'é', 'é', true, ['description', 'name', 'parameters']],
    },
    control: { why: 'The timer is injected.', given: { inject: ['tools', 'timer'] }, mustFail: ['allowed'] },
  }),

  trial({
    id: 'plugins/dynamic-page-failures',
    claim:
      "When a plugin's half in the page fails to start, its other half is stopped. When it fails to draw, it is marked as failed and runs on. The model is told of each once.",
    source,
    given: { isCurrent: true },
    async act(desk, { isCurrent }) {
      const plugin = await define(desk, undefined, { code: { host: 'return () => {}', client: 'return () => {}' } })
      const { pluginId, packageId } = plugin
      const states: string[] = []
      const start = async (resolution: object): Promise<string> => {
        const { pluginRunId } = await ask(desk, 'runHostHalf', AGENT, pluginId, packageId, 'run', null, false)
        await ask(desk, 'settleUserRun', AGENT, pluginId, { pluginRunId, ...resolution })
        await look()
        return pluginRunId
      }
      const look = async (): Promise<void> => {
        const { latestRun, activeRun } = (await listed(desk, plugin)) ?? {}
        states.push(`${latestRun?.status} ${latestRun?.client.status} ${activeRun ? 'on' : 'off'}`)
      }
      const first = await start({ ok: false, reason: 'client-half-failed', message: 'Adrift.' })
      const second = await start({ ok: true })
      const failure = { slot: 'deck', message: 'Capsized.', abdicated: false }
      await inTurn([1, 2], () => ask(desk, 'reportRenderFailure', AGENT, pluginId, isCurrent ? second : first, failure))
      await look()
      await desk.play()
      const texts = desk.dsh.model.requests.at(-1)?.messages.map(({ text }) => text) ?? []
      return {
        states,
        told: ['Adrift.', 'Capsized.'].map((word) => texts.filter((text) => text.includes(word)).length),
      }
    },
    expected: { states: ['failed failed off', 'running running on', 'failed failed on'], told: [1, 1] },
    control: { why: 'The report is of an earlier run.', given: { isCurrent: false }, mustFail: ['states', 'told'] },
  }),

  trial({
    id: 'plugins/interval-as-iterator',
    claim: 'With no callback, `ctx.interval` gives ticks to await. They end with what `return` or `throw` is given.',
    source: 'vendor/timer/README.md',
    given: { last: 'Enough.' },
    act: (desk, { last }) =>
      evaluate<Record<'ticks' | 'thrown', unknown>>(
        desk,
        `const [one, two] = [ctx.interval(1), ctx.interval(60000)]
        const ticks = [(await one.next()).done, { ...await one.return('${last}') }, { ...await one.next() }]
        const waiting = two.next().catch(String)
        await two.throw('${last}')
        return { ticks, thrown: [await waiting, await two.next().catch(String)] }`,
        ['timer'],
      ),
    expected: {
      ticks: [false, { done: true, value: 'Enough.' }, { done: true, value: 'Enough.' }],
      thrown: ['Enough.', 'Enough.'],
    },
    control: { why: 'They end with another value.', given: { last: 'More.' }, mustFail: ['ticks', 'thrown'] },
  }),
]
