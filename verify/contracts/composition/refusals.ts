import { defineContract, patchText } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { reporter } from '../../support/core/reporters.ts'
import { IMPORT_NOTE, insert } from '../../support/core/rows.ts'

const source = 'apps/cli/reference/README.md'
const bare = { profile: 'bare', model: ['Hi.'] }

export default [
  defineContract({
    id: 'composition/repeated-id',
    claim: {
      '0.2': 'Inserting an id that is already taken replaces the earlier row in silence, and the run exits 0.',
      '0.1': 'Inserting an id that is already taken fails the boot with exit 1, and names it.',
    },
    hazard: {
      '0.2': 'One plugin can switch off another by sharing its id. Prefix your ids, and run `dsh-kit doctor`.',
      '0.1': undefined,
    },
    source: 'vendor/loader/src/config/group.ts',
    setup: {
      ...bare,
      patches: [insert(reporter('twin', { by: 'first' })), insert(reporter('twin', { by: 'second' }))],
    },
    async run({ dsh, check, line }) {
      const run = await dsh.headless('Say hi.')
      const complaint = /duplicate loader entry id: \S+/.exec(run.stderr)?.[0] ?? run.stderr
      check('exit').equal(run.exit, line.pick({ '0.2': 0, '0.1': 1 }))
      check('complaint').equal(complaint, line.pick({ '0.2': '', '0.1': 'duplicate loader entry id: twin' }))
      check('mounted').equal(notesOf(dsh)('twin'), line.pick({ '0.2': [{ by: 'second' }], '0.1': [] }))
      check('requests').equal(run.requests.length, line.pick({ '0.2': 1, '0.1': 0 }))
    },
    control: {
      why: 'The ids differ.',
      setup: {
        patches: [insert(reporter('twin', { by: 'first' }), { ...reporter('twin', { by: 'second' }), id: 'other' })],
      },
      mustFail: ['mounted'],
    },
  }),

  defineContract({
    id: 'composition/pending-row',
    claim: 'A row that injects a service nobody provides is never applied, and the boot reports it with the service.',
    source: 'packages/boot/app-boot/README.md',
    setup: { ...bare, patches: [insert({ ...reporter('waiter'), inject: ['tools', 'teapot'] })] },
    leavesOut: ['waiter'],
    async run({ dsh, line, check }) {
      const run = await dsh.headless('Say hi.')
      check('exit').equal(run.exit, line.core.pendingRowFailsBoot ? 1 : 0)
      check('counted').equal(/\d+ entr\w+ did not activate/.exec(run.stderr)?.[0], '1 entry did not activate')
      check('names-service').equal(/pending \(waiting for services?: (.*?)\)/.exec(run.stderr)?.[1], 'teapot')
      check('applied').equal(notesOf(dsh)('waiter'), [])
    },
    control: {
      why: 'The row injects only what exists.',
      setup: { patches: [insert({ ...reporter('waiter'), inject: ['tools'] })] },
      mustFail: ['counted', 'names-service', 'applied'],
    },
  }),

  defineContract({
    id: 'composition/bad-patch-file',
    claim: 'A `--patch` file that is missing, is not YAML or is not a list stops DSH with exit 1, and is named.',
    source: 'packages/boot/app-boot/README.md',
    setup: { ...bare, files: { 'broken.yml': '- id: [', 'mapping.yml': 'id: tools\ndisabled: true\n' } },
    async run({ dsh, check }) {
      for (const file of ['missing.yml', 'broken.yml', 'mapping.yml']) {
        const { exit, stderr } = await dsh.cli(['--profile', 'headless', '--patch', file, 'Say hi.'])
        check(file).equal({ exit, named: stderr.includes(file) }, { exit: 1, named: true })
      }
    },
    control: {
      why: 'Each file holds a sound patch.',
      setup: { files: { 'missing.yml': '[]', 'broken.yml': '[]', 'mapping.yml': '[]' } },
      mustFail: ['missing.yml', 'broken.yml', 'mapping.yml'],
    },
  }),

  defineContract({
    id: 'composition/unknown-profile',
    claim: 'A profile that does not exist is not made up: DSH exits 1 and says how to create it.',
    source,
    given: { profile: 'nope' },
    async run({ dsh, given, check }) {
      const { exit, stderr } = await dsh.cli(['--profile', given.profile, '--dump-config'])
      check('exit').equal(exit, 1)
      check('hint').equal(/profile "nope" does not exist.*dsh plugin --profile nope add/.test(stderr), true)
      check('not-made').equal(dsh.home.has('profiles/nope/package.json'), false)
    },
    control: { why: 'The profile is one that DSH ships.', given: { profile: 'headless' }, mustFail: ['exit', 'hint'] },
  }),

  defineContract({
    id: 'composition/relative-name',
    claim: {
      '0.2': 'A relative `name` in a patch starts at the patch file.',
      '0.1': "A relative `name` in a patch starts at the profile's folder.",
    },
    source: 'docs/user/develop/basic/index.md',
    hazard: 'The same patch loads another file on 0.1 than on 0.2. Name plugins by absolute path or by package.',
    setup: { ...bare, aids: false },
    given: { absolute: false },
    async run({ dsh, given, line, check }) {
      const plugin = (place: string): string => `${IMPORT_NOTE}\nexport const apply = () => note('loaded', '${place}')`
      dsh.home.write('profiles/bare/mine.mjs', plugin('profile'))
      dsh.workspace.write('patches/mine.mjs', plugin('patch file'))
      const inWorkspace = dsh.workspace.write('mine.mjs', plugin('working folder'))
      const row = { id: 'mine', name: given.absolute ? inWorkspace : './mine.mjs' }
      await dsh.headless('Say hi.', { patches: [dsh.workspace.write('patches/mine.yml', patchText(insert(row)))] })
      check('loaded').equal(notesOf(dsh)('loaded'), [line.core.namesStartAtPatchFile ? 'patch file' : 'profile'])
    },
    control: { why: 'The name is the absolute path of a third file.', given: { absolute: true }, mustFail: ['loaded'] },
  }),
]
