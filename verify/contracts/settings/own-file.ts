// Settings that live in a file of their own. Each trial mounts the store on a file in its folder.
import type { Desk } from '../../support/trials/desk.ts'
import { actInside, inside, type Within } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { settingsTrial as trial } from './boot.ts'

const source = 'packages/settings/settings-file/README.md'
const needs = ['settings-file' as const]

interface Store extends Within {
  settings: Data
  /** The group `tide`, which takes any values, with the base `{ level: 1 }`. It refuses a level over 9. */
  tide: Data
  path: string
}

/** Runs a function within DSH, as `inside` does, with a store on this file. If that does not load, gives the reason. */
function withStore<Result, Given>(
  desk: Desk,
  config: { file: string; watch?: boolean },
  work: (store: Store, given: Given) => Promise<Result>,
  given?: Given,
): Promise<Result> {
  return inside(
    desk,
    async (within, own) => {
      const apart = within.ctx.isolate('settings')
      const { default: plugin }: Data = await within.load('settings-file' as never)
      const fiber = apart.plugin(plugin, { path: own.path, watch: own.watch, debounceMs: 10 })
      try {
        await fiber
        const settings = apart.get('settings') as Data
        const schema = Object.assign((value: unknown) => value, { toJSON: () => ({}) })
        const validate = ({ level }: Data): void => {
          if (level > 9) throw new Error('too high')
        }
        const tide = settings.register('tide', schema, { base: { level: 1 }, validate })
        return await new Function(`return ${own.work}`)()({ ...within, settings, tide, path: own.path }, own.given)
      } catch (error) {
        return String(error)
      } finally {
        await fiber.dispose()
      }
    },
    { path: desk.at(config.file), watch: config.watch ?? false, work: String(work), given },
  )
}

export default [
  trial({
    id: 'settings/file-keeps-other-lines',
    claim:
      'A save changes only its own lines of `settings.yaml`: comments stay, as does what another process has written since. A value that is unset leaves the file.',
    source,
    needs,
    given: { added: 'wind:\n  knots: 5\n' },
    async act(desk, { added }) {
      desk.write({ 'a.yml': 'tide:\n  # Mine.\n  ports: [a] # Listed.\n  level: 2 # High.\n  gone: 1\n' })
      await withStore(
        desk,
        { file: 'a.yml' },
        async ({ settings, files, path }, more) => {
          files.appendFileSync(path, String(more))
          await settings.mutate('tide', [
            { op: 'set', path: ['level'], value: 3 },
            { op: 'unset', path: ['gone'] },
            { op: 'unset', path: ['never', 'there'] },
          ])
          await settings.prepareDocument()
        },
        added,
      )
      return { file: desk.read('a.yml') }
    },
    expected: { file: 'tide:\n  # Mine.\n  ports: [ a ] # Listed.\n  level: 3 # High.\nwind:\n  knots: 5\n' },
    control: { why: 'No other process writes.', given: { added: '' }, mustFail: ['file'] },
  }),

  trial({
    id: 'settings/file-forms',
    claim:
      'The settings file may be YAML or JSON, and empty. It and its folders are made private. Any other kind, or a file that holds no map, does not load, and its text is not quoted.',
    source,
    needs,
    given: { list: '- a\n' },
    async act(desk, { list }) {
      desk.write({
        'kept.json': '{"wind":{"knots":5}}',
        'empty.json': ' ',
        'list.yaml': list,
        'torn.yaml': 'a:\n  key: "hush\n',
      })
      const save = (file: string): Promise<string> =>
        withStore(desk, { file }, async ({ tide }) => tide.update({ level: 2 }).then(() => 'saved'))
      const ends = []
      for (const file of ['kept.json', 'empty.json', 'a/new.yaml', 'a.toml', 'list.yaml', 'torn.yaml'])
        ends.push((await save(file)).match(/^saved|not supported|must be a map|invalid document|hush/g)?.join())
      const modes = await withStore(desk, { file: 'b/new.yaml' }, async ({ settings, files, path }) => {
        await settings.prepareDocument()
        const names = ['a', 'a/new.yaml', 'b', 'b/new.yaml']
        return names.map((name) => (files.statSync(path.replace('b/new.yaml', name)).mode & 0o777).toString(8))
      })
      return { ends, json: JSON.parse(desk.read('kept.json') ?? ''), modes }
    },
    expected: {
      ends: ['saved', 'saved', 'saved', 'not supported', 'must be a map', 'invalid document'],
      json: { wind: { knots: 5 }, tide: { level: 2 } },
      modes: ['700', '600', '700', '600'],
    },
    control: { why: 'The file holds a map.', given: { list: 'a: {}\n' }, mustFail: ['ends'] },
  }),

  trial({
    id: 'settings/file-edited-by-hand',
    claim:
      'An edit of the settings file holds at once and outdates open forms. A group that is invalid keeps its last good values while the others change, and with no file all go back to their bases.',
    source,
    needs,
    given: { level: 10 },
    async act(desk, given) {
      desk.write({ 'a.yaml': '' })
      return withStore(
        desk,
        { file: 'a.yaml', watch: true },
        async ({ settings, tide, files, path, soon, outcome }, level) => {
          const wind = settings.register('wind', (value: unknown) => value ?? {})
          // A watcher that has only just started may miss an edit, so it is made again until it is seen.
          const edit = async (text: string, isSeen: () => boolean): Promise<number> => {
            files.writeFileSync(path, text)
            const again = setInterval(() => files.writeFileSync(path, text), 500)
            await soon(isSeen)
            clearInterval(again)
            return tide.get().level
          }
          const levels = [await edit('tide: { level: 2 }', () => tide.get().level === 2)]
          const stale = await outcome(() => settings.update('tide', { level: 3 }, 0))
          levels.push(await edit(`tide: { level: ${level} }\nwind: { knots: 5 }`, () => wind.get().knots === 5))
          const { knots } = wind.get()
          files.rmSync(path)
          await soon(() => !wind.get().knots)
          return { levels: [...levels, tide.get().level], stale, knots }
        },
        given.level,
      )
    },
    expected: { levels: [2, 2, 1], stale: 'SETTINGS_CONFLICT', knots: 5 },
    control: { why: 'The second level is valid.', given: { level: 9 }, mustFail: ['levels'] },
  }),

  trial({
    id: 'settings/registered-group',
    claim:
      "A plugin's registered group is its own and frozen. Its watcher hears of each change with the value before it, and of no refused or idle save. A list is replaced whole.",
    source: 'packages/settings/settings/README.md',
    needs,
    given: { level: 10 },
    act: (desk, given) =>
      withStore(
        desk,
        { file: 'a.yaml' },
        async ({ settings, tide, outcome }, level) => {
          const heard: string[] = []
          tide.watch(() => Promise.reject(new Error('a faulty watcher')))
          const stop = tide.watch((now: object, before: object) => void heard.push(JSON.stringify([before, now])))
          await tide.update({ ports: ['a', 'b'] })
          const refused = [
            await outcome(() => tide.update({ level })),
            await outcome(() => tide.update([]), /plain object/),
            await outcome(() => settings.mutate('tide', [{ op: 'move', path: [] }]), /ops must/),
            await outcome(() => settings.register('tide', Object), /already registered/),
          ]
          for (const ports of [['a', 'b'], ['a'], ['c']]) await tide.update({ ports })
          const frozen = [tide.get(), tide.get().ports].map(Object.isFrozen)
          stop()
          await settings.mutate('tide', [{ op: 'unset', path: [] }])
          return { heard, refused, frozen, last: tide.get() }
        },
        given.level,
      ),
    expected: {
      heard: [
        '[{"level":1},{"level":1,"ports":["a","b"]}]',
        '[{"level":1,"ports":["a","b"]},{"level":1,"ports":["a"]}]',
        '[{"level":1,"ports":["a"]},{"level":1,"ports":["c"]}]',
      ],
      refused: ['too high', 'plain object', 'ops must', 'already registered'],
      frozen: [true, true],
      last: { level: 1 },
    },
    control: { why: 'The level is valid.', given: { level: 9 }, mustFail: ['heard', 'refused'] },
  }),

  trial({
    id: 'settings/parallel-calls-saved',
    claim: 'A saved `maxParallelToolCalls` is what the agent loop then goes by. Only a positive whole number is taken.',
    source: 'packages/core/agent-loop/README.md',
    needs,
    given: { values: [0, 1.5] },
    act: actInside(async ({ ctx, outcome }, { values }) => {
      const [settings, loop] = [ctx.get('settings'), ctx.get('agentLoop')] as [Data, Data]
      const limits = []
      for (const maxParallelToolCalls of [3, ...values, undefined]) {
        await outcome(() => settings.replace('agent-loop', { maxParallelToolCalls }))
        limits.push(loop.config.maxParallelToolCalls)
      }
      return { limits }
    }),
    expected: { limits: [3, 3, 3, 10] },
    control: { why: 'The values are sound.', given: { values: [1, 2] }, mustFail: ['limits'] },
  }),
]
