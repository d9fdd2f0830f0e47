import { readFileSync } from 'node:fs'
import { defineContract, defineScene, type Dsh } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { withRegistry } from '../../support/core/registry.ts'
import { writeBundle } from '../../support/core/reporters.ts'
import { IMPORT_NOTE, insert } from '../../support/core/rows.ts'

const source = 'apps/cli/reference/README.md'

/** A bundle whose one plugin notes `says` under the package's name. */
function writePackage({ workspace }: Dsh, name: string, version: string, says = version): void {
  writeBundle(workspace, name, { name, version }, insert({ id: name, name: `${name}/plugin.js` }))
  workspace.write(`${name}/plugin.js`, `${IMPORT_NOTE}\nexport const apply = () => note('${name}', '${says}')`)
}

async function pack(dsh: Dsh, name: string, version: string): Promise<Buffer> {
  writePackage(dsh, name, version)
  await dsh.spawn({ command: 'tar', args: ['-czf', `${name}.tgz`, name] }).exited()
  return readFileSync(dsh.workspace.at(`${name}.tgz`))
}

function manifestOf(dsh: Dsh, profile: string): { dependencies?: Record<string, string>; bundles?: string[] } {
  const manifest = JSON.parse(dsh.home.read(`profiles/${profile}/package.json`) ?? '{}')
  return { dependencies: manifest.dependencies, bundles: manifest.dsh?.profile?.bundles }
}

const scene = defineScene({
  setup: {
    profile: 'bare',
    aids: false,
    model: ['Hi.'],
    files: { 'plain/package.json': '{"name":"plain","version":"1.0.0"}' },
  },
  given: {
    pinned: 'pinned@1.0.0',
    packed: './packed.tgz',
    linked: 'link:./linked',
    plain: './plain',
    removes: 'unwanted',
  },
  async play({ dsh, given: { removes, ...specs } }) {
    const versions = { '1.0.0': await pack(dsh, 'pinned', '1.0.0'), '1.1.0': await pack(dsh, 'pinned', '1.1.0') }
    await pack(dsh, 'packed', '1.0.0')
    await pack(dsh, 'linked', '1.0.0')
    writePackage(dsh, 'unwanted', '1.0.0')
    return withRegistry('pinned', versions, async (env) => {
      const add = await dsh.cli(['plugin', '--profile', 'bare', 'add', ...Object.values(specs), './unwanted'], { env })
      const added = manifestOf(dsh, 'bare')
      const remove = await dsh.cli(['plugin', '--profile', 'bare', 'remove', removes], { env })
      for (const name of ['packed', 'linked']) writePackage(dsh, name, '1.0.0', 'edited')
      const run = await dsh.headless('Say hi.')
      return { add, added, remove, removed: manifestOf(dsh, 'bare'), run, loaded: notesOf(dsh) }
    })
  },
})

export default [
  defineContract({
    id: 'composition/add-pinned-version',
    claim:
      '`dsh plugin add name@version` records and installs exactly that version, and the next boot mounts its bundle.',
    source,
    scene,
    judge({ seen: { add, added, loaded }, check }) {
      check('exit').equal(add.exit, 0)
      check('recorded').equal(added.dependencies?.pinned, '1.0.0')
      check('listed').includes(added.bundles, 'pinned')
      check('loaded').equal(loaded('pinned'), ['1.0.0'])
    },
    control: { why: 'No version is named.', given: { pinned: 'pinned' }, mustFail: ['recorded', 'loaded'] },
  }),

  defineContract({
    id: 'composition/add-tarball',
    claim:
      '`dsh plugin add ./file.tgz` finds the tarball from the working folder, and the next boot runs the packed code.',
    source,
    scene,
    judge({ seen: { added, loaded }, check }) {
      check('listed').includes(added.bundles, 'packed')
      check('loaded').equal(loaded('packed'), ['1.0.0'])
    },
    control: { why: 'The source folder is linked instead.', given: { packed: 'link:./packed' }, mustFail: ['loaded'] },
  }),

  defineContract({
    id: 'composition/add-link',
    claim: '`dsh plugin add link:./folder` uses the folder where it stands, so the next boot runs later edits.',
    source,
    scene,
    judge({ seen: { added, loaded }, check }) {
      check('listed').includes(added.bundles, 'linked')
      check('loaded').equal(loaded('linked'), ['edited'])
    },
    control: {
      why: 'A tarball of the folder is added instead.',
      given: { linked: './linked.tgz' },
      mustFail: ['loaded'],
    },
  }),

  defineContract({
    id: 'composition/add-without-bundle',
    claim: 'A package that declares no `dsh.bundle` is installed with a warning and exit 0, and is not mounted.',
    source,
    hazard: 'Declare `dsh.bundle.patch` in the package, or insert its row with a patch of your own.',
    scene,
    judge({ seen: { add, added }, check }) {
      check('installed').includes(Object.keys(added.dependencies ?? {}), 'plain')
      check('not-listed').excludes(added.bundles, 'plain')
      check('warning').includes(add.stderr, 'plain declares no dsh.bundle')
    },
    control: {
      why: 'The package declares a bundle.',
      setup: {
        files: { 'plain/package.json': '{"name":"plain","dsh":{"bundle":{"patch":"./p.yml"}}}', 'plain/p.yml': '[]' },
      },
      mustFail: ['not-listed', 'warning'],
    },
  }),

  defineContract({
    id: 'composition/remove',
    claim: '`dsh plugin remove` takes that one bundle out of the profile, which then boots without it.',
    source,
    scene,
    judge({ seen: { added, remove, removed, run, loaded }, check }) {
      check('was-listed').includes(added.bundles, 'unwanted')
      check('exits').equal([remove.exit, run.exit], [0, 0])
      check('left').equal(removed.bundles?.toSorted(), ['linked', 'packed', 'pinned'])
      check('not-loaded').equal(loaded('unwanted'), [])
    },
    control: { why: 'Another package is removed.', given: { removes: 'plain' }, mustFail: ['left', 'not-loaded'] },
  }),

  defineContract({
    id: 'composition/add-fails',
    claim:
      'When pnpm cannot install a package, `dsh plugin add` exits 1; a new profile is left with the base bundle alone.',
    source,
    given: { spec: 'pinned@9.9.9' },
    async run({ dsh, given, line, check }) {
      const { exit, stderr } = await withRegistry('pinned', { '1.0.0': await pack(dsh, 'pinned', '1.0.0') }, (env) =>
        dsh.cli(['plugin', '--profile', 'fresh', 'add', given.spec], { env }),
      )
      check('exit').equal(exit, 1)
      check('says-so').includes(
        stderr,
        line.pick({ '0.2': 'dsh: plugin command failed; diagnostics: ', '0.1': 'pnpm failed' }),
      )
      check('profile').equal(manifestOf(dsh, 'fresh').bundles, ['@deepseek-ai/dsh-base'])
    },
    control: { why: 'The version exists.', given: { spec: 'pinned@1.0.0' }, mustFail: ['exit', 'says-so', 'profile'] },
  }),
]
