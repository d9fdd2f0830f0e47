import { actInside } from '../../support/trials/inside.ts'
import { shellTrial as trial } from '../shell/boot.ts'

export default trial({
  id: 'policy/preset-table',
  claim:
    'Presets do not load with one named `custom`, an unknown default, or no default where none fits. A sound table gives its names and labels.',
  source: 'packages/interaction/permission-presets/README.md',
  given: { name: 'custom' },
  act: actInside(async ({ ctx, services, outcome }, { name }: { name: string }) => {
    const row = [...services.loader.entries()].find(({ options }) => options.name.endsWith('permission-presets'))
    const usual = { sandbox: 'danger-full-access', approval: 'never' }
    const strict = { sandbox: 'read-only', approval: 'never', name: 'Strict', description: 'No writes.' }
    const configs = [
      { presets: { usual, [name]: strict } },
      { presets: { usual }, defaultPreset: 'other' },
      { presets: { strict } },
      { presets: { strict, usual } },
      {},
    ]
    const loads = []
    const tables = []
    for (const config of configs) {
      // A second service beside the profile's own, with no command and no settings to clash over.
      const apart = ['permissionPresets', 'commands', 'settings'].reduce((all, next) => all.isolate(next), ctx)
      const fiber = apart.plugin(row?.fiber?.runtime?.callback as never, config as never)
      loads.push(await outcome(() => fiber, /reserved|unknown preset|match no preset/))
      const table = apart.get('permissionPresets')
      if (table)
        tables.push({
          default: table.defaultPreset,
          presets: table.names.map((each: string) => {
            const { sandbox, approval } = table.resolve(each)
            const option = table.optionOf(each)
            return [option.value, option.name, sandbox, approval, 'description' in option].join(' ')
          }),
        })
      await fiber.dispose()
    }
    return { loads, tables }
  }),
  expected: {
    loads: ['reserved', 'unknown preset', 'match no preset', 'ok', 'ok'],
    tables: [
      {
        default: 'usual',
        presets: ['strict Strict read-only never true', 'usual usual danger-full-access never false'],
      },
      {
        default: 'danger-full-access',
        presets: [
          'workspace-write workspace-write workspace-write ask true',
          'danger-full-access danger-full-access danger-full-access never true',
        ],
      },
    ],
  },
  control: { why: 'The name is free.', given: { name: 'mine' }, mustFail: ['loads', 'tables'] },
})
