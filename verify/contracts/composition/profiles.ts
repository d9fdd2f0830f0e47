import { patchText } from 'dsh-kit'
import { writeBundle } from '../../support/core/reporters.ts'
import { insert } from '../../support/core/rows.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial } from '../model/boot.ts'
import { profileTrial as trial } from './boot.ts'

const source = 'packages/boot/app-boot/README.md'
const [BASE, WEB, HEADLESS] = ['base', 'web-app', 'headless'].map((name) => `@deepseek-ai/dsh-${name}`)
const selecting = (...bundles: unknown[]): string => JSON.stringify({ mine: 1, dsh: { profile: { bundles } } })
const row = (id: string): { id: string; name: string } => ({ id, name: 'any' })

export default [
  trial({
    id: 'composition/first-use',
    claim:
      "A shipped profile is made on first use: private, with its bundles, and with pnpm told to install no peers. A patch of the user's that is there already stays.",
    source,
    given: { profile: 'web' },
    async act({ dsh }, { profile }) {
      const read = (file: string): string => dsh.home.read(`profiles/${profile}/${file}`) ?? ''
      dsh.home.write(`profiles/${profile}/cordis.patch.yml`, '[] # Mine.')
      dsh.home.write(`profiles/${profile}/cordis.yml`, JSON.stringify([row('left-over')]))
      const { exit, stdout } = await dsh.cli(['--profile', profile, '--dump-config'])
      return {
        dump: [exit, stdout.includes('left-over')],
        manifest: JSON.parse(read('package.json')),
        pnpm: read('pnpm-workspace.yaml').match(/^\w+: .*/gm),
        patch: read('cordis.patch.yml'),
      }
    },
    expected: {
      dump: [0, false],
      manifest: {
        name: 'dsh-profile-web',
        private: true,
        dependencies: {},
        dsh: { profile: { bundles: [BASE, WEB] } },
      },
      pnpm: ['nodeLinker: hoisted', 'autoInstallPeers: false'],
      patch: '[] # Mine.',
    },
    control: { why: 'Another profile is used.', given: { profile: 'headless' }, mustFail: ['manifest'] },
  }),

  trial({
    id: 'composition/dump-origins',
    claim:
      'A dump names the layer that each row came from and those that changed it, and warns once of each patch that reaches nothing, with its file.',
    source,
    given: { target: 'b' },
    async act({ dsh }, { target }) {
      dsh.home.write('profiles/dumped/package.json', selecting('first'))
      writeBundle(
        dsh.home,
        'profiles/dumped/node_modules/first',
        { name: 'first' },
        insert(...['a', 'b', 'c'].map(row)),
      )
      const lost = [{ id: 'none', insert: [row('x')] }, { id: 'a', insert: [row('y')] }, { disabled: true }]
      dsh.home.write('profiles/dumped/cordis.patch.yml', JSON.stringify([...lost, { id: target, config: 1 }]))
      const last = dsh.workspace.write(
        'last.yml',
        patchText([{ id: target, name: 'any', config: 2 }, ...insert(row('d'))]),
      )
      const { stdout, stderr } = await dsh.cli(['--profile', 'dumped', '--patch', last, '--dump-config'])
      const short = (text: string): string => text.replaceAll(/\/[^\s[]*\//g, '')
      return {
        dump: short(stdout).match(/(?<=^# == ).*|(?<=^- id: ).*|config: .*/gm),
        warnings: [...short(stderr).matchAll(/\[(.*?)\].*(not found|not a group|id is required)/g)].map(
          ([, file, fault]) => `${file} ${fault}`,
        ),
      }
    },
    expected: {
      dump: [
        'first',
        'a',
        'first, patched by cordis.patch.yml, last.yml',
        'b',
        'config: 2',
        'first',
        'c',
        'last.yml',
        'd',
      ],
      warnings: ['not found', 'not a group', 'id is required'].map((fault) => `cordis.patch.yml ${fault}`),
    },
    control: { why: 'The patches name no row.', given: { target: 'z' }, mustFail: ['dump', 'warnings'] },
  }),

  libraryTrial({
    id: 'composition/profile-loading',
    claim: {
      '0.2':
        "A profile's bundles come from DSH's install first, and each may list several patches. One that is missing or unsound is skipped, and the others load.",
      '0.1': "A profile's bundles come from DSH's install first. One that is missing or unsound fails the profile.",
    },
    source,
    given: { shadowed: 'twin' },
    act(desk, { shadowed }) {
      const bundles = { plain: undefined, several: { patch: ['./a.yml', './b.yml'] }, garbled: { patch: './a.yml' } }
      const modules = 'profiles/node_modules'
      for (const [name, bundle] of Object.entries(bundles))
        desk.write({ [`${modules}/${name}/package.json`]: JSON.stringify({ name, dsh: { bundle } }) })
      for (const id of ['a', 'b']) desk.write({ [`${modules}/several/${id}.yml`]: patchText(insert(row(id))) })
      desk.write({ [`${modules}/garbled/a.yml`]: '[null]' })
      writeBundle(desk.dsh.workspace, desk.at(`${modules}/twin`), { name: 'twin' }, insert(row('theirs')))
      writeBundle(desk.dsh.workspace, desk.at(`dsh/node_modules/${shadowed}`), { name: shadowed }, insert(row('ours')))
      const names = ['twin', 'several', 'absent', 'plain', 'garbled']
      for (const name of names) desk.write({ [`profiles/${name}/package.json`]: selecting(name, 'twin') })
      return inside(
        desk,
        async ({ load }, { home, profiles }) => {
          const { loadProfile, composeEntries }: Data = await load('app-boot' as never)
          function rowsOf(name: string): string {
            try {
              const { layers } = loadProfile('dsh', name, `${home}/dsh/package.json`, home)
              return composeEntries(layers.map(({ patches }: Data) => patches))
                .map(({ id }: Data) => id)
                .join(' ')
            } catch {
              return 'fails'
            }
          }
          return { rows: profiles.map(rowsOf) }
        },
        { home: desk.path, profiles: names },
      )
    },
    expected: (line) => ({
      rows: ['ours ours', ...line.pick({ '0.2': ['a b ours', 'ours', 'ours', 'ours'], '0.1': Array(4).fill('fails') })],
    }),
    control: { why: 'The install lacks the bundle.', given: { shadowed: 'other' }, mustFail: ['rows'] },
  }),

  libraryTrial({
    id: 'composition/profile-upkeep',
    claim:
      "An old `headless` profile loses the web bundle and keeps its other fields; one that the user changed is left alone. No profile's name leaves the profiles' folder.",
    source,
    given: { old: [BASE, WEB, HEADLESS] },
    act(desk, { old }) {
      for (const name of [BASE, WEB, HEADLESS, 'extra'].map(String))
        writeBundle(desk.dsh.workspace, desk.at(`node_modules/${name}`), { name }, [])
      const manifests = [old, [...old, 'extra'], old.toReversed()].map((bundles) => selecting(...bundles))
      desk.write({ 'profiles/headless/package.json': '', 'profiles/listed/package.json': '[]' })
      return inside(
        desk,
        async ({ load, files, outcome }, { home, texts }) => {
          const { loadProfile, resolveProfileDir }: Data = await load('app-boot' as never)
          const file = `${home}/profiles/headless/package.json`
          const after = texts.map((text) => {
            files.writeFileSync(file, text)
            loadProfile('dsh', 'headless', `${home}/package.json`, home)
            return JSON.stringify(JSON.parse(files.readFileSync(file, 'utf8')))
          })
          const names = ['', '.', '..', 'a/b', 'a\\b', 'node_modules', 'a.b']
          return {
            after,
            names: await Promise.all(names.map((name) => outcome(() => resolveProfileDir(name, home), /invalid/))),
            'not-an-object': await outcome(() => loadProfile('dsh', 'listed', `${home}/package.json`, home), /object/),
          }
        },
        { home: desk.path, texts: manifests },
      )
    },
    expected: {
      after: [selecting(BASE, HEADLESS), selecting(BASE, WEB, HEADLESS, 'extra'), selecting(HEADLESS, WEB, BASE)],
      names: [...Array(6).fill('invalid'), 'ok'],
      'not-an-object': 'object',
    },
    control: { why: 'The profile is not the old one.', given: { old: [BASE, WEB] }, mustFail: ['after'] },
  }),
]
