import { defineContract, defineScene, type Patch } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'

const source = 'docs/cordis-tutorial/02-lifecycle-and-effects.md'
const bare = { profile: 'bare', model: ['Hi.'] }
const configured = (config: object): { patches: Patch[] } => ({
  patches: [insert(pluginRow('plugins/lifecycle', config))],
})

const scene = defineScene({
  setup: { ...bare, ...configured({ times: 3, voice: 'console' }) },
  play: async ({ dsh }) => ({ run: await dsh.headless('Say hi.'), notes: notesOf(dsh) }),
})

export default [
  defineContract({
    id: 'plugins/applied-before-turn',
    claim: 'A plugin is applied once, and the first turn waits for an `apply` that is async.',
    source,
    scene,
    judge({ seen: { notes }, check }) {
      check('order').equal(notes('life'), ['applied', 'turn/start', 'turn/end'])
    },
    control: { why: 'The plugin is not mounted.', setup: { patches: [] }, mustFail: ['order'] },
  }),

  defineContract({
    id: 'plugins/config-defaults',
    claim: "`apply` gets the row's config, completed with the defaults of the plugin's `Config` schema.",
    source: 'docs/cordis-tutorial/05-config.md',
    scene,
    judge({ seen: { notes }, check }) {
      check('config').equal(notes('config'), [{ greeting: 'Hello', times: 3, managed: true, voice: 'console' }])
    },
    control: { why: 'The row has no config.', setup: configured({}), mustFail: ['config'] },
  }),

  defineContract({
    id: 'plugins/cleanup-at-exit',
    claim: 'At exit, the disposers of `ctx.effect` start in reverse order, and an async one is waited for.',
    source,
    scene,
    judge({ seen: { notes }, check }) {
      check('order').equal(notes('cleanup'), ['second', 'first starts', 'first ends'])
    },
    control: { why: 'The plugin registers no effect.', setup: configured({ managed: false }), mustFail: ['order'] },
  }),

  defineContract({
    id: 'plugins/output',
    claim:
      'What a plugin prints lands on stdout with the answer, and what it gives `ctx.logger.warn` is shown nowhere.',
    source: 'docs/cordis-tutorial/06-composition-and-hmr.md',
    hazard: 'Printing spoils the answer, a JSON stream or a protocol on stdout. Write diagnostics to stderr.',
    scene,
    judge({ seen: { run }, check }) {
      check('stdout').equal(run.stdout, 'Printed.\nHi.\n')
      check('stderr').equal(run.stderr, '')
    },
    control: { why: 'The plugin prints nothing.', setup: configured({}), mustFail: ['stdout'] },
  }),

  defineContract({
    id: 'plugins/invalid-config',
    claim: "Config that breaks the plugin's schema is reported at boot with its key, and `apply` never runs.",
    source: 'docs/cordis-tutorial/05-config.md',
    setup: { ...bare, ...configured({ times: 'thrice' }) },
    leavesOut: ['lifecycle'],
    async run({ dsh, line, check }) {
      const run = await dsh.headless('Say hi.')
      check('exit').equal(run.exit, line.core.pendingRowFailsBoot ? 1 : 0)
      check('names-key').equal(/\$\.times expected \w+/.exec(run.stderr)?.[0], '$.times expected number')
      check('applied').equal(notesOf(dsh)('config'), [])
    },
    control: { why: 'The config is valid.', setup: configured({ times: 3 }), mustFail: ['names-key', 'applied'] },
  }),
]
