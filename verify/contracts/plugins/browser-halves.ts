import { renameSync } from 'node:fs'
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { PROFILE, profileTrial as trial } from '../composition/boot.ts'

const source = 'packages/client/modules/README.md'
const SERVING = [
  { id: 'kit-server', name: '@deepseek-ai/dsh-host-webserver', config: { host: '127.0.0.1', port: 0 } },
  { id: 'kit-modules', name: '@deepseek-ai/dsh-client-modules' },
  { id: 'kit-reloads', name: '@deepseek-ai/dsh-client-hmr', config: { pollIntervalMs: 10 } },
]
const MAP = { version: 3, sources: ['../src/page.ts'], names: [], mappings: 'AAAA' }

/** Runs the rows that serve browser halves, with a package for each of these declarations. `work` gets their address. */
async function serving<Seen>(
  desk: Desk,
  halves: Record<string, object>,
  work: (origin: string) => Promise<Seen>,
): Promise<Seen> {
  const exports = { '.': './host.mjs', './client': { default: './lib/client.js' }, './package.json': './package.json' }
  for (const [name, client] of Object.entries(halves)) {
    const files = {
      'package.json': JSON.stringify({ name, exports, dsh: { client: { platform: 'web', ...client } } }),
      'host.mjs': 'export function apply() {}',
      'lib/client.js': `'${name} old'`,
      'lib/client.js.map': JSON.stringify(MAP),
      'lib/client.node.js': `'private'`,
    }
    for (const [file, text] of Object.entries(files))
      desk.dsh.home.write(`${PROFILE}/node_modules/${name}/${file}`, text)
  }
  const rows = [...SERVING, ...Object.keys(halves).map((name) => ({ id: name, name }))]
  const port = await inside(
    desk,
    async ({ services }: Data, all) => {
      for (const row of all) await services.loader.create(row).then(() => services.loader.await())
      return services.webServer.port
    },
    rows,
  )
  return work(`http://127.0.0.1:${port}/`).finally(() =>
    inside(
      desk,
      async ({ services: { loader } }: Data, all) => {
        for (const { id } of all.toReversed())
          await Promise.all([loader.resolve(id).fiber, loader.remove(id)]).then(([fiber]) => fiber?.await())
      },
      rows,
    ),
  )
}

async function entriesOf(desk: Desk): Promise<Data[]> {
  const { entries } = await inside(desk, ({ services }: Data) => services.clientModules.graph())
  return entries.filter(({ id }: Data) => id.startsWith('kit-'))
}

const get = (url: string, origin: string, method = 'GET'): Promise<Response> =>
  fetch(new URL(url, origin), { method, signal: AbortSignal.timeout(20_000) })

export default [
  trial({
    id: 'plugins/browser-halves-listed',
    claim:
      'The page is given the browser half of each running plugin, after those that it imports. One for another platform, or with an unsound declaration, is left out, as is one that is switched off.',
    source,
    needs: ['web'],
    given: { external: ['kit-late/client'] },
    act: (desk, { external }) =>
      serving(
        desk,
        {
          'kit-early': { external, inject: ['kit-late'], immediately: true },
          'kit-late': {},
          'kit-native': { platform: 'desktop' },
          'kit-odd-inject': { inject: [1] },
          'kit-odd-flag': { immediately: 'yes' },
        },
        async () => {
          const listed = (await entriesOf(desk)).map(({ url: _url, rev: _rev, ...entry }) => entry)
          await inside(desk, ({ services }: Data) => services.loader.update('kit-early', { disabled: true }))
          return { listed, left: (await entriesOf(desk)).map(({ id }) => id) }
        },
      ),
    expected: {
      listed: [
        { id: 'kit-late' },
        { id: 'kit-early', inject: ['kit-late'], immediately: true, external: ['kit-late/client'] },
      ],
      left: ['kit-late'],
    },
    control: { why: 'The first imports nothing.', given: { external: [] }, mustFail: ['listed'] },
  }),

  trial({
    id: 'plugins/browser-half-served',
    claim:
      "A browser half is served as a script, with its source map. None of the package's other files is, and nothing can be posted.",
    source,
    needs: ['web'],
    given: { method: 'POST' },
    act: (desk, { method }) =>
      serving(desk, { 'kit-served': {} }, async (origin) => {
        const { url, rev } = (await entriesOf(desk))[0] ?? {}
        const script = await get(url, origin)
        const map: Data = (await (await get(url.replace('client.js', 'client.js.map'), origin)).json()) as Data
        const others = ['client.node.js', 'package.json', '..%2Fhost.mjs'].map(
          (file) => `plugins/kit-served/${file}?rev=${rev}`,
        )
        const refusals = [get(url, origin, method), ...others.map((path) => get(path, origin))]
        return {
          script: [script.headers.get('content-type'), (await script.text()).split('\n')[0]],
          cache: script.headers.get('cache-control'),
          sources: (map.sections?.[0].map ?? map).sources,
          refused: (await Promise.all(refusals)).map(({ status }) => status),
        }
      }),
    expected: (line) => ({
      script: ['text/javascript; charset=utf-8', `'kit-served old'`],
      cache: line.pick({ '0.2': 'public, max-age=31536000, immutable', '0.1': 'no-cache' }),
      sources: line.pick({ '0.2': ['/plugins/src/page.ts'], '0.1': MAP.sources }),
      refused: [405, 404, 404, 404],
    }),
    control: { why: 'The script is only asked for.', given: { method: 'HEAD' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'plugins/browser-half-rebuilt',
    claim: 'When a browser half is rebuilt, open pages are told which, and its new address gives the new code.',
    source: 'packages/client/hmr/README.md',
    needs: ['web'],
    given: { code: `'rebuilt'` },
    act: (desk, { code }) =>
      serving(desk, { 'kit-edited': {} }, async (origin) => {
        const [before] = await entriesOf(desk)
        const events = await get('plugins/events', origin)
        const draft = desk.dsh.workspace.write('draft', code)
        renameSync(draft, desk.dsh.home.at(`${PROFILE}/node_modules/kit-edited/lib/client.js`))
        let text = ''
        for await (const chunk of events.body?.pipeThrough(new TextDecoderStream()) ?? []) {
          text += chunk
          if (/"rebuilt".*\n/.test(text)) break
        }
        const lines = text.match(/(?<=^data: ).*(?=\n)/gm) ?? []
        const frames: Data[] = lines.slice(0, 2).map((line) => JSON.parse(line))
        const [after] = await entriesOf(desk)
        return {
          told: frames.map(({ type, id = '' }) => `${type} ${id}`.trim()),
          revision: [frames.at(-1)?.rev === after?.rev, before?.url === after?.url],
          code: (await (await get(after?.url, origin)).text()).split('\n')[0],
          posted: (await get('plugins/events', origin, 'POST')).status,
        }
      }),
    expected: { told: ['graph', 'rebuilt kit-edited'], revision: [true, false], code: `'rebuilt'`, posted: 405 },
    control: { why: 'The new code is other code.', given: { code: `'other'` }, mustFail: ['code'] },
  }),
]
