import { actInside } from '../../support/trials/inside.ts'
import { settingsTrial as trial } from './boot.ts'

const source = 'packages/settings/settings/README.md'
const editorSource = 'packages/boot/config-editor/README.md'

export default [
  trial({
    id: 'settings/layers',
    claim:
      "`update` merges into a plugin's settings, `mutate` changes one path, and `replace` starts again from its row. The plugin sees each.",
    source,
    given: { patch: { window: { height: 24 } } as object },
    act: actInside(async ({ ctx, services: { settings } }, { patch }) => {
      const ns = 'layered' as never
      const inForce = (): string => {
        const { level, window } = ctx.get('layered')()
        return `${level} ${window.width}x${window.height}`
      }
      const steps = [inForce()]
      for (const change of [
        () => settings.update(ns, { level: 5 }),
        () => settings.update(ns, patch),
        () => settings.mutate(ns, [{ op: 'set', path: ['window', 'width'], value: 100 }]),
        () => settings.mutate(ns, [{ op: 'unset', path: ['level'] }]),
        () => settings.replace(ns, { level: 7 }),
      ]) {
        await change()
        steps.push(inForce())
      }
      const { value, base, user } = settings.describe().find((one) => one.ns === ns) ?? {}
      return { steps, described: [value, base, user].map((layer) => Reflect.get(layer ?? {}, 'level')) }
    }),
    expected: {
      steps: ['2 80xundefined', '5 80xundefined', '5 80x24', '5 100x24', '2 100x24', '7 80xundefined'],
      described: [7, 2, 7],
    },
    control: {
      why: 'The patch has a width too.',
      given: { patch: { window: { width: 1, height: 24 } } },
      mustFail: ['steps'],
    },
  }),

  trial({
    id: 'settings/nested-secrets',
    claim:
      "A secret in a map, a list or the row's own config is left out of a redacted description, which says that it is set. A later save keeps it.",
    source,
    given: { redactSecrets: true },
    act: actInside(async ({ ctx, services: { settings } }, { redactSecrets }) => {
      const ns = 'secretive' as never
      await settings.update(ns, {
        passwords: { mine: 'hush-map' },
        servers: [{ host: 'a', token: 'hush-list' }, { host: 'b' }],
      })
      await settings.update(ns, { level: 2 })
      const described = settings.describe({ redactSecrets }).find((one) => one.ns === ns)
      return {
        shown: JSON.stringify(described).match(/hush-\w+/g) ?? [],
        marked: described?.secrets?.map(({ path, set }) => `${path.join('.')} ${set}`).toSorted(),
        inForce: JSON.stringify(ctx.get('secretive')())
          .match(/hush-\w+/g)
          ?.toSorted(),
      }
    }),
    expected: {
      shown: [],
      marked: ['passwords.mine true', 'passwords.root true', 'servers.0.token true', 'servers.1.token false'],
      inForce: ['hush-base', 'hush-list', 'hush-map'],
    },
    control: { why: 'Nothing is redacted.', given: { redactSecrets: false }, mustFail: ['shown', 'marked'] },
  }),

  trial({
    id: 'settings/saves-take-turns',
    claim: 'Saves that start together all land. Each one that changes something is announced with the next revision.',
    source,
    given: { last: 2 },
    act: actInside(async ({ ctx, services: { settings } }, { last }) => {
      const ns = 'busy' as never
      const start = settings.describe().find((one) => one.ns === ns)?.revision ?? 0
      const revisions: number[] = []
      ctx.on(
        'settings/document-updated',
        (changed, revision) => void (changed === ns && revisions.push(revision - start)),
      )
      await Promise.all([{ level: 2 }, { window: { width: 3 } }].map((patch) => settings.update(ns, patch)))
      await settings.update(ns, { level: last })
      const { level, window } = ctx.get('busy')()
      return { values: [level, window.width], revisions }
    }),
    expected: { values: [2, 3], revisions: [1, 2] },
    control: { why: 'The last save changes something too.', given: { last: 4 }, mustFail: ['values', 'revisions'] },
  }),

  trial({
    id: 'settings/unsaved',
    claim:
      'Nothing is saved for an unknown plugin, if it is not plain JSON, or over a settings file that does not parse.',
    source,
    given: { damage: '\n: [\n' },
    act: actInside(async ({ ctx, services: { settings }, files, outcome }, { damage }) => {
      const fails = async (ns: string, patch: object): Promise<boolean> =>
        (await outcome(() => settings.update(ns as never, patch))) !== 'ok'
      const path = String(await settings.prepareDocument())
      const sound = files.readFileSync(path, 'utf8')
      const odd = [
        await fails('teapot', { level: 2 }),
        await fails('unsaved', { level: Infinity }),
        await fails('unsaved', { window: new Date() }),
      ]
      files.writeFileSync(path, sound + damage)
      const overDamage = [await fails('unsaved', { level: 2 }), files.readFileSync(path, 'utf8') === sound + damage]
      files.writeFileSync(path, sound)
      return { odd, overDamage, level: ctx.get('unsaved')().level }
    }),
    expected: { odd: [true, true, true], overDamage: [true, true], level: 1 },
    control: { why: 'The file is sound.', given: { damage: '' }, mustFail: ['overDamage', 'level'] },
  }),

  trial({
    id: 'settings/file-of-0.1',
    claim: {
      '0.2':
        'The `settings.yaml` of DSH 0.1 is taken over at the first start and renamed. A section for no plugin does not stop that.',
      '0.1': '`settings.yaml` is in force from the start. A section for no plugin does not stop that.',
    },
    source,
    given: { ns: 'imported' },
    act: actInside(async ({ ctx, files }, { ns, home }) => {
      return {
        level: ctx.get(ns)().level,
        names: files.readdirSync(home).filter((name) => /^settings\.yaml(?:\.imported)?$/.test(name)),
      }
    }),
    expected: (line) => ({ level: 4, names: [line.pick({ '0.2': 'settings.yaml.imported', '0.1': 'settings.yaml' })] }),
    control: { why: 'The plugin has no section.', given: { ns: 'strict' }, mustFail: ['level'] },
  }),

  trial({
    id: 'settings/only-what-can-change',
    claim:
      "A save is refused for a field that is not volatile, and for a row whose config the home's patch sets. The profile's patch stays.",
    source: editorSource,
    needs: ['config-editor'],
    given: { field: 'name', value: 'other' as unknown, pinned: 'pinned' },
    act: actInside(async ({ services: { settings }, files, outcome }, { field, value, pinned }) => {
      const mentions = (): unknown =>
        files.readFileSync(String(settings.documentPath), 'utf8').match(/id\W+(?:strict|pinned)/g)?.length
      const words = /not volatile|overridden/
      return {
        refused: [
          await outcome(() => settings.update('strict' as never, { [field]: value }), words),
          await outcome(() => settings.mutate('strict' as never, [{ op: 'unset', path: [field] }]), words),
          await outcome(() => settings.update(pinned as never, { level: 2 }), words),
        ],
        mentions: mentions(),
      }
    }),
    expected: { refused: ['not volatile', 'not volatile', 'overridden'], mentions: 2 },
    control: {
      why: 'The saves are sound.',
      given: { field: 'level', value: 3, pinned: 'strict' },
      mustFail: ['refused', 'mentions'],
    },
  }),

  trial({
    id: 'settings/patch-stays-small',
    claim:
      "A save keeps the row's other config, `!!js` as an expression too. Going back to the row's values removes it from the patch.",
    source: editorSource,
    needs: ['config-editor'],
    given: { last: {} as object },
    act: actInside(async ({ services: { settings }, files }, { last }) => {
      const count = (part: RegExp): unknown =>
        files.readFileSync(String(settings.documentPath), 'utf8').match(part)?.length
      const counts = (): unknown[] => [count(/id\W+computed/g), count(/!!js .*comp/g)]
      await settings.update('computed' as never, { level: 2 })
      const saved = counts()
      await settings.replace('computed' as never, last)
      return { saved, reset: counts() }
    }),
    expected: { saved: [2, 2], reset: [1, 1] },
    control: { why: 'A value stays changed.', given: { last: { level: 3 } }, mustFail: ['reset'] },
  }),
]
