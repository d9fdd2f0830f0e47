import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'vendor/include/src/index.ts'

export default [
  trial({
    id: 'plugins/included-file',
    claim:
      'An included file is made from `initial` only if it is missing. Its rows are named from its folder, have `!!js` evaluated, and stop with it. A missing file, or one that holds no list, starts nothing.',
    source,
    given: { existing: 'own.yml' },
    act: actInside<Data, { existing: string }>(async ({ services, files, outcome }, { existing, folder }) => {
      const { loader }: Data = services
      const heard: unknown[] = ((globalThis as Data).kitHeard = [])
      const plugin = 'export default (_, { word }) => (kitHeard.push(word), () => kitHeard.push("stops"))'
      files.writeFileSync(`${folder}/plugin.mjs`, plugin)
      files.writeFileSync(`${folder}/${existing}`, '- name: ./plugin.mjs\n  config:\n    word:\n      - !!js 6 * 7\n')
      files.writeFileSync(`${folder}/map.json`, '{}')
      files.writeFileSync(`${folder}/list.txt`, '[]')
      const initial = [{ id: 'first', name: './plugin.mjs', config: { word: 'initial' } }]
      async function include(file: string, more: object = {}): Promise<unknown> {
        const row = { id: 'kit-list', name: 'cordis:include', config: { path: `file://${folder}/${file}`, ...more } }
        const started = await outcome(
          async () => (await loader.create(row), await loader.resolve(row.id).fiber.await()),
        )
        await outcome(() => loader.await())
        const { fiber } = loader.store[row.id] ?? {}
        await outcome(() => loader.remove(row.id))
        await outcome(() => fiber?.await())
        await new Promise(setImmediate)
        return started === 'ok' ? heard.splice(0) : 'refused'
      }
      const seen = {
        made: [
          await include('new.json', { initial }),
          JSON.parse(files.readFileSync(`${folder}/new.json`, 'utf8'))[0].config,
        ],
        existing: await include('own.yml', { initial }),
        unsound: [await include('absent.yml'), await include('map.json'), await include('list.txt')],
      }
      delete (globalThis as Data).kitHeard
      return seen
    }),
    expected: {
      made: [['initial', 'stops'], { word: 'initial' }],
      existing: [[42], 'stops'],
      unsound: Array(3).fill('refused'),
    },
    control: { why: 'The file has another name.', given: { existing: 'other.yml' }, mustFail: ['existing'] },
  }),

  trial({
    id: 'plugins/rows-written-back',
    claim:
      'Rows that are added, moved, reconfigured or removed through an included file are saved in it, in their places. A plugin that unloads itself is saved as disabled.',
    source: 'vendor/loader/src/config/tree.ts',
    given: { position: 0 },
    act: actInside<Data, { position: number }>(async ({ services, files }, { position, folder }) => {
      const { loader }: Data = services
      const file = `${folder}/rows.json`
      const row = (id: string): object => ({ id, name: 'cordis:idle' })
      loader.builtins.idle = () => {}
      files.writeFileSync(
        file,
        JSON.stringify([row('a'), { id: 'g', name: 'cordis:group', group: true, config: [row('b')] }]),
      )
      await loader.create({ id: 'kit-rows', name: 'cordis:include', config: { path: `file://${file}` } })
      await loader.await()
      const tree = loader.resolve('kit-rows').subtree
      const shown = ({ id, disabled, config }: Data): string =>
        id + (disabled ? '-' : '') + (Array.isArray(config) ? `(${config.map(shown)})` : (config?.n ?? ''))
      const changes = [
        () => loader.create(row('c'), 'kit-rows', position),
        () => tree.update('a', {}, 'g', position),
        () => tree.update('c', { config: { n: 1 } }),
        () => tree.resolve('c').fiber.update({ n: 2 }),
        () => tree.resolve('c').fiber.update({ n: 3 }, true),
        () => tree.resolve('c').fiber.dispose(),
        () => tree.remove('b'),
      ]
      const saved = []
      for (const change of changes) {
        await change()
        await loader.await()
        await tree.flushWrite()
        saved.push(JSON.parse(files.readFileSync(file, 'utf8')).map(shown).join(' '))
      }
      await loader.remove('kit-rows')
      return { saved }
    }),
    expected: { saved: ['c a g(b)', 'c g(a,b)', 'c1 g(a,b)', 'c2 g(a,b)', 'c2 g(a,b)', 'c-2 g(a,b)', 'c-2 g(a)'] },
    control: { why: 'The rows go last.', given: { position: 9 }, mustFail: ['saved'] },
  }),

  trial({
    id: 'plugins/volatile-config',
    claim:
      'A change of only `volatile` fields reaches the running plugin, which is told their paths. An invalid one is ignored, and any other change restarts it.',
    source: 'vendor/loader/src/config/entry.ts',
    needs: ['volatile-config'],
    given: { fixed: 1 },
    async act(desk, given) {
      const plugin = `import z from '@deepseek-ai/schemastery'
        export const steps = []
        export const Config = z.object({ fixed: z.number().default(1), tide: z.object({ height: z.number().default(0).volatile() }) })
        export function apply(ctx, config) {
          steps.push('starts ' + config.fixed + ' ' + config.tide.height.get())
          ctx.on('loader/volatile-update', (paths) => steps.push(paths.map((path) => path.join('.')) + ' ' + config.tide.height.get()))
        }`
      desk.write({ 'plugin.mjs': plugin })
      return actInside<Data, { fixed: number }>(async ({ services }, { fixed, folder }) => {
        const { loader }: Data = services
        const name = `file://${folder}/plugin.mjs`
        const id = await loader.create({ name, config: { fixed: 1 } })
        const changes = [
          { config: { fixed, tide: { height: 2 } } },
          { config: { fixed, tide: { height: 'high' } } },
          { config: { fixed, tide: { height: 3 } } },
          { config: { fixed: 5, tide: { height: 4 } } },
          { config: { fixed: 5, tide: { height: 6 } }, intercept: {} },
        ]
        for (const change of changes) await loader.await().then(() => loader.update(id, change))
        await loader.await()
        loader.remove(id)
        return { steps: (await import(name)).steps }
      })(desk, given)
    },
    expected: { steps: ['starts 1 0', 'tide.height 2', 'tide.height 3', 'starts 5 4', 'starts 5 6'] },
    control: { why: 'Another field changes too.', given: { fixed: 2 }, mustFail: ['steps'] },
  }),

  trial({
    id: 'plugins/group-update-fails',
    claim: {
      '0.2': 'When one new row of a group fails, the rest of the change still takes effect.',
      '0.1': 'When one new row of a group fails, the whole change is undone.',
    },
    source: 'vendor/loader/src/config/group.ts',
    given: { word: 'old' },
    act: actInside<Data, { word: string }>(async ({ services, outcome }, { word }) => {
      const { loader }: Data = services
      const running = new Set<string>()
      loader.builtins.sayer = (_own: Data, { says }: Data) => {
        if (!says) throw new Error('nothing to say')
        running.add(says)
        return () => void running.delete(says)
      }
      const row = (id: string, says = ''): object => ({ id: `kit-${id}`, name: 'cordis:sayer', config: { says } })
      const look = async (): Promise<string> => {
        await outcome(() => loader.await())
        await new Promise(setImmediate)
        return [...running].toSorted().join(' ')
      }
      const id = await loader.create({
        name: 'cordis:group',
        group: true,
        config: [row('a', word), row('b', 'dropped')],
      })
      const states = [await look()]
      await outcome(() => loader.update(id, { config: [row('a', 'new'), row('c', 'added'), row('d')] }))
      states.push(await look())
      await loader.remove(id)
      return { states: [...states, await look()] }
    }),
    expected: (line) => ({ states: ['dropped old', line.pick({ '0.2': 'added new', '0.1': 'dropped old' }), ''] }),
    control: { why: 'The first row starts with the new word.', given: { word: 'new' }, mustFail: ['states'] },
  }),
]
