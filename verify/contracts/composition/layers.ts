import { defineContract, defineScene, js, type Patch, patchText } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { reconfigure, reporter, writeBundle } from '../../support/core/reporters.ts'
import { insert } from '../../support/core/rows.ts'

const source = 'apps/cli/reference/README.md'
const LAYERS = ['bundle-z', 'bundle-a', 'profile', 'home', 'patch-z', 'patch-a']

/** Each layer writes its name into its own row and into the rows of all later layers. */
const claimsOf = (layer: string): Patch =>
  LAYERS.slice(LAYERS.indexOf(layer)).map((row) => reconfigure(row, { by: layer }))

const firstRows = insert(
  ...LAYERS.map((row) => reporter(row)),
  reporter('settings', { kept: 1, nested: { a: 1, b: 2 } }),
  reporter('switched-off'),
  { ...reporter('switched-on'), disabled: true },
  reporter('misspelt', { by: 'bundle' }),
  reporter('swapped', { by: 'bundle' }),
  reporter('computed', { sum: js('6 * 7'), fromEnv: js('process.env.KIT_WORD') }),
  { ...reporter('on-if-word'), disabled: js('!process.env.KIT_WORD') },
  { ...reporter('off-if-word'), disabled: js('!!process.env.KIT_WORD') },
  { id: 'team', name: 'cordis:group', group: true, config: [reporter('member')] },
  reporter('dotenv', { winners: js('[process.env.KIT_A, process.env.KIT_B, process.env.KIT_C]') }),
)

const scene = defineScene({
  setup: {
    profile: 'bare',
    model: ['Hi.'],
    env: { KIT_WORD: 'yes', KIT_A: 'process' },
    files: { '.env': 'KIT_A=project\nKIT_B=project\n' },
  },
  given: {
    patchOrder: ['patch-z', 'patch-a'],
    changes: [
      reconfigure('settings', { nested: { a: 9 } }),
      { id: 'switched-off', disabled: true },
      { id: 'switched-on', disabled: false },
      { id: 'mispelt', disabled: true },
      { ...reconfigure('swapped', { by: 'patch' }), name: 'another-plugin' },
      reconfigure('member', { by: 'patch' }),
      { id: 'team', insert: [reporter('newcomer')] },
    ] as Patch,
    dumpFlag: '--dump-config',
    defaultDumpFlag: '--dump-default-config',
  },
  async play({ dsh, given }) {
    const { home, workspace } = dsh
    const bundles = ['bundle-z', 'bundle-a']
    home.write('profiles/bare/package.json', JSON.stringify({ dsh: { profile: { bundles } } }))
    writeBundle(home, 'profiles/bare/node_modules/bundle-z', { name: 'bundle-z' }, [
      ...firstRows,
      ...claimsOf('bundle-z'),
    ])
    writeBundle(home, 'profiles/bare/node_modules/bundle-a', { name: 'bundle-a' }, claimsOf('bundle-a'))
    home.write('profiles/bare/cordis.patch.yml', patchText(claimsOf('profile')))
    home.write('cordis.patch.yml', patchText(claimsOf('home')))
    home.write('.env', 'KIT_A=home\nKIT_B=home\nKIT_C=home\n')
    const patches = given.patchOrder.map((layer) => workspace.write(`${layer}.yml`, patchText(claimsOf(layer))))
    patches.push(workspace.write('changes.yml', patchText(given.changes)))

    const flags = given.dumpFlag === '--dump-config' ? patches.flatMap((patch) => ['--patch', patch]) : []
    const dump = await dsh.cli(['--profile', 'bare', ...flags, given.dumpFlag])
    const defaultDump = await dsh.cli(['--profile', 'bare', given.defaultDumpFlag])
    const mountedByDumps = notesOf(dsh)('settings')
    const run = await dsh.headless('Say hi.', { patches })
    const notes = notesOf(dsh)
    return { run, dump, defaultDump, mountedByDumps, configOf: (row: string) => notes<Record<string, unknown>>(row)[0] }
  },
})

/** The layer that won each of the layers' rows, in a dump. */
const winnersIn = (dump: string): string[] => (dump.match(/(?<=^ +by: )\S+/gm) ?? []).slice(0, LAYERS.length)

export default [
  defineContract({
    id: 'composition/layer-order',
    claim:
      "Later layers win: the bundles as listed, the profile's patch, the home's patch, then each `--patch` in order.",
    source,
    scene,
    judge({ seen: { configOf }, check }) {
      check('winners').equal(
        LAYERS.map((row) => configOf(row)?.by),
        LAYERS,
      )
    },
    control: {
      why: 'The patch files are given the other way round.',
      given: { patchOrder: ['patch-a', 'patch-z'] },
      mustFail: ['winners'],
    },
  }),

  defineContract({
    id: 'composition/config-replaces',
    claim: "A patch's `config` replaces the row's whole config: keys that it leaves out are gone.",
    source,
    hazard: 'Restate every key that you want to keep. `--dump-config` shows them.',
    scene,
    judge({ seen: { configOf }, check }) {
      check('config').equal(configOf('settings'), { nested: { a: 9 } })
    },
    control: {
      why: 'The patch restates the other keys.',
      given: { changes: [reconfigure('settings', { kept: 1, nested: { a: 9, b: 2 } })] },
      mustFail: ['config'],
    },
  }),

  defineContract({
    id: 'composition/disable',
    claim: '`disabled: true` keeps a row from mounting, and a later layer can switch a disabled row on, config intact.',
    source: 'docs/cordis-tutorial/06-composition-and-hmr.md',
    scene,
    judge({ seen: { run, configOf }, check }) {
      check('booted').equal(run.exit, 0)
      check('off').equal(configOf('switched-off'), undefined)
      check('on').equal(configOf('switched-on'), {})
    },
    control: { why: 'The patch is empty.', given: { changes: [] }, mustFail: ['off', 'on'] },
  }),

  defineContract({
    id: 'composition/unknown-id-ignored',
    claim:
      'A patch for an id that does not exist is ignored in silence; only `--dump-config` warns, and it exits 0 too.',
    source,
    hazard:
      'A typo leaves on what you meant to turn off. Run `dsh-kit doctor`, or fail CI when `--dump-config` prints to stderr.',
    scene,
    judge({ seen: { run, dump, configOf }, check }) {
      check('silent').equal([run.exit, run.stderr], [0, ''])
      check('row-still-on').equal(configOf('misspelt'), { by: 'bundle' })
      check('dump-warns').includes(dump.stderr, 'patch: entry "mispelt" not found')
      check('dump-exit').equal(dump.exit, 0)
    },
    control: {
      why: 'The id is spelt rightly.',
      given: { changes: [{ id: 'misspelt', disabled: true }] },
      mustFail: ['row-still-on', 'dump-warns'],
    },
  }),

  defineContract({
    id: 'composition/name-cannot-change',
    claim: 'A patch that gives a row another `name` is skipped whole, and the old plugin mounts with its old config.',
    source: 'vendor/include/src/index.ts',
    hazard: 'To swap a plugin, disable its row and insert one with a new id.',
    scene,
    judge({ seen: { dump, configOf }, check }) {
      check('unchanged').equal(configOf('swapped'), { by: 'bundle' })
      check('dump-warns').includes(dump.stderr, 'name mismatch for "swapped"')
    },
    control: {
      why: 'The patch gives no name.',
      given: { changes: [reconfigure('swapped', { by: 'patch' })] },
      mustFail: ['unchanged', 'dump-warns'],
    },
  }),

  defineContract({
    id: 'composition/groups',
    claim: 'A patch reaches a row inside a group by its id, and can insert rows into the group.',
    source: 'vendor/include/src/index.ts',
    scene,
    judge({ seen: { configOf }, check }) {
      check('member').equal(configOf('member'), { by: 'patch' })
      check('newcomer').equal(configOf('newcomer'), {})
    },
    control: { why: 'The patch is empty.', given: { changes: [] }, mustFail: ['member', 'newcomer'] },
  }),

  defineContract({
    id: 'composition/js-expressions',
    claim: '`!!js` in `config` and in `disabled` is evaluated at boot, and can read the environment.',
    source: 'docs/cordis-tutorial/05-config.md',
    scene,
    judge({ seen: { configOf }, check }) {
      check('config').equal(configOf('computed'), { sum: 42, fromEnv: 'yes' })
      check('disabled').equal([configOf('on-if-word'), configOf('off-if-word')], [{}, undefined])
    },
    control: { why: 'The variable is not set.', setup: { env: {} }, mustFail: ['config', 'disabled'] },
  }),

  defineContract({
    id: 'composition/env-files',
    claim: "A variable comes from the process's environment, else the working folder's `.env`, else the home's.",
    source: 'packages/boot/app-boot/README.md',
    scene,
    judge({ seen: { configOf }, check }) {
      check('winners').equal(configOf('dotenv')?.winners, ['process', 'project', 'home'])
    },
    control: { why: 'The folder has no `.env`.', setup: { files: {} }, mustFail: ['winners'] },
  }),

  defineContract({
    id: 'composition/dump-config',
    claim:
      '`--dump-config` prints the tree that would boot, with the files that changed it and `!!js` as written, and mounts nothing.',
    source,
    scene,
    judge({ seen: { dump, mountedByDumps }, check }) {
      check('winners').equal(winnersIn(dump.stdout), LAYERS)
      check('names-file').equal(/^# ==.*changes\.yml/m.test(dump.stdout), true)
      check('expression').equal(/^ +sum: (.*)/m.exec(dump.stdout)?.[1], '!!js 6 * 7')
      check('mounted').equal(mountedByDumps, [])
    },
    control: {
      why: 'The defaults are dumped instead.',
      given: { dumpFlag: '--dump-default-config' },
      mustFail: ['winners', 'names-file'],
    },
  }),

  defineContract({
    id: 'composition/dump-default-config',
    claim: "`--dump-default-config` prints the bundles' layers alone, with no patch of the user's.",
    source,
    scene,
    judge({ seen: { defaultDump }, check }) {
      check('exit').equal(defaultDump.exit, 0)
      check('winners').equal([...new Set(winnersIn(defaultDump.stdout))], ['bundle-z', 'bundle-a'])
    },
    control: {
      why: 'The whole tree is dumped instead.',
      given: { defaultDumpFlag: '--dump-config' },
      mustFail: ['winners'],
    },
  }),
]
