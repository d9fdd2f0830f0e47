import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/preset/agent-preset-registry/README.md'

export default [
  trial({
    id: 'plugins/preset-faults',
    claim:
      'A preset whose rows are unsound, fail, wait or leak a service is listed as broken with the cause, and no agent can take it. The list is by `order`, then id; an id is never blank or taken twice.',
    source,
    needs: ['preset-rows'],
    given: { isolate: null as object | null },
    act: actInside<Data, { isolate: object | null }>(async ({ ctx, services, load, outcome }, { isolate }) => {
      const { loader }: Data = services
      Object.assign(loader.builtins, {
        thrower: () => Promise.reject(new Error('no tide')),
        waiter: { inject: ['teapot'], apply() {} },
        giver: (own: Data) => void own.provide('kitLeak', 1),
      })
      const registry = await ctx.plugin(((await load('agent-preset-registry' as never)) as Data).default, {
        default: 'sound',
      })
      const { agentPresets: presets }: Data = services
      const definitions = [
        { id: 'waits', plugins: [{ name: 'cordis:waiter' }] },
        { id: 'throws', plugins: [{ name: 'cordis:thrower' }] },
        { id: 'nameless', plugins: [{ name: 'cordis:group', group: true, config: [{ name: '' }] }] },
        { id: 'missing', plugins: [{ name: 'kit-absent' }] },
        { id: 'leaks', order: 2, plugins: [{ name: 'cordis:giver', isolate }] },
        { id: 'sound', order: 1, plugins: [{ name: 'cordis:thrower', disabled: true }] },
      ]
      try {
        for (const definition of definitions) await presets.register(definition)
        const cause = /teapot|no tide|names no plugin|never started|kitLeak/
        const listed: Data[] = (await presets.remoteExportList()).presets
        const take = async (id: string): Promise<void> => (await presets.acquireScope(id))[Symbol.asyncDispose]()
        return {
          listed: listed.map(
            ({ id, isDefault, broken }) => `${id}${isDefault ? '*' : ''}: ${broken && cause.exec(broken)}`,
          ),
          taken: await Promise.all(['sound', 'waits', 'throws', 'other'].map((id) => outcome(() => take(id)))),
          ids: await Promise.all(
            [' ', 'sound'].map(async (id) => (await outcome(() => presets.register({ id, plugins: [] }))) === 'ok'),
          ),
        }
      } finally {
        await registry.dispose()
      }
    }),
    expected: {
      listed: [
        'sound*: undefined',
        'leaks: kitLeak',
        'missing: never started',
        'nameless: names no plugin',
        'throws: no tide',
        'waits: teapot',
      ],
      taken: ['ok', 'agent-preset/invalid', 'agent-preset/invalid', 'agent-preset/not-found'],
      ids: [false, false],
    },
    control: { why: 'The service is isolated.', given: { isolate: { kitLeak: true } }, mustFail: ['listed'] },
  }),

  trial({
    id: 'plugins/preset-life',
    claim:
      "The user's choice of default preset wins. A preset can be read back with its rows. Once removed, it runs on until the last agent that has it, or inherited it, is gone.",
    source,
    needs: ['preset-rows'],
    given: { selectedDefault: 'mine' },
    act: actInside<Data, { selectedDefault: string }>(async ({ ctx, services, load }, { selectedDefault }) => {
      const { loader }: Data = services
      const { createScope }: Data = await load('scope' as never)
      const steps: string[] = []
      loader.builtins.member = (own: Data) => {
        own.provide('kitOwn', 'mine')
        return () => void steps.push('preset stops')
      }
      const config = { default: 'plain', selectedDefault }
      const registry = await ctx.plugin(((await load('agent-preset-registry' as never)) as Data).default, config)
      const { agentPresets: presets }: Data = services
      try {
        const plugins = [
          { id: 'on', name: 'cordis:member', isolate: { kitOwn: true } },
          { id: 'off', name: 'cordis:member', disabled: { __jsExpr: '1 < 2' } },
        ]
        await presets.register({ id: 'plain', plugins: [] })
        const remove = await presets.register({ id: 'mine', name: 'Mine', description: 'Own.', plugins })
        const { content, ...document } = await presets.readDocument('mine')
        const { rows } = (await presets.compositionInventory()).at(-1)
        const [parent, child] = [createScope(ctx, {}), createScope(ctx, {})]
        const ids = [(await presets.mount(parent.ctx)).id]
        await remove()
        ids.push(presets.composeFrom(child.ctx, parent.ctx), presets.serviceFor(child, 'kitOwn'))
        for (const [name, scope] of Object.entries({ parent, child })) {
          steps.push(`${name} leaves`)
          await scope.dispose()
        }
        return { document, expression: /disabled: .*/.exec(content)?.[0], rows, ids, steps: [...steps] }
      } finally {
        await registry.dispose()
      }
    }),
    expected: {
      document: { agentPreset: 'mine', name: 'Mine', description: 'Own.' },
      expression: 'disabled: !!js 1 < 2',
      rows: [
        { entryId: 'on', moduleName: 'cordis:member', enabled: true, fiberState: 2 },
        { entryId: 'off', moduleName: 'cordis:member', enabled: false, condition: '1 < 2' },
      ],
      ids: ['mine', 'mine', 'mine'],
      steps: ['parent leaves', 'child leaves', 'preset stops'],
    },
    control: { why: 'The user chose another.', given: { selectedDefault: 'plain' }, mustFail: ['ids', 'steps'] },
  }),

  trial({
    id: 'plugins/inventory-phases',
    claim:
      "The list of plugins tells a row that waits from one that runs or is off, and shows a group's rows but not the group.",
    source: 'packages/host/plugin-inventory/README.md',
    needs: ['web'],
    given: { inject: ['teapot'] },
    act: actInside<Data, { inject: string[] }>(async ({ ctx, services, load }, { inject }) => {
      const { loader }: Data = services
      loader.builtins.idle = () => {}
      const config = [{ inject }, { disabled: true }, {}].map((row, at) => ({
        id: `kit-${at}`,
        name: 'cordis:idle',
        ...row,
      }))
      await loader.create({ id: 'kit-crew', name: 'cordis:group', group: true, config })
      await loader.await()
      const inventory = await ctx.plugin(((await load('host-plugin-inventory' as never)) as Data).default)
      const { entries } = await (services as Data).pluginInventory.list()
      await inventory.dispose()
      await loader.remove('kit-crew')
      const own = entries.filter(({ moduleName }: Data) => /^cordis:(idle|group)/.test(moduleName))
      return { states: own.map(({ enabled, fiberPhase }: Data) => `${enabled} ${fiberPhase}`) }
    }),
    expected: { states: ['true pending', 'false null', 'true active'] },
    control: { why: 'No row waits.', given: { inject: [] }, mustFail: ['states'] },
  }),
]
