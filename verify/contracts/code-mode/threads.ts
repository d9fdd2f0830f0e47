// The runtime that gives each program a worker thread, as a plugin calls it, with limits small enough to reach.
import type { Desk } from '../../support/trials/desk.ts'
import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/code-runtime/code-runtime-worker-thread/README.md'
const needs = ['program-threads' as const]
const BUSY = 'for (const end = Date.now() + 20_000; Date.now() < end; );'
const IDLE = 'await new Promise((resolve) => setTimeout(resolve, 20_000))'

/** What a runtime of its own, with this config, makes of each program. */
function results(desk: Desk, config: object, ...programs: string[]): Promise<Data[]> {
  return inside(
    desk,
    async ({ ctx, load }, given) => {
      const apart = ctx.isolate('codeRuntime')
      const { default: plugin }: Data = await load('code-runtime-worker-thread' as never)
      const fiber = await apart.plugin(plugin, given.config)
      const runtime = apart.get('codeRuntime') as Data
      const functions = {
        same: async (value: unknown) => value,
        odd: async () => new Date(0),
        fail: () => Promise.reject(new Error('aground')),
        unload: async () => void fiber.dispose(),
      }
      const bindings = [{ global: 'host', functions, errorClass: { name: 'HostError', memberNameProperty: 'member' } }]
      const seen = []
      for (const program of given.programs)
        seen.push(await runtime.run({ program, bindings }).catch(() => ({ error: { kind: 'refused' } })))
      await fiber.dispose()
      return seen
    },
    { config, programs },
  )
}

const kindOf = ({ error }: Data): string => error?.kind ?? 'ok'

export default [
  trial({
    id: 'code-mode/thread-output-limit',
    claim:
      'What a program in a thread prints and returns may fill `maxOutputBytes` as JSON, to the byte. More fails, and keeps the start of what was printed.',
    source,
    needs,
    given: { maxOutputBytes: 200 },
    async act(desk, config) {
      const printing = (pad: number): string => `console.log('a'); console.log('é'.repeat(90) + 'x'.repeat(${pad}))`
      const mixed = (pad: number): string =>
        `console.log('a'); console.log('b'); return { a: [1, true, null, [], {}, 'é€🙂\\n"\\u0001'], b: 'x'.repeat(${pad}) }`
      const all = await results(
        desk,
        config,
        printing(12),
        printing(13),
        mixed(137),
        mixed(138),
        `throw 'x'.repeat(197)`,
      )
      return { kinds: all.map(kindOf), kept: all[1]?.logs }
    },
    expected: { kinds: ['ok', 'output-limit', 'ok', 'output-limit', 'output-limit'], kept: ['a', 'é'.repeat(79)] },
    control: { why: 'One more byte is allowed.', given: { maxOutputBytes: 201 }, mustFail: ['kinds', 'kept'] },
  }),

  trial({
    id: 'code-mode/thread-endings',
    claim:
      "A program's thread has the configured heap, and is ended by its budget of computing, by the wall clock, by an exit and when the runtime unloads.",
    source,
    needs,
    given: { busy: BUSY, idle: IDLE },
    async act(desk, { busy, idle }) {
      const timeouts = [
        ...(await results(desk, { computeMs: 30 }, busy || 'enum A {}')),
        ...(await results(desk, { maxWallMs: 30 }, idle || 'enum A {}')),
      ]
      const [exited = {}, ...rest] = await results(
        desk,
        { maxOldGenerationSizeMb: 77 },
        `console.log((await import('node:worker_threads')).resourceLimits.maxOldGenerationSizeMb); await host.same(0); process.exit(3)`,
        'enum A {}',
        `host.unload(0).catch(() => {}); ${idle}`,
        '',
      )
      return {
        timeouts: timeouts.map(({ error }) => [error?.kind, /compute|wall/.exec(error?.message)?.[0]]),
        exited: [kindOf(exited), exited.logs],
        rest: rest.map(kindOf),
      }
    },
    expected: {
      timeouts: [
        ['timeout', 'compute'],
        ['timeout', 'wall'],
      ],
      exited: ['worker-exit', ['77']],
      rest: ['exception', 'abort', 'refused'],
    },
    control: { why: 'The programs never start.', given: { busy: '', idle: '' }, mustFail: ['timeouts'] },
  }),

  trial({
    id: 'code-mode/thread-values',
    claim:
      "Only plain JSON passes between a program's thread and its host, unchanged. Anything else, like a call that fails, is an error that the program can catch.",
    source,
    needs,
    given: { odd: '[NaN, -0, undefined, 1n, new Date(), new Map(), [, 1], { a: undefined }, { [Symbol()]: 1 }, loop]' },
    async act(desk, { odd }) {
      const program = `
        const loop = {}; loop.self = loop
        const shared = [0, false, '', null, {}]
        const said = (call) => call.then(() => 'ok', (error) => [error instanceof HostError, error.member, error.message].join())
        return {
          refused: (await Promise.all(${odd}.map((value) => said(host.same(value))))).filter((end) => /^true,same,.*JSON/.test(end)).length,
          kept: JSON.stringify(await host.same({ b: shared, a: shared, ['__proto__']: { c: 1.5 } })),
          failures: [(await said(host.odd(0))).replace(/[^,]*JSON$/, 'JSON'), await said(host.fail(0))],
        }`
      const [{ value, error } = {}] = await results(desk, {}, program)
      return { refused: value?.refused ?? error, kept: value?.kept, failures: value?.failures }
    },
    expected: {
      refused: 10,
      kept: '{"b":[0,false,"",null,{}],"a":[0,false,"",null,{}],"__proto__":{"c":1.5}}',
      failures: ['true,odd,JSON', 'true,fail,aground'],
    },
    control: { why: 'The values are plain.', given: { odd: '[0, null]' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'code-mode/thread-printing',
    claim:
      'Every level of `console`, and both streams, reach the output in order. A value is shown 4 levels deep, with 100 items and 10,000 characters. The code is strict.',
    source,
    needs,
    given: { extra: 1 },
    async act(desk, { extra }) {
      const program = `
        for (const level of ['log', 'info', 'warn', 'error', 'debug']) console[level](level, 1)
        process.stdout.write('out'); await new Promise((resolve) => process.stderr.write(Buffer.from('err'), resolve))
        console.log([[[[['four', ['five']]]]]], Array(100 + ${extra}).fill(0), ['x'.repeat(10_000 + ${extra})])
        undeclared = 1`
      const [{ logs, error } = {}] = await results(desk, {}, program)
      return {
        printed: logs.slice(0, -1),
        shown: logs.at(-1).match(/four|five|\d+ more \w+/g),
        strict: /ReferenceError/.test(error?.message),
      }
    },
    expected: {
      printed: ['log 1', 'info 1', 'warn 1', 'error 1', 'debug 1', 'out', 'err'],
      shown: ['four', '1 more item', '1 more character'],
      strict: true,
    },
    control: { why: 'Nothing is too long.', given: { extra: 0 }, mustFail: ['shown'] },
  }),

  trial({
    id: 'code-mode/thread-refusals',
    claim:
      'The thread runtime does not load with a limit that it cannot keep, and starts no program that is cancelled or whose bindings have an unusable or repeated name.',
    source,
    needs,
    given: { maxWallMs: 2 ** 31, second: 'host' },
    act: actInside(async ({ ctx, load, outcome }, { maxWallMs, second }) => {
      const { default: plugin }: Data = await load('code-runtime-worker-thread' as never)
      const loads = []
      for (const config of [{ maxOutputBytes: 4 }, { maxOutputBytes: 3 }, { computeMs: 0 }, { maxWallMs }]) {
        const fiber = ctx.isolate('codeRuntime').plugin(plugin, config)
        loads.push((await outcome(async () => void (await fiber))) === 'ok')
        await fiber.dispose()
      }
      const apart = ctx.isolate('codeRuntime')
      const fiber = await apart.plugin(plugin, {})
      const run = (bindings: object[]): Promise<string> =>
        (apart.get('codeRuntime') as Data).run({ program: '', bindings, signal: AbortSignal.abort() }).then(
          ({ error }: Data) => error?.kind,
          () => 'refused',
        )
      const named = (global: string, errorClass?: object): object => ({ global, functions: {}, errorClass })
      const failing = (name: string, memberNameProperty: string): object[] => [
        named('host', { name, memberNameProperty }),
      ]
      const unsound = [
        ...['a-b', 'class', 'console'].map((name) => [named(name)]),
        [named('host'), named(second)],
        ...['a-b', 'console', 'host'].map((name) => failing(name, 'member')),
        ...['', 'message', '__proto__'].map((member) => failing('Oops', member)),
      ]
      const seen = { loads, sound: await run(failing('Oops', 'member')), unsound: await Promise.all(unsound.map(run)) }
      await fiber.dispose()
      return seen
    }),
    expected: { loads: [true, false, false, false], sound: 'abort', unsound: Array(10).fill('refused') },
    control: {
      why: 'The limit and the names are sound.',
      given: { maxWallMs: 2 ** 31 - 1, second: 'other' },
      mustFail: ['loads', 'unsound'],
    },
  }),
]
