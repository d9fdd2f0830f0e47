import { modeOf } from '../../support/core/modes.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

export default trial({
  id: 'plugins/preset-folders',
  claim:
    'Presets in folders are listed by `order`, the first root winning. One whose rows wait or leak a service cannot be taken, and a shipped one cannot be removed. A copy keeps the description and stays private.',
  source: 'packages/preset/agent-presets/README.md',
  needs: ['preset-folders'],
  given: { trust: 'system' },
  async act(desk, { trust }) {
    desk.write({
      'shipped/a/agent.cordis.yml': '[]',
      'shipped/a/preset.yml': 'name: " First "\ndescription: Plain.\norder: 2',
      'shipped/a/tools/notes': '',
      'shipped/b/agent.cordis.yml': '[]',
      'shipped/b/preset.yml': 'order: 1',
      'own/a/agent.cordis.yml': '[]',
      'own/Bad/agent.cordis.yml': '[]',
      'own/empty/notes': '',
      'own/leaks/agent.cordis.yml': '- name: cordis:giver',
      'own/nameless/agent.cordis.yml': '- { name: "cordis:group", group: true, config: [{ id: a }] }',
      'own/waits/agent.cordis.yml': '- { name: "cordis:giver", inject: [teapot] }',
    })
    const roots = [{ path: desk.at('shipped'), trust }, { path: desk.at('own') }]
    const seen = await inside(
      desk,
      async ({ ctx, services, load, outcome }: Data, config) => {
        services.loader.builtins.giver = (own: Data) => void own.provide('kitLeak', 1)
        const service = await ctx.plugin((await load('agent-presets')).default, config)
        const presets = services.agentPresets
        try {
          const listed = (await presets.list()).map(
            ({ id, trust: from, broken }: Data) => `${id} ${broken ? 'broken' : from}`,
          )
          const taken = []
          for (const id of ['a', 'leaks', 'waits'])
            taken.push(await outcome(() => presets.standingKeyFor(id), /kitLeak|teapot/))
          await presets.copy('a', 'copy', 'Mine')
          const { name, description, order } = await presets.resolve('copy')
          const removed = await outcome(() => presets.remove('b'), /ships/)
          return { listed, taken, removed, names: [(await presets.resolve()).name, name, description, order] }
        } finally {
          await service.dispose()
        }
      },
      { default: 'a', roots, includeUserRoot: false },
    )
    return { ...seen, modes: ['tools', 'tools/notes', 'preset.yml'].map((file) => modeOf(desk.at(`own/copy/${file}`))) }
  },
  expected: {
    listed: ['b system', 'a system', 'empty broken', 'leaks user', 'nameless broken', 'waits user'],
    taken: ['ok', 'kitLeak', 'teapot'],
    removed: 'ships',
    names: ['First', 'Mine', 'Plain.', null],
    modes: ['700', '600', '600'],
  },
  control: { why: "The first root is the user's too.", given: { trust: 'user' }, mustFail: ['listed', 'removed'] },
})
