import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/boot/app-boot/README.md'
const REQUIRED = 'agent-loop webserver web-runtime modules connection headless-runner acp sdk-jsonrpc-server'.split(' ')

export default [
  trial({
    id: 'composition/home-env-file',
    claim: {
      '0.2':
        "The home's `.env` may name a proxy, but nothing else that steers DSH. A refused file sets nothing, and each value tells which file it came from.",
      '0.1':
        "The home's `.env` may name nothing that steers DSH. A refused file sets nothing, and each value tells which file it came from.",
    },
    source,
    given: { name: 'NODE_PATH' },
    act: actInside<Data, { name: string }>(async ({ load, files, outcome }, { name, home, folder }) => {
      const { loadLayeredEnv }: Data = await load('app-boot' as never)
      const before = new Set(Object.keys(process.env))
      const withHome = (text: string): Data => {
        files.writeFileSync(`${home}/.env`, text)
        return loadLayeredEnv('dsh', folder)
      }
      try {
        files.writeFileSync(`${folder}/.env`, 'KIT_NEAR=1')
        const refused = [await outcome(() => withHome(`KIT_FAR=1\n${name}=`), /sets/), 'KIT_NEAR' in process.env]
        const snapshot = withHome('KIT_FAR=1\nKIT_NEAR=2')
        const proxies = ['HTTP_PROXY', 'https_proxy', 'ALL_PROXY', 'NO_PROXY', 'SSL_CERT_FILE']
        return {
          refused,
          sources: ['KIT_NEAR', 'KIT_FAR', 'DSH_HOME'].map((key) => snapshot.get(key)?.source),
          proxies: await Promise.all(proxies.map((key) => outcome(() => withHome(`${key}=`), /sets/))),
        }
      } finally {
        files.rmSync(`${home}/.env`)
        for (const key of Object.keys(process.env)) if (!before.has(key)) delete process.env[key]
      }
    }),
    expected: (line) => ({
      refused: ['sets', false],
      sources: ['project-env', 'user-env', 'process'],
      proxies: [...Array(4).fill(line.pick({ '0.2': 'ok', '0.1': 'sets' })), 'sets'],
    }),
    control: { why: 'The variable steers nothing.', given: { name: 'KIT_PATH' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'composition/required-rows',
    claim:
      "The start fails without the loop, the web app's server, runtime, modules or connection, or a profile's runner. Any other row, even one whose `disabled` throws, gives a warning.",
    source,
    needs: ['startup-log'],
    given: { ids: [...REQUIRED, 'other'] },
    act: actInside<Data, { ids: string[] }>(async ({ services, load }, { ids }) => {
      const { auditStartupEntries }: Data = await load('app-boot' as never)
      const { loader }: Data = services
      loader.builtins.waiter = { inject: ['loader', 'teapot', 'kettle'], apply() {} }
      async function audit(row: object): Promise<string> {
        const options: Data = { name: 'cordis:waiter', ...row }
        let said = ''
        await loader.create(options).catch(() => {})
        try {
          await auditStartupEntries(loader.ctx.root, 'dsh', (text: string) => (said = text))
          return `warns of ${/teapot, kettle|disabled expression/.exec(said)}`
        } catch (error) {
          return `fails for ${(error as Data).entries.filter(({ required }: Data) => required).map(({ id }: Data) => id)}`
        } finally {
          loader.remove(options.id)
        }
      }
      const outcomes = []
      for (const id of ids) outcomes.push(await audit({ id }))
      return { outcomes, expression: await audit({ id: 'other', disabled: { __jsExpr: 'null.field' } }) }
    }),
    expected: {
      outcomes: [...REQUIRED.map((id) => `fails for ${id}`), 'warns of teapot, kettle'],
      expression: 'warns of disabled expression',
    },
    control: {
      why: 'The rows have other ids.',
      given: { ids: REQUIRED.map((id) => `my-${id}`) },
      mustFail: ['outcomes'],
    },
  }),

  trial({
    id: 'composition/exemption-file',
    claim:
      'Exemptions name exact versions, are granted only for the running DSH, and lie in a private file. A damaged record exempts nothing and is never overwritten.',
    source,
    needs: ['version-gate'],
    given: { loose: '^1.0.0' },
    act: actInside<Data, { loose: string }>(async ({ load, files, outcome }, { loose, folder }) => {
      const boot: Data = await load('app-boot' as never)
      const [file, running] = [`${folder}/compatibility.json`, boot.getDshRuntimeVersion()]
      const set = async (key: string, version = running, enabled = true): Promise<boolean> =>
        (await outcome(() => boot.setProfileVersionExemption(folder, key, version, enabled, enabled))) === 'ok'
      const stored = (): object => JSON.parse(files.readFileSync(file, 'utf8').replaceAll(running, 'running'))

      files.writeFileSync(file, '{"@kit/a@1.0.0":["0.0.1"],"b@1.0.0":["0.0.1"]}')
      const refused = [await set('c@1.0.0', '0.0.1'), await set('c@1.0.0', '*', false)]
      for (const key of ['c', `c@${loose}`, 'c@v1.0.0', '@1.0.0', 'C c@1.0.0']) refused.push(await set(key))
      for (const key of ['@kit/a@1.0.0', '@kit/a@1.0.0', 'd@1.0.0+7']) await set(key)
      const granted = stored()
      await set('@kit/a@1.0.0', running, false)
      await set('b@1.0.0', '0.0.1', false)
      const [revoked, mode] = [stored(), files.statSync(file).mode.toString(8).slice(-3)]

      const damaged = []
      for (const text of [
        '{',
        '[]',
        '{"a":["0.0.1"],"b@1.0.0":["0.0.1"]}',
        '{"a@1.0.0":["*"]}',
        '{"a@1.0.0":"0.0.1"}',
      ]) {
        files.writeFileSync(file, text)
        const { exemptions, warnings } = boot.readProfileCompatibility(folder)
        await set('e@1.0.0')
        damaged.push(`${Object.keys(exemptions)} ${warnings.length} ${files.readFileSync(file, 'utf8') === text}`)
      }
      return { refused, granted, revoked, mode, damaged }
    }),
    expected: {
      refused: Array(7).fill(false),
      granted: { '@kit/a@1.0.0': ['0.0.1', 'running'], 'b@1.0.0': ['0.0.1'], 'd@1.0.0+7': ['running'] },
      revoked: { '@kit/a@1.0.0': ['0.0.1'], 'd@1.0.0+7': ['running'] },
      mode: '600',
      damaged: [' 1 true', ' 1 true', 'b@1.0.0 1 true', ' 1 true', ' 1 true'],
    },
    control: { why: 'The version is exact.', given: { loose: '1.0.0' }, mustFail: ['refused', 'granted', 'revoked'] },
  }),

  trial({
    id: 'composition/plugin-metadata',
    claim:
      "A plugin's title and description come from its locales, else its manifest. Its icon is an image of up to 256 KiB within its own folder; any other costs it only the icon.",
    source,
    needs: ['plugin-metadata'],
    given: { bytes: 256 * 1024 },
    act: actInside<Data, { bytes: number }>(async ({ services, files }, { bytes, folder }) => {
      let count = 0
      function metaOf(fields: object, more: Record<string, string> = {}): Data {
        const name = `p${count++}`
        const root = `${folder}/node_modules/${name}`
        files.mkdirSync(`${root}/locale`, { recursive: true })
        files.symlinkSync(`${folder}/outside.png`, `${root}/link.png`)
        const all = { 'package.json': JSON.stringify({ name, ...fields }).replace('ROOT', root), ...more }
        for (const [file, text] of Object.entries(all)) files.writeFileSync(`${root}/${file}`, text)
        return (services as Data).pluginPackages.metaOf(name, `file://${folder}/`)
      }
      files.writeFileSync(`${folder}/outside.png`, 'Private.')
      const locale = (meta: object): string => JSON.stringify({ meta })
      const iconOf = ({ title, icon, error }: Data): string =>
        title && error && !icon ? 'refused' : icon?.slice(0, 26)
      const drawn = (icon: string, size = 3): string => iconOf(metaOf({ icon }, { [icon]: 'x'.repeat(size) }))
      const en = { 'locale/en.json': locale({ title: 'Tides' }) }
      const exported = (icon: string): Data =>
        metaOf({ exports: { './package.json': './package.json', './icon': icon } }, { 'a.png': 'xxx' })
      return {
        plain: metaOf({ description: 'Tells.' }),
        localized: metaOf(
          { description: 'Tells.' },
          { ...en, 'locale/de-DE.json': locale({ title: 'Gezeiten', description: 'Sagt.' }) },
        ),
        unsound: [
          { 'locale/d_e.json': '{}' },
          { 'locale/de.json': locale({ title: ' ' }) },
          { 'locale/de.json': '[]' },
        ].map((more) => Object.keys(metaOf({}, { ...en, ...more } as never)).join()),
        types: ['a.svg', 'a.PNG', 'a.jpg', 'a.jpeg', 'a.webp', 'a.txt'].map((icon) => drawn(icon).split(';')[0]),
        sizes: [drawn('a.png', bytes), drawn('a.png', bytes + 1)],
        outside: ['../../outside.png', 'link.png', 'ROOT/a.png'].map((icon) =>
          iconOf(metaOf({ icon }, { 'a.png': 'x' })),
        ),
        exported: ['./a.png', './link.png'].map((icon) => iconOf(exported(icon))),
      }
    }),
    expected: {
      plain: { title: 'p0', description: 'Tells.' },
      localized: { title: { en: 'Tides', 'de-de': 'Gezeiten' }, description: { en: 'Tells.', 'de-de': 'Sagt.' } },
      unsound: Array(3).fill('error'),
      types: [...['svg+xml', 'png', 'jpeg', 'jpeg', 'webp'].map((type) => `data:image/${type}`), 'refused'],
      sizes: ['data:image/png;base64,eHh4', 'refused'],
      outside: Array(3).fill('refused'),
      exported: ['data:image/png;base64,eHh4', 'refused'],
    },
    control: { why: 'Both icons are small.', given: { bytes: 1024 }, mustFail: ['sizes'] },
  }),
]
