import { pathToFileURL } from 'node:url'
import { defineContract, defineScene, type Dsh, type Row } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { reporter, writeBundle } from '../../support/core/reporters.ts'
import { disable, IMPORT_NOTE, insert } from '../../support/core/rows.ts'

const source = 'packages/boot/app-boot/README.md'
const NO_RELEASE = '<0.0.1'
const engines = (dsh: string): object => ({ engines: { dsh } })
const peer = (name: string, range: string): object => ({ peerDependencies: { [`@deepseek-ai/${name}`]: range } })

/** A package whose plugin notes that it was imported. The row names a file two folders below the manifest. */
function packageRow({ workspace }: Dsh, id: string, manifest: object): Row {
  workspace.write(`${id}/package.json`, JSON.stringify({ name: id, version: '1.0.0', ...manifest }))
  const plugin = `${IMPORT_NOTE}\nnote('imported', '${id}')\nexport function apply() {}`
  return { id, name: workspace.write(`${id}/lib/host/plugin.mjs`, plugin) }
}

const manifests = {
  excluded: engines(NO_RELEASE),
  any: engines('*'),
  'from-0.1': engines('>=0.1.0'),
  tag: engines('latest'),
  blank: engines(''),
  'old-peer': peer('dsh-tools', NO_RELEASE),
  'old-dsh-peer': peer('dsh', NO_RELEASE),
  'optional-peer': {
    ...peer('dsh-tools', NO_RELEASE),
    peerDependenciesMeta: { '@deepseek-ai/dsh-tools': { optional: true } },
  },
  'fitting-peer': peer('dsh-tools', '*'),
  'cordis-peer': peer('cordis', NO_RELEASE),
  dependency: { dependencies: { '@deepseek-ai/dsh-tools': NO_RELEASE } },
  'workspace-peer': peer('dsh-tools', 'workspace:^'),
  'lookalike-peer': peer('dshx', NO_RELEASE),
  'odd-range': { engines: { dsh: 1 } },
  'odd-engines': { engines: ['dsh'] },
  'odd-peer': { peerDependencies: { other: 1 } },
  nameless: { ...engines(NO_RELEASE), name: '' },
  'engines-admit': { ...engines('*'), ...peer('dsh-tools', NO_RELEASE) },
  'engines-refuse': { ...engines(NO_RELEASE), ...peer('dsh-tools', '*') },
}

/** Rows that reach a plugin in other ways than by its file. All but `mate` are made for this range. */
function indirectRows(dsh: Dsh, range: string): Row[] {
  const row = (id: string): Row => packageRow(dsh, id, engines(range))
  const installed = { name: 'installed', version: '1.0.0', ...engines(range) }
  dsh.home.write('profiles/bare/node_modules/installed/package.json', JSON.stringify(installed))
  dsh.home.write(
    'profiles/bare/node_modules/installed/a.mjs',
    `${IMPORT_NOTE}\nnote('imported', 'installed')\nexport function apply() {}`,
  )
  const path = dsh.workspace.write('list.json', JSON.stringify([row('included')]))
  return [
    { id: 'installed', name: 'installed/a.mjs' },
    { id: 'list', name: 'cordis:include', config: { path: pathToFileURL(path).href } },
    { id: 'team', name: 'cordis:group', group: true, config: [row('member'), packageRow(dsh, 'mate', {})] },
  ]
}

const gated = defineScene({
  setup: { profile: 'bare', model: ['Hi.'] },
  given: { ...manifests, bundle: engines(NO_RELEASE), indirect: NO_RELEASE, disabled: [] as string[] },
  leavesOut: [...Object.keys(manifests), 'exact', 'later', 'old-bundle', 'installed', 'list', 'included', 'member'],
  async play({ dsh, given: { bundle, indirect, disabled, ...given } }) {
    const all = { ...given, exact: engines(dsh.version), later: engines(`>${dsh.version}`) }
    const rows = Object.entries(all).map(([id, manifest]) => packageRow(dsh, id, manifest))
    dsh.home.write('profiles/bare/package.json', JSON.stringify({ dsh: { profile: { bundles: ['old-bundle'] } } }))
    writeBundle(
      dsh.home,
      'profiles/bare/node_modules/old-bundle',
      { name: 'old-bundle', ...bundle },
      insert(reporter('bundled')),
    )
    const run = await dsh.headless('Say hi.', {
      patches: [insert(...rows, ...indirectRows(dsh, indirect)), disable(...disabled)],
    })
    const notes = notesOf(dsh)
    return {
      exit: run.exit,
      said: (start: string) =>
        run.stderr
          .split('\n')
          .find((line) => line.startsWith(start))
          ?.replace(dsh.version, 'VERSION'),
      loadedOf: (...ids: string[]) => ids.filter((id) => notes('imported').includes(id)),
      bundled: notes('bundled'),
    }
  },
})

const exempted = defineScene({
  setup: { profile: 'bare', model: ['Hi.'] },
  given: { adds: engines(NO_RELEASE), exempts: 'pardoned@1.0.0' },
  leavesOut: ['pardoned', 'upgraded', 'stale', 'unasked'],
  async play({ dsh, given }) {
    const plugin = (...args: string[]): ReturnType<Dsh['cli']> => dsh.cli(['plugin', '--profile', 'bare', ...args])
    const allow = (spec: string, ...flags: string[]): ReturnType<Dsh['cli']> =>
      plugin('allow-version', spec, '--dsh-version', dsh.version, ...flags)
    writeBundle(dsh.workspace, 'added', { name: 'added', ...given.adds }, [])
    const add = await plugin('add', './added')
    const manifest = dsh.home.read('profiles/bare/package.json')

    const earlier = { 'upgraded@0.9.0': [dsh.version], 'stale@1.0.0': ['0.0.1'] }
    dsh.home.write('profiles/bare/compatibility.json', JSON.stringify(earlier))
    const exits = [(await allow('unasked@1.0.0')).exit, (await allow(given.exempts, '--accept-risk')).exit]
    const rows = ['pardoned', 'upgraded', 'stale', 'unasked'].map((id) => packageRow(dsh, id, engines(NO_RELEASE)))
    await dsh.headless('Say hi.', { patches: [insert(...rows)] })
    await plugin('revoke-version', 'pardoned@1.0.0', `--dsh-version=${dsh.version}`)
    const left = Object.keys(JSON.parse((await plugin('version-exemptions')).stdout || '{}'))
    return { add, manifest, exits, left, imported: notesOf(dsh)('imported') }
  },
})

export default [
  defineContract({
    id: 'composition/version-gate',
    claim: {
      '0.2':
        'A row whose nearest package.json excludes this DSH in `engines.dsh` is never imported; the run says so, and exits 0.',
      '0.1': '`engines.dsh` is not read: a plugin whose range excludes this DSH is loaded, with no warning.',
    },
    source,
    hazard: {
      '0.2':
        'An upgrade of DSH can switch a plugin off. Run `dsh-kit check` first, or fail CI on `dsh: disabling` in stderr.',
      '0.1': undefined,
    },
    scene: gated,
    judge({ seen: { exit, said, loadedOf }, check, line }) {
      const refusal =
        'dsh: disabling profile plugin row "excluded": Plugin excluded@1.0.0 is incompatible with dsh VERSION: requirements {"engines.dsh":"<0.0.1"}'
      check('loaded').equal(loadedOf('excluded', 'any'), line.pick({ '0.2': ['any'], '0.1': ['excluded', 'any'] }))
      check('said').equal(
        said('dsh: disabling profile plugin row "excluded"')?.split('. ')[0],
        line.pick({ '0.2': refusal, '0.1': undefined }),
      )
      check('exit').equal(exit, 0)
    },
    control: {
      '0.2': {
        why: 'The range admits every release.',
        given: { excluded: engines('*') },
        mustFail: ['loaded', 'said'],
      },
      '0.1': { why: 'The row is disabled.', given: { disabled: ['excluded'] }, mustFail: ['loaded'] },
    },
  }),

  defineContract({
    id: 'composition/version-ranges',
    claim:
      'A plain range admits a prerelease of DSH. A dist-tag, an empty or malformed range and a later version admit nothing.',
    source,
    needs: ['version-gate'],
    scene: gated,
    judge({ seen: { loadedOf }, check }) {
      check('loaded').equal(loadedOf('from-0.1', 'exact', 'later', 'tag', 'blank'), ['from-0.1', 'exact'])
      check('malformed').equal(loadedOf('odd-range', 'odd-engines', 'odd-peer', 'nameless'), [])
    },
    control: { why: 'The tag is a range.', given: { tag: engines('*') }, mustFail: ['loaded'] },
  }),

  defineContract({
    id: 'composition/version-from-peers',
    claim:
      "`engines.dsh` alone decides. Without it, each peer of DSH's must fit, also an optional one; Cordis and dependencies do not count.",
    source,
    needs: ['version-gate'],
    scene: gated,
    judge({ seen: { loadedOf }, check }) {
      check('peers').equal(loadedOf('old-peer', 'old-dsh-peer', 'optional-peer', 'fitting-peer'), ['fitting-peer'])
      check('not-counted').equal(loadedOf('cordis-peer', 'dependency'), ['cordis-peer', 'dependency'])
      check('not-dsh-ranges').equal(loadedOf('workspace-peer', 'lookalike-peer'), ['workspace-peer', 'lookalike-peer'])
      check('engines-first').equal(loadedOf('engines-admit', 'engines-refuse'), ['engines-admit'])
    },
    control: {
      why: 'The peer admits every release.',
      given: { 'old-peer': peer('dsh-tools', '*') },
      mustFail: ['peers'],
    },
  }),

  defineContract({
    id: 'composition/version-gate-reaches',
    claim:
      'The version gate also stops a plugin that is named by its package, stands in a group, or is in an included file. The rest of the group runs.',
    source,
    needs: ['version-gate'],
    scene: gated,
    judge({ seen: { loadedOf }, check }) {
      check('loaded').equal(loadedOf('installed', 'included', 'member', 'mate'), ['mate'])
    },
    control: { why: 'The range admits every release.', given: { indirect: '*' }, mustFail: ['loaded'] },
  }),

  defineContract({
    id: 'composition/version-gate-skips-bundle',
    claim: 'A bundle whose range excludes this DSH is skipped with all its rows, and is named on stderr.',
    source,
    needs: ['version-gate'],
    scene: gated,
    judge({ seen: { said, bundled }, check }) {
      check('mounted').equal(bundled, [])
      check('said').includes(said('dsh: skipping profile bundle "old-bundle"'), 'old-bundle@1.0.0 is incompatible')
    },
    control: { why: 'The range admits every release.', given: { bundle: engines('*') }, mustFail: ['mounted', 'said'] },
  }),

  defineContract({
    id: 'composition/add-refuses-version',
    claim: '`dsh plugin add` refuses a package whose range excludes this DSH, with exit 1, and records nothing.',
    source,
    needs: ['version-gate'],
    scene: exempted,
    judge({ seen: { add, manifest }, check }) {
      check('exit').equal(add.exit, 1)
      check('said').matches(add.stderr, /dsh: installation rejected: .*added@1\.0\.0 is incompatible/)
      check('remedy').includes(add.stderr, 'allow-version added@1.0.0 --dsh-version')
      check('recorded').excludes(manifest, 'added')
    },
    control: {
      why: 'The range admits every release.',
      given: { adds: engines('*') },
      mustFail: ['exit', 'said', 'recorded'],
    },
  }),

  defineContract({
    id: 'composition/version-exemption',
    claim:
      '`allow-version` needs `--accept-risk`, and then admits that version of the plugin on this version of DSH, and no other, until `revoke-version`.',
    source,
    needs: ['version-gate'],
    scene: exempted,
    judge({ seen: { exits, imported, left }, check }) {
      check('exits').equal(exits, [1, 0])
      check('loaded').equal(imported, ['pardoned'])
      check('revoked').equal(left, ['upgraded@0.9.0', 'stale@1.0.0'])
    },
    control: { why: 'Another version is exempted.', given: { exempts: 'pardoned@1.0.1' }, mustFail: ['loaded'] },
  }),
]
