import { patchText } from 'dsh-kit'
import { modeOf } from '../../support/core/modes.ts'
import { notesOf } from '../../support/core/notes.ts'
import { reporter } from '../../support/core/reporters.ts'
import { insert } from '../../support/core/rows.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { installerTrial as trial, outcomeOf, recording } from './installer.ts'

const source = 'packages/boot/plugin-manager/README.md'
const PATCH = 'cordis.patch.yml'

export default [
  trial({
    id: 'plugins/switch-keeps-patch',
    claim:
      "Switching a plugin edits only `disabled` in the user's last entry for it, and keeps its config, expressions and comments. A later layer that overrules the switch is reported.",
    source,
    given: { last: 'from-the-command-line' },
    async act(desk, { last }) {
      desk.unpack('pair', {}, insert(reporter('tuned'), { ...reporter('dormant'), disabled: true }))
      desk.select({ pair: '1' }, ['pair'])
      const own =
        '- id: tuned\n  disabled: false\n# Mine.\n- id: tuned\n  config:\n    row: tuned\n    sum: !!js 6 * 7\n'
      desk.save(PATCH, own)
      await desk.reload()
      const change = async (id: string, enabled: boolean): Promise<string> => {
        const answer = await desk.manage('setPluginEnabled', `include:${id}`, enabled)
        return `${outcomeOf(answer)} ${answer.changed}`
      }
      const answers = [
        await change('tuned', true),
        await change('tuned', false),
        await change('tuned', false),
        await change('dormant', true),
      ]
      return {
        answers,
        added: desk.saved(PATCH)?.replace(own, ''),
        mode: modeOf(desk.inProfile(PATCH)),
        started: notesOf(desk.dsh)('dormant'),
        overruled: await change(last, false),
        'own-row': await change('plugin-manager', false),
        unaddressable: outcomeOf(await desk.manage('setPluginEnabled', 'include', false)),
      }
    },
    expected: {
      answers: ['applied true', 'applied true', 'applied false', 'applied true'],
      added: '  disabled: true\n- id: dormant\n  disabled: false\n',
      mode: '600',
      started: [{}],
      overruled: 'overridden true',
      'own-row': 'management-required false',
      unaddressable: 'unaddressable',
    },
    control: { why: 'No later layer has the row.', given: { last: 'dormant' }, mustFail: ['overruled'] },
  }),

  trial({
    id: 'plugins/switch-on-is-checked',
    claim:
      'Switching on a plugin that throws or waits is a failure that names the cause, and does not fail later changes. A bundle for another DSH, or a package that is none, stays off.',
    source,
    given: { range: '>=99', code: 'throw new Error("no tide")' },
    async act(desk, { range, code }) {
      const rows = [
        { id: 'thrower', name: 'faulty/plugin.js' },
        { ...reporter('waiter'), inject: ['teapot'] },
      ]
      desk.unpack('faulty', {}, insert(...rows.map((row) => ({ ...row, disabled: true })), reporter('bystander')))
      desk.save('node_modules/faulty/plugin.js', `export function apply() { ${code} }`)
      desk.unpack('future', { engines: { dsh: range } })
      desk.save('node_modules/plain/package.json', '{"name":"plain"}')
      desk.select({ faulty: '1', future: '1', plain: '1' }, ['faulty'])
      await desk.reload()
      const faults = await inTurn(rows, async ({ id }) => {
        const { application, error } = await desk.manage('setPluginEnabled', `include:${id}`, true)
        return `${application} ${/no tide|teapot/.exec(error?.diagnostic)}`
      })
      const later = await desk.manage('setPluginEnabled', 'include:bystander', false)
      return {
        faults,
        later: [later.application, later.warnings?.length],
        bundles: await inTurn(['future', 'plain'], async (name) =>
          outcomeOf(await desk.manage('setBundleEnabled', name, true)),
        ),
        selected: JSON.parse(desk.saved('package.json') ?? '').dsh.profile.bundles,
      }
    },
    expected: {
      faults: ['failed no tide', 'failed teapot'],
      later: ['applied', 2],
      bundles: ['incompatible-version', 'not-bundle'],
      selected: ['faulty'],
    },
    control: {
      why: 'The plugins are sound.',
      given: { range: '*', code: '' },
      mustFail: ['faults', 'later', 'bundles', 'selected'],
    },
  }),

  trial({
    id: 'plugins/bundle-list',
    claim:
      'The list of bundles gives the source of each without its credentials, the rows that it adds and overrides, and what is wrong with it. A selected bundle that is gone can be removed.',
    source,
    given: { range: '>=99' },
    async act(desk, { range }) {
      const { host } = new URL(desk.registry('any'))
      const group = { id: 'crew', name: 'cordis:group', group: true, config: [reporter('mate')] }
      desk.unpack('hosted', {}, [...insert(group), { id: 'mate', disabled: true }, { id: 'timer', disabled: false }])
      desk.unpack('local')
      desk.unpack('later', { engines: { dsh: range } })
      desk.save('node_modules/library/package.json', '{"name":"library"}')
      desk.select({ hosted: `git+http://ada:secret@${host}/a.git`, local: 'file:../a', later: '^1', library: '1' }, [
        'gone',
      ])
      const all = (await desk.manage('listBundles')) as Data[]
      const named = (name: string): Data => all.find((bundle) => bundle.name === name) ?? {}
      const optional = named('@deepseek-ai/dsh-experimental-ralph-bundle')
      const listed = {
        sources: ['hosted', 'local', 'later'].map((name) =>
          named(name).source?.replace(host, 'host').replace(desk.dsh.home.path, '~'),
        ),
        rows: [named('hosted').rows?.map(({ rowId }: Data) => rowId), named('hosted').overrides],
        errors: ['local', 'later', 'gone'].map(
          (name) => `${named(name).error?.code} ${named(name).availability} ${named(name).removable}`,
        ),
        library: named('library'),
        optional: ['official', 'optional', 'enabled', 'installed', 'removable', 'availability'].map(
          (key) => optional[key],
        ),
      }
      const removed = outcomeOf(await desk.manage('removeBundle', 'gone'))
      return { ...listed, removed: [removed, desk.saved('package.json')?.includes('gone'), desk.calls(/^remove/)] }
    },
    expected: {
      sources: ['git+http://host/a.git', 'file:~/profiles/a', 'later@^1'],
      rows: [['mate'], ['timer']],
      errors: ['undefined profile true', 'incompatible-version profile true', 'operation-error missing true'],
      library: {},
      optional: [true, true, false, false, false, 'installation'],
      removed: ['applied', false, []],
    },
    control: { why: 'The range admits this DSH.', given: { range: '*' }, mustFail: ['errors'] },
  }),

  trial({
    id: 'plugins/removal-guards',
    claim:
      'A bundle is not uninstalled while another layer runs its plugin, nor while it runs in a DSH that cannot reload, where a switch asks for a restart. A failed removal says so.',
    source,
    given: { keeps: true },
    async act(desk, { keeps }) {
      for (const name of ['kept', 'running']) desk.unpack(name)
      desk.select({ kept: '1', running: '1' }, ['running'])
      if (keeps) desk.save(PATCH, patchText(insert({ id: 'kept', name: 'kept/plugin.js' })))
      desk.pnpm(recording({ running: '1' }))
      await desk.reload()
      const withoutReload = await inside(desk, async ({ ctx, services, configOf }: Data) => {
        const { fiber } = services.loader.resolve('include:plugin-manager')
        const own = ctx.isolate('hmr').isolate('pluginManager')
        const second = await own.plugin(fiber.runtime.callback, configOf('plugin-manager'))
        const manager = own.get('pluginManager')
        const answers = [
          await manager.removeBundle('running'),
          await manager.setPluginEnabled('include:running', false),
        ]
        await second.dispose()
        return answers.map(({ error, application, restartReason }) => error?.code ?? `${application} ${restartReason}`)
      })
      const inUse = [outcomeOf(await desk.manage('removeBundle', 'kept')), desk.calls(/^remove/).length]
      desk.pnpm('exit 1')
      return { withoutReload, inUse, failed: outcomeOf(await desk.manage('removeBundle', 'running')) }
    },
    expected: {
      withoutReload: ['stop-profile', 'restart-required no-hmr'],
      inUse: ['bundle-in-use', 0],
      failed: 'operation-error',
    },
    control: { why: 'No other layer has the row.', given: { keeps: false }, mustFail: ['inUse'] },
  }),
]
