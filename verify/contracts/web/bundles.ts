import { notesOf } from '../../support/core/notes.ts'
import { inTurn } from '../../support/trials/trials.ts'
import {
  bundle,
  type Change,
  type Listing,
  manage,
  managerTrial as trial,
  MANIFEST,
  openCreator,
  recorded,
  summary,
  tool,
} from './manager.ts'

const source = 'packages/boot/plugin-manager/README.md'

export default [
  trial({
    id: 'web/bundle-life',
    claim:
      'A bundle that the model installs runs at once. It is not installed twice, can be switched off and on, and stops when it is removed; the profile records each step.',
    source,
    given: { enabled: true },
    async act(client, { enabled }) {
      await openCreator(client)
      const folder = bundle(client, 'tides', { description: 'Tells.' })
      const installed = await tool(client, 'install_bundle', { target: folder, enabled })
      const steps = [`${summary(installed)}, ${recorded(client, 'tides')}`]
      const { entries = [] } = (await tool<Listing>(client, 'list_bundles', { limit: 100 })) ?? {}
      const calls: [string, object][] = [
        ['install_bundle', { target: folder }],
        ['set_bundle', { target: 'tides', enabled: false }],
        ['set_bundle', { target: 'tides', enabled: false }],
        ['set_bundle', { target: 'tides', enabled: true }],
        ['remove_bundle', { target: 'tides' }],
      ]
      for (const [action, input] of calls)
        steps.push(`${summary(await tool(client, action, input))}, ${recorded(client, 'tides')}`)
      const { source: from, ...entry } = entries.find(({ name }) => name === 'tides') ?? {}
      return {
        named: [installed?.bundle, installed?.version, /^link:\/.*\/tides$/.test(String(from))],
        entry,
        steps,
        ran: notesOf(client.dsh)('tides'),
      }
    },
    expected: {
      named: ['tides', '1.2.3', true],
      entry: {
        name: 'tides',
        version: '1.2.3',
        description: 'Tells.',
        official: false,
        availability: 'profile',
        enabled: true,
        installed: true,
        optional: false,
        removable: true,
        rows: [{ rowId: 'tides', moduleName: 'tides/plugin.js', entryId: 'include:tides' }],
        overrides: [],
      },
      steps: [
        'applied true, installed on',
        'already-installed false, installed on',
        'applied true, installed off',
        'applied false, installed off',
        'applied true, installed on',
        'applied true, absent off',
      ],
      ran: ['on', 'off', 'on', 'off'],
    },
    control: { why: 'It is installed switched off.', given: { enabled: false }, mustFail: ['entry', 'steps', 'ran'] },
  }),

  trial({
    id: 'web/bundle-refusals',
    claim:
      'A blank spec, an option, a package that is no bundle and one made for another DSH are not installed, and the profile is left as it was.',
    source,
    given: { range: '>=99' },
    async act(client, { range }) {
      client.write({ 'plain/package.json': '{"name":"plain","version":"1.0.0"}' })
      const specs = [' ', '--version', `${client.folder}/plain`, bundle(client, 'future', { engines: { dsh: range } })]
      const before = client.dsh.home.read(MANIFEST)
      const answers = await inTurn(specs, async (spec) => summary(await manage(client, 'installBundle', { spec })))
      return { answers, kept: client.dsh.home.read(MANIFEST) === before, ran: notesOf(client.dsh)('future') }
    },
    expected: {
      answers: ['invalid-spec false', 'invalid-spec false', 'not-bundle false', 'incompatible-version false'],
      kept: true,
      ran: [],
    },
    control: { why: 'The range admits this DSH.', given: { range: '*' }, mustFail: ['answers', 'kept', 'ran'] },
  }),

  trial({
    id: 'web/bundle-inspection',
    claim:
      'Before an install, the web app says what a local bundle is, and why a relative path, a bad name, a missing file or a package that it has is refused.',
    source,
    given: { name: 'charts' },
    async act(client, { name }) {
      type Inspection = Record<string, unknown>
      const inspect = (spec: string): Promise<Inspection> => manage(client, 'inspect', { spec })
      client.write({ 'plain/package.json': '{"name":"plain"}' })
      const local = ['none', 'none.tgz', 'plain'].map((path) => `${client.folder}/${path}`)
      const specs = ['', './charts', 'file:charts', 'Not a name', 'charts@', '@deepseek-ai/dsh-base', ...local]
      const answers = await Promise.all(specs.map(inspect))
      return {
        accepted: await inspect(bundle(client, name, { description: 'Maps.' })),
        problems: answers.map(({ problem }) => problem),
      }
    },
    expected: {
      accepted: {
        status: 'accepted',
        kind: 'path',
        bundle: true,
        registry: null,
        name: 'charts',
        version: '1.2.3',
        description: 'Maps.',
      },
      problems: [
        ...Array(5).fill('invalid-spec'),
        'already-installed',
        'not-a-package',
        'not-a-package',
        'not-a-bundle',
      ],
    },
    control: { why: 'The bundle has another name.', given: { name: 'maps' }, mustFail: ['accepted'] },
  }),

  trial({
    id: 'web/manager-tool-pages',
    claim:
      'The model lists plugins 25 at a time, or up to 100, with the total and where to go on. A refused change comes with a next step.',
    source,
    given: { most: 100 },
    async act(client, { most }) {
      await openCreator(client)
      const list = (input?: object): Promise<Listing | undefined> => tool(client, 'list_plugins', input)
      const all = await manage<{ entryId: string }[]>(client, 'listPlugins', {})
      const pages = await inTurn([{}, { offset: 3, limit: most }, { offset: all.length - 1, limit: 1 }], list)
      const refused = await tool(client, 'set_plugin', { target: 'unknown', enabled: true })
      return {
        sizes: pages.map((page) => [page?.entries.length, page?.nextOffset, page?.total === all.length]),
        start: all.findIndex(({ entryId }) => entryId === pages[1]?.entries[0]?.entryId),
        answered: (await inTurn([{ limit: 101 }, { limit: 0 }, { offset: -1 }], list)).filter(Boolean),
        refused: [summary(refused), refused?.nextStep?.includes('list_plugins')],
      }
    },
    expected: {
      sizes: [
        [25, 25, true],
        [100, 103, true],
        [1, null, true],
      ],
      start: 3,
      answered: [],
      refused: ['unknown-plugin false', true],
    },
    control: { why: 'Fewer are asked for.', given: { most: 99 }, mustFail: ['sizes'] },
  }),

  trial({
    id: 'web/manager-tool-exemptions',
    claim: 'The model exempts a plugin from its version range only with `acceptRisk`, and can take that back.',
    source,
    given: { acceptRisk: false },
    async act(client, { acceptRisk }) {
      await openCreator(client)
      type Exemptions = { runtimeVersion: string; exemptions: object }
      const list = (): Promise<Exemptions | undefined> => tool(client, 'list_version_exemptions')
      const pair = { target: 'old@1.0.0', runtimeVersion: (await list())?.runtimeVersion }
      const changes = [{ enabled: true, acceptRisk }, { enabled: true, acceptRisk: true }, { enabled: false }]
      const steps = await inTurn(changes, async (change) => [
        (await tool(client, 'set_version_exemption', { ...pair, ...change }))?.application,
        Object.keys((await list())?.exemptions ?? {}),
      ])
      return { steps }
    },
    expected: {
      steps: [
        ['failed', []],
        ['applied', ['old@1.0.0']],
        ['applied', []],
      ],
    },
    control: { why: 'The risk is accepted at once.', given: { acceptRisk: true }, mustFail: ['steps'] },
  }),

  trial({
    id: 'web/bundle-build-scripts',
    claim: "A bundle's install script runs only after an install that approves it by the name that the refusal gave.",
    source,
    given: { approves: true },
    async act(client, { approves }) {
      const spec = `file:${bundle(client, 'built', { scripts: { postinstall: 'echo yes > ran' } })}`
      const steps: string[] = []
      const install = async (options: object): Promise<Change> => {
        const change = await manage(client, 'installBundle', { spec, options })
        const hasRun = client.dsh.home.has('profiles/web/node_modules/built/ran')
        steps.push(`${change.error?.code ?? change.application}, ${recorded(client, 'built')}, ${hasRun}`)
        return change
      }
      const { pendingBuilds } = await install({})
      await install({ approvedBuilds: ['other'] })
      await install(approves ? { approvedBuilds: pendingBuilds } : {})
      return { steps }
    },
    expected: {
      steps: ['operation-error, absent off, false', 'stale-approval, absent off, false', 'applied, installed on, true'],
    },
    control: { why: 'It is tried again with no approval.', given: { approves: false }, mustFail: ['steps'] },
  }),
]
