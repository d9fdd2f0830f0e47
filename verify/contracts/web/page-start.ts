import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial, extendedTrial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'
import { insideApp } from './inside.ts'
import type { WebServer } from './plugins/server.ts'
import { choosePreset } from './presets.ts'
import { during, follow, type Frame } from './sockets.ts'

const themes = 'packages/client/ui-theme/README.md'
const settings = 'packages/api/settings-controller/README.md'

const pageOf = async ({ web }: Client): Promise<string> => (await web.fetch('/')).text()
const either = <Value>(client: Client, method: string, fields: object): Promise<Value> =>
  client.ask([method, fields], [method.replace('/', '.'), fields])
const saveTheme = (client: Client, section: object, expectedRevision?: unknown): Promise<Frame> =>
  either(client, 'settings/replace', { ns: 'ui-theme', section, expectedRevision })

export default [
  trial({
    id: 'web/page-types',
    claim: {
      '0.2':
        "The page's files each have their own type, and answer HEAD. A missing one is 404. They are sent with gzip to a browser that takes it.",
      '0.1':
        "The page's files each have their own type, and answer HEAD. A missing one gives the page. None is compressed.",
    },
    source: 'packages/host/frontend-static/README.md',
    given: { method: 'HEAD' },
    async act(client, { method }) {
      const html = await pageOf(client)
      const cookie = await client.signIn()
      const paths = ['css', 'svg', 'webmanifest'].map(
        (kind) => new RegExp(`"\\.?/([\\w/-]+\\.${kind})"`).exec(html)?.[1],
      )
      const encodingOf = async (path: unknown, accepted: string): Promise<unknown> =>
        (await client.knock({ path: `/${path}`, headers: { 'accept-encoding': accepted } })).headers['content-encoding']
      return {
        types: await inTurn(['', ...paths, 'missing.js', 'assets'], async (path) => {
          const { status, headers } = await client.knock({ path: `/${path}`, method, headers: { cookie } })
          return status === 200 ? headers['content-type']?.split(';')[0] : status
        }),
        encodings: [await encodingOf(paths[0], 'br, gzip'), await encodingOf(paths[0], 'br')],
      }
    },
    expected: (line) => ({
      types: [
        'text/html',
        'text/css',
        'image/svg+xml',
        'application/manifest+json',
        ...Array(2).fill(line.pick({ '0.2': 404, '0.1': 'text/html' })),
      ],
      encodings: [line.pick({ '0.2': 'gzip', '0.1': undefined }), undefined],
    }),
    control: { why: 'The method is another.', given: { method: 'PUT' }, mustFail: ['types'] },
  }),

  trial({
    id: 'web/theme',
    claim:
      "The page starts in the saved theme, or else the system's. Saving gives the new value, the user's part of it and a later revision, and other pages are told. An unknown theme, or a save from an earlier revision, is refused.",
    source: themes,
    given: { preference: 'dark' },
    act: (client, { preference }) =>
      during(follow(client, '$events', {}, 'events.host'), async (feed) => {
        const theme = async (): Promise<unknown> => /const preference = "(\w+)"/.exec(await pageOf(client))?.[1]
        const starts = [await theme()]
        const unknown = await codeOf(saveTheme(client, { preference: 'sepia' }))
        const saved = await saveTheme(client, { preference })
        starts.push(await theme())
        await feed.first('the notice', ({ event }) => event === 'settings/document-updated')
        const stale = await inTurn(['replace', 'update'], (method) => {
          const fields = { ns: 'ui-theme', [method === 'update' ? 'patch' : 'section']: { preference: 'system' } }
          return codeOf(
            either(client, `settings/${method}`, { ...fields, expectedRevision: Number(saved.revision) - 1 }),
          )
        })
        const reset = await saveTheme(client, {}, saved.revision)
        return {
          starts,
          unknown,
          stale,
          saved: [saved.ns, (saved.value as Frame).preference, saved.user, saved.applies],
          later: Number(reset.revision) > Number(saved.revision),
        }
      }),
    expected: (line) => ({
      starts: ['system', 'dark'],
      unknown: spelt(line, 'settings/rejected'),
      stale: Array(2).fill(spelt(line, 'settings/conflict')),
      saved: ['ui-theme', 'dark', { preference: 'dark' }, 'live'],
      later: true,
    }),
    control: { why: 'Another theme is saved.', given: { preference: 'light' }, mustFail: ['starts', 'saved'] },
  }),

  trial({
    id: 'web/theme-fonts',
    claim:
      "Text, code and terminal fonts are 14, 11 and 13 px, and may be from 10 to 22, 16 and 20. The page starts with the saved ones, and a font's name cannot add markup to it.",
    source: themes,
    needs: ['web', 'web-streams'],
    given: { most: [22, 16, 20] },
    async act(client, { most }) {
      const fields = ['fontSize', 'codeFontSize', 'terminalFontSize']
      const sized = (sizes: number[]): object => Object.fromEntries(fields.map((field, at) => [field, sizes[at]]))
      const fonts = async (): Promise<unknown[]> =>
        [...(await pageOf(client)).matchAll(/setProperty\(.--dsh-[\w-]*font[\w-]*., (".*")\)/g)].map(([, value = '']) =>
          JSON.parse(value),
        )
      const starts = [await fonts()]
      const odd = [[9], [23], [14, 17], [14, 11, 21], [14.5]]
      const refused = await inTurn(odd, (sizes) => codeOf(saveTheme(client, sized(sizes))))
      await saveTheme(client, { ...sized(most), codeFontFamily: '"Sea  <b>Mono", monospace,' })
      starts.push(await fonts())
      await saveTheme(client, {})
      return { starts, refused }
    },
    expected: {
      starts: [
        ['14px', '11px', '13px'],
        ['22px', '16px', '20px', '"Sea bMono", monospace'],
      ],
      refused: Array(5).fill('settings/rejected'),
    },
    control: { why: 'The least sizes are saved.', given: { most: [10, 10, 10] }, mustFail: ['starts'] },
  }),

  trial({
    id: 'web/live-notices',
    claim: {
      '0.2':
        "Every page is told of a session's new preset and of a changed credential, without its value. A credential is shown with its source, and cannot be set to nothing.",
      '0.1':
        "Every page is told of a session's new preset and of a changed credential, without its value. A credential is shown with its source, and cannot be set to nothing or over the environment's.",
    },
    source: settings,
    given: { empty: '' },
    act: (client, { empty }) =>
      during(follow(client, '$events', {}, 'events.host'), async (feed) => {
        const set = (ref: string, value: string): Promise<string> =>
          codeOf(either(client, 'credentials/set', { ref, value }))
        await choosePreset(await client.open(), 'minimal')
        const refused = [await set('WIND_KEY', empty)]
        await set('WIND_KEY', 'gale')
        const answer = await either<Frame>(client, 'credentials/describe', { refs: ['WIND_KEY', 'SSH_TTY'] })
        refused.push(await set('SSH_TTY', 'gale'))
        for (const ref of ['WIND_KEY', 'SSH_TTY']) await codeOf(either(client, 'credentials/unset', { ref }))
        const told = async (name: RegExp): Promise<unknown> =>
          (await feed.first(String(name), ({ event }) => name.test(String(event)))).args
        return {
          refused,
          shown: answer.credentials ?? answer,
          told: [await told(/^agent-preset/), await told(/^credentials/)],
        }
      }),
    expected: (line) => ({
      refused: [spelt(line, 'gateway/bad-request'), line.pick({ '0.2': 'ok', '0.1': 'credential-rejected' })],
      shown: {
        WIND_KEY: { configured: true, source: 'file', writable: true },
        SSH_TTY: { configured: true, source: 'env', writable: line.pick({ '0.2': true, '0.1': false }) },
      },
      told: [['session-web-live-notices', 'minimal'], ['WIND_KEY']],
    }),
    control: { why: 'The value is not empty.', given: { empty: 'calm' }, mustFail: ['refused'] },
  }),

  extendedTrial({
    id: 'web/page-taps',
    claim:
      "Plugins' changes to the page apply in the order of their arrival, and one that is taken back leaves the others.",
    source: 'packages/host/webserver/README.md',
    given: { removed: 1 },
    act: async (client, { removed }) => ({
      pages: await insideApp(
        client,
        async ({ services }: { services: { webServer: WebServer & { applyIndexTaps(html: string): string } } }, at) => {
          const marks = (): unknown =>
            services.webServer
              .applyIndexTaps('')
              .match(/(?<=<!--kit )\w/g)
              ?.join('')
          const taps = ['a', 'b', 'c'].map((mark) => services.webServer.tapIndex((html) => `${html}<!--kit ${mark}-->`))
          const pages = [marks()]
          for (const remove of [taps[at], taps[at]]) remove?.()
          pages.push(marks())
          for (const remove of taps) remove()
          return pages
        },
        removed,
      ),
    }),
    expected: { pages: ['abc', 'ac'] },
    control: { why: 'Another is taken back.', given: { removed: 0 }, mustFail: ['pages'] },
  }),

  extendedTrial({
    id: 'web/page-injections',
    claim:
      "A plugin's rows go into the page's head or body as they ask. A value or an address among them cannot close its tag.",
    source: 'packages/host/webserver/README.md',
    needs: ['web', 'web-streams'],
    given: { placement: 'body' },
    async act(client, { placement }) {
      const rows = [
        { kind: 'global', name: 'kit', value: '<b></script>' },
        { kind: 'script-src', placement, src: 'kit?a="<b>"&c' },
        { kind: 'style', text: 'kit{}' },
        { kind: 'html', placement: 'head', html: '<meta kit>' },
      ]
      const html = await insideApp(
        client,
        async (
          { ctx, services }: { ctx: object; services: { webServer: { renderIndex(html: string): string } } },
          own,
        ) => {
          const events = ctx as { on(name: string, listener: (table: object[]) => void): () => void }
          const off = events.on('webserver/index-inject', (table) => void table.push(...own))
          const page = services.webServer.renderIndex('<head lang="en"></head><body></body>')
          off()
          return page
        },
        rows,
      )
      const own = /<script>[^<]*"kit"[^<]*<|<script src="kit[^>]*>|<style>kit{}<\/style>|<meta kit>/g
      return { parts: html.split('<body>').map((part) => part.match(own)) }
    },
    expected: {
      parts: [
        ['<script>globalThis["kit"] = "\\u003cb>\\u003c/script>"<', '<style>kit{}</style>', '<meta kit>'],
        ['<script src="kit?a=&quot;&lt;b&gt;&quot;&amp;c">'],
      ],
    },
    control: { why: 'All are for the head.', given: { placement: 'head' }, mustFail: ['parts'] },
  }),
]
