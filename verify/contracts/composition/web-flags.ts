// The flags are only read here: nothing listens, and no address is reached.
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'

const source = 'packages/bundle/web-app/README.md'

/** The settings that the web app takes from each command line, or the code with which it would exit. */
function settingsOf(desk: Desk, lines: string[][]): Promise<unknown[]> {
  return inside(
    desk,
    async ({ ctx, load }, all) => {
      const startup = await load('web-app/startup' as never)
      const seen = []
      for (const args of all) {
        const own: Data = ctx.isolate('cmdlineArgs').isolate('appExit').isolate('webStartup')
        let exit: unknown
        const launcher = await own.plugin((host: Data) => {
          host.provide('cmdlineArgs', { get: () => args })
          host.provide('appExit', (code: number) => (exit = code))
        })
        const app = await own.plugin(startup)
        seen.push(exit ?? own.get('webStartup'))
        await app.dispose()
        await launcher.dispose()
      }
      return seen
    },
    lines,
  )
}

export default [
  trial({
    id: 'composition/web-flags',
    claim:
      'The web app opens a browser and trusts no other host unless its flags say so. It refuses a port that is no number, and the wildcard address.',
    source,
    needs: ['web'],
    given: { port: '80a' },
    async act(desk, { port }) {
      const all = '--no-open --host 127.0.0.1 --port 8080 --trusted-host a.test b.test:1 --trusted-host c.test'
      return {
        accepted: await settingsOf(desk, [[], all.split(' ')]),
        refused: await settingsOf(desk, [['--port', port], ['--port', '-1'], ['--host', '0.0.0.0'], ['--unknown']]),
      }
    },
    expected: {
      accepted: [
        { openBrowser: true, trustedHosts: [] },
        { openBrowser: false, host: '127.0.0.1', port: 8080, trustedHosts: ['a.test', 'b.test:1', 'c.test'] },
      ],
      refused: [1, 1, 1, 1],
    },
    control: { why: 'The port is a number.', given: { port: '80' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'composition/web-public-flags',
    claim:
      '`--public-url` takes a plain HTTP root with no credentials, query or fragment, and trusts no host by it. A certificate needs its key.',
    source,
    needs: ['web', 'public-url'],
    given: { user: 'ada@' },
    async act(desk, { user }) {
      const roots = [`${user}a.test`, 'a.test/?q', 'a.test/#f', 'a.test/a b', '/a.test', 'a.test:port']
      const urls = ['a.test', 'ftp://a.test', ...roots.map((root) => `https://${root}`)]
      const sound = ['--public-url', 'https://a.test/ui', '--tls-cert', 'cert', '--tls-key', 'key']
      return {
        accepted: await settingsOf(desk, [sound]),
        urls: await settingsOf(
          desk,
          urls.map((url) => ['--public-url', url]),
        ),
        others: await settingsOf(desk, [
          ['--tls-cert', 'cert'],
          ['--tls-key', 'key'],
          ['--host', '::'],
        ]),
        advertised: await inside(desk, async ({ load }) => {
          const { Config }: Data = await load('web-app' as never)
          return Config({ publicUrl: 'https://a.test/ui' }).publicUrl
        }),
      }
    },
    expected: {
      accepted: [
        {
          openBrowser: true,
          publicUrl: 'https://a.test/ui',
          tls: { certFile: 'cert', keyFile: 'key' },
          trustedHosts: [],
        },
      ],
      urls: Array(8).fill(1),
      others: [1, 1, 1],
      advertised: 'https://a.test/ui/',
    },
    control: { why: 'The address names no user.', given: { user: '' }, mustFail: ['urls'] },
  }),
]
