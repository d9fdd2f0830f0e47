import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { settingsTrial as trial } from './boot.ts'

const source = 'packages/settings/settings/README.md'

export default [
  trial({
    id: 'settings/list-edits',
    claim:
      'A path can change, add or remove one entry of a list, and keeps the secrets of the others. One past the end is refused.',
    source,
    needs: ['config-editor'],
    given: { past: '3' },
    act: actInside(async ({ ctx, services: { settings }, outcome }, { past }) => {
      const ns = 'listed' as never
      const edit = (op: string, path: string, value?: unknown): Promise<string> =>
        outcome(() => settings.mutate(ns, [{ op, path: ['servers', ...path.split('.')], value } as never]), /range/)
      await settings.update(ns, { servers: ['a', 'b'].map((host) => ({ host, token: `of-${host}` })) })
      const refused = [
        await edit('set', past, {}),
        await edit('set', '2.host', 'x'),
        await edit('unset', '2'),
        await edit('set', '01.host', 'x'),
      ]
      await edit('set', '1.host', 'B')
      await edit('set', '2', { host: 'c' })
      await edit('unset', '0')
      return { refused, servers: ctx.get('listed')().servers }
    }),
    expected: { refused: Array(4).fill('range'), servers: [{ host: 'B', token: 'of-b' }, { host: 'c' }] },
    control: { why: 'The first index is in range.', given: { past: '1' }, mustFail: ['refused', 'servers'] },
  }),

  trial({
    id: 'settings/stale-and-odd-saves',
    claim:
      '`update` and `replace` refuse an old revision with `SETTINGS_CONFLICT`, and a value that contains itself. A list is replaced, not merged.',
    source,
    given: { age: 1 },
    act: actInside(async ({ ctx, services: { settings }, outcome }, { age }) => {
      const ns = 'stale' as never
      const shared = { host: 'twice' }
      await settings.update(ns, { servers: [{ host: 'a', token: 'a' }, shared, shared] })
      const revision = settings.describe().find((one) => one.ns === ns)?.revision ?? 0
      const [list, map]: [unknown[], Data] = [[], {}]
      list.push(list)
      map.again = map
      const refused = [
        await outcome(() => settings.update(ns, { level: 2 }, revision - age)),
        await outcome(() => settings.replace(ns, { level: 3 }, revision - age)),
        await outcome(() => settings.update(ns, { servers: list }), /circular/),
        await outcome(() => settings.update(ns, { window: map }), /circular/),
      ]
      await settings.update(ns, { servers: [{ host: 'b' }], level: undefined })
      const { level, servers } = ctx.get('stale')()
      return { refused, kept: { level, servers } }
    }),
    expected: {
      refused: ['SETTINGS_CONFLICT', 'SETTINGS_CONFLICT', 'circular', 'circular'],
      kept: { level: 1, servers: [{ host: 'b' }] },
    },
    control: { why: 'The revision is the newest.', given: { age: 0 }, mustFail: ['refused', 'kept'] },
  }),

  trial({
    id: 'settings/secrets-in-unions',
    claim: {
      '0.2': "A redacted description leaves out a secret within a union, and a secret's default in the schema.",
      '0.1': "A redacted description shows a secret within a union, and a secret's default in the schema.",
    },
    hazard: { '0.2': undefined, '0.1': 'The web page gets both. Put secrets in plain objects, with no default.' },
    source,
    given: { host: 'a' },
    act: actInside(async ({ services: { settings } }, { host }) => {
      await settings.update('mixed' as never, { logins: [{ host, token: 'hush' }] })
      const described: Data = settings.describe({ redactSecrets: true }).find(({ ns }) => ns === 'mixed') ?? {}
      return { shown: described.value.logins, default: JSON.stringify(described.schema).includes('quiet-default') }
    }),
    expected: (line) =>
      line.pick({
        '0.2': { shown: [{ host: 'a' }], default: false },
        '0.1': { shown: [{ host: 'a', token: 'hush' }], default: true },
      }),
    control: { why: 'The host is another.', given: { host: 'b' }, mustFail: ['shown'] },
  }),

  trial({
    id: 'settings/default-model-saved',
    claim:
      'A saved default model is stored with its effort, and replaces the earlier choice whole. Of two saves at once, the later holds.',
    source: 'packages/core/agent-default-model/README.md',
    given: { reasoningEffort: 'max' },
    act: actInside(async ({ services: { agentDefaultModel, settings }, files }, effort) => {
      const defaults: Data = agentDefaultModel
      const usual = defaults.currentSelection()
      const path = String(await settings.prepareDocument())
      const now = (): unknown[] => [
        defaults.currentSelection(),
        files.readFileSync(path, 'utf8').match(/own-\w+|\bmax\b/g),
      ]
      try {
        await defaults.saveSelection({ provider: 'own-a', model: 'own-big', reasoningEffort: effort.reasoningEffort })
        const saved = now()
        await Promise.all(['own-one', 'own-two'].map((model) => defaults.saveSelection({ provider: 'own-b', model })))
        return { saved, replaced: now() }
      } finally {
        await defaults.saveSelection(usual)
      }
    }),
    expected: {
      saved: [{ provider: 'own-a', model: 'own-big', reasoningEffort: 'max' }, ['own-a', 'own-big', 'max']],
      replaced: [{ provider: 'own-b', model: 'own-two' }, ['own-b', 'own-two']],
    },
    control: { why: 'The effort is another.', given: { reasoningEffort: 'low' }, mustFail: ['saved'] },
  }),
]
