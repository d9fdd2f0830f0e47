import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'vendor/cordis/README.md'

export default [
  trial({
    id: 'plugins/forms',
    claim:
      'A plugin is a function, a class, an object with `apply` or a generator, and what it returns or yields is its cleanup. Any other plugin or cleanup is refused.',
    source,
    given: { odd: 'text' as unknown },
    act: actInside<Data, { odd: unknown }>(async ({ ctx: typed, outcome }, { odd }) => {
      const ctx: Data = typed
      const steps: string[] = []
      const undo = (name: string) => () => void steps.push(name)
      const plugins = [
        () => undo('function'),
        async () => undo('async'),
        { apply: () => undo('object') },
        function* () {
          yield undo('generator')
        },
        async function* () {
          yield undo('first')
          yield undo('second')
        },
        class {
          constructor(own: Data) {
            own.effect(() => undo('class'))
          }
        },
      ]
      for (const plugin of plugins) await (await ctx.plugin(plugin)).dispose()
      const holder = await ctx.plugin(() => {})
      const faults = [
        () => holder.ctx.plugin({}),
        () => holder.ctx.effect(() => odd),
        () => holder.ctx.effect(() => [odd]),
        () => holder.ctx.effect(() => ({})),
        () => (holder.ctx.kitUndeclared = 1),
      ]
      const refused = await Promise.all(faults.map(async (fault) => (await outcome(fault)) !== 'ok'))
      await holder.dispose()
      return { steps, refused }
    }),
    expected: {
      steps: ['function', 'async', 'object', 'generator', 'second', 'first', 'class'],
      refused: Array(5).fill(true),
    },
    control: { why: 'The effects give nothing.', given: { odd: null }, mustFail: ['refused'] },
  }),

  trial({
    id: 'plugins/service-settings',
    claim:
      "A service sees its caller's settings for it: the nearest `intercept` or `inject` wins over outer ones and the service's defaults. Nobody gets a service while its check fails.",
    source,
    given: { inner: { b: 'inner' } as object },
    act: actInside<Data, { inner: object }>(async ({ ctx, services }, { inner }) => {
      let Service = Object.getPrototypeOf(services.systemPrompt.constructor)
      while (!Object.hasOwn(Service, 'resolveConfig')) Service = Object.getPrototypeOf(Service)
      let isOpen = false
      class Dial extends Service {
        [Service.check](): boolean {
          return isOpen
        }
        read(): object {
          return (this as Data)[Service.resolveConfig]({ a: 'base', b: 'base', c: 'base', d: 'base' }, { d: 'call' })
        }
      }
      const holder: Data = await ctx.plugin((own: Data) => void Reflect.construct(Dial, [own, 'kitDial']))
      const seen: object[] = []
      const outer = holder.ctx.intercept('kitDial', { a: 'outer', b: 'outer', d: 'outer' })
      const user = await outer.inject({ kitDial: inner }, (own: Data) => void seen.push(own.kitDial.read()))
      const whileClosed = seen.length
      isOpen = true
      holder.ctx.reflect.notify(['kitDial'])
      await user.await()
      await holder.dispose()
      return { whileClosed, seen }
    }),
    expected: { whileClosed: 0, seen: [{ a: 'outer', b: 'inner', c: 'base', d: 'call' }] },
    control: { why: 'The caller sets nothing.', given: { inner: {} }, mustFail: ['seen'] },
  }),

  trial({
    id: 'plugins/mixins',
    claim:
      "A service's members that are mixed into `ctx` read, write and call the service, and go with their plugin. A name that is taken is refused.",
    source,
    given: { second: 'kitDepth' },
    act: actInside<Data, { second: string }>(async ({ ctx, outcome }, { second }) => {
      const gauge = {
        depth: 1,
        twice(): number {
          return this.depth * 2
        },
      }
      const holder: Data = await ctx.plugin((own: Data) => {
        own.provide('kitGauge', gauge)
        own.mixin('kitGauge', { depth: 'kitDepth', twice: 'kitTwice' })
      })
      const own = holder.ctx
      own.kitDepth = 4
      const values = [own.kitDepth, gauge.depth, own.kitTwice()]
      const taken = [
        await outcome(() => own.accessor(second, { get() {} }), /declared/),
        await outcome(() => own.provide(second), /declared/),
      ]
      await holder.dispose()
      return { values, taken, left: 'kitDepth' in ctx }
    }),
    expected: { values: [4, 4, 8], taken: ['declared', 'declared'], left: false },
    control: { why: 'The name is free.', given: { second: 'kitFree' }, mustFail: ['taken'] },
  }),

  trial({
    id: 'plugins/log-lines',
    claim:
      "A log line fills in its placeholders and is cut at 10,240 characters. An error's cause and members are logged too. The last 1,000 lines are kept, and a level can be set for one name.",
    source,
    given: { length: 10_240 },
    act: actInside<Data, { length: number }>(async ({ ctx }, { length }) => {
      const root: Data = Reflect.construct(Object.getPrototypeOf(ctx.root).constructor, [])
      const logger = root.logger('tide')
      const lines: string[] = []
      const exporter = {
        levels: { tide: 3, default: 0 },
        export: (line: object) => lines.push(logger.constructor.format(exporter, line)),
      }
      root.logger.exporter(exporter)
      logger.debug('%s %d %f %o 100%% %z', 'a', 1.9, 1.5, { b: 1 }, 'more', [2])
      root.logger('other').info('Unheard.')
      logger.error(new Error('outer', { cause: new AggregateError([new Error('one'), new Error('two')]) }))
      const said = lines.splice(0).map((line) => line.split('\n')[0])
      for (const size of [length, length + 1]) logger.info('x'.repeat(size))
      const cut = lines.map((line) => `${line.length} ${line.at(-1)}`)
      for (let line = 0; line <= 1000; line++) logger.info(line)
      return { said, cut, kept: [root.logger.buffer.length, root.logger.buffer[0].args[0]] }
    }),
    expected: {
      said: ['a 1 1.5 {"b":1} 100% %z more [2]', 'Error: one', 'Error: two', 'Error: outer'],
      cut: ['10240 x', '10243 .'],
      kept: [1000, 1],
    },
    control: { why: 'The lines are short.', given: { length: 80 }, mustFail: ['cut'] },
  }),

  trial({
    id: 'plugins/recovery',
    claim:
      'A plugin that failed starts again when its config is updated. When a service goes, its users clean up while they can still reach it.',
    source,
    given: { isSound: true },
    act: actInside<Data, { isSound: boolean }>(async ({ ctx, outcome }, { isSound }) => {
      const steps: string[] = []
      const fiber: Data = ctx.plugin(
        (own: Data, config: Data) => {
          if (!config.isSound) throw new Error('unsound')
          own.provide('kitPump', 'water')
        },
        { isSound: false },
      )
      steps.push(await outcome(() => fiber.await()))
      const live = fiber.ctx.fiber
      live.update({ isSound })
      steps.push(await outcome(() => live.await()))
      const user = await ctx.inject(['kitPump'], (own: Data) => async () => {
        await new Promise(setImmediate)
        steps.push(`cleans up with ${own.kitPump}`)
      })
      await live.dispose()
      steps.push('gone')
      await user.dispose()
      return { steps }
    }),
    expected: { steps: ['unsound', 'ok', 'cleans up with water', 'gone'] },
    control: { why: 'The new config is as bad.', given: { isSound: false }, mustFail: ['steps'] },
  }),
]
