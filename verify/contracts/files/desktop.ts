import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { fileTrial as trial } from './boot.ts'

const source = 'packages/util/native-command/README.md'

export default [
  trial({
    id: 'files/native-command',
    claim:
      'A desktop program gets its arguments with no shell between. Its failure has its code and output, and a cancel ends it.',
    source,
    given: { code: 3 },
    act: actInside(async ({ load, outcome }, { code }) => {
      const { runNativeCommand }: Data = await load('native-command' as never)
      const cancel = new AbortController()
      const run = (command: string, ...args: string[]): Promise<Data> =>
        runNativeCommand(command, args, cancel.signal, 'hidden')
      const said = await run('printf', '%s|', 'é $HOME', '; true')
      const failed = await run('sh', '-c', `printf out; printf err >&2; exit ${code}`).catch((error) => [
        error.code,
        error.stdout,
        error.stderr,
      ])
      const waiting = outcome(() => run('sleep', '15'))
      cancel.abort()
      return { said, failed, cancelled: await waiting }
    }),
    expected: { said: { stdout: 'é $HOME|; true|', stderr: '' }, failed: [3, 'out', 'err'], cancelled: 'ABORT_ERR' },
    control: { why: 'The program succeeds.', given: { code: 0 }, mustFail: ['failed'] },
  }),

  trial({
    id: 'files/open-on-linux',
    claim:
      'On Linux with a display, a file opens with `xdg-open`, a page with `BROWSER` if set, and to reveal a file opens its folder.',
    source,
    needs: ['desktop-apps'],
    given: { BROWSER: 'lynx' },
    act: actInside(async ({ load }, { BROWSER }) => {
      const desktop: Data = await load('native-command' as never)
      const ran: string[] = []
      const run = async (command: string, args: string[]): Promise<object> => (
        ran.push([command, ...args].join(' ')),
        { stdout: '' }
      )
      const host = (env: object): object => ({ platform: 'linux', osRelease: '6.1', env, run })
      const { signal } = new AbortController()
      for (const path of ['/a/b.txt', '/a/b.HTML', '/a/b.svg'])
        await desktop.openNativePath(path, signal, host({ BROWSER }))
      await desktop.openNativePath('/a/b.html', signal, host({ BROWSER: '' }))
      for (const way of ['openNativeTextFile', 'openNativeAssociatedPath', 'revealNativePath'])
        await desktop[way]('/a/b.html', signal, host({ BROWSER }))
      return {
        ran,
        possible: [{}, { DISPLAY: '' }, { DISPLAY: ':0' }, { WAYLAND_DISPLAY: 'w' }].map((env) =>
          desktop.canOpenNativePath(host(env)),
        ),
      }
    }),
    expected: {
      ran: [
        'xdg-open /a/b.txt',
        'lynx /a/b.HTML',
        'lynx /a/b.svg',
        ...Array(3).fill('xdg-open /a/b.html'),
        'xdg-open /a',
      ],
      possible: [false, false, true, true],
    },
    control: { why: 'No browser is named.', given: { BROWSER: '' }, mustFail: ['ran'] },
  }),

  trial({
    id: 'files/open-with',
    claim:
      "A file's applications are listed with the default first, in the user's language, with icons and without hidden ones. No other is launched for it.",
    source,
    needs: ['desktop-apps'],
    given: { isHidden: true },
    act: actInside(async ({ load, files, outcome }, { isHidden, folder }) => {
      const desktop: Data = await load('native-command' as never)
      const entries = {
        '.local/share/applications/pen.desktop':
          '[Desktop Entry]\nName=Pen\nName[fr]=Plume\nIcon=pen\n[Desktop Action new]\nName[fr]=Nouveau',
        'system/applications/pen.desktop': '[Desktop Entry]\nName=Old',
        'system/applications/kde/ink.desktop': '[Desktop Entry]\nName = Ink',
        'system/applications/shy.desktop': `[Desktop Entry]\nName=Shy\nHidden=${isHidden}`,
        'system/icons/hicolor/32x32/apps/pen.png': 'small',
        'system/icons/hicolor/256x256/apps/pen.svg': 'large',
      }
      for (const [name, text] of Object.entries(entries)) {
        files.mkdirSync(`${folder}/${name.slice(0, name.lastIndexOf('/'))}`, { recursive: true })
        files.writeFileSync(`${folder}/${name}`, text)
      }
      const registered = ['kde-ink', 'pen', 'shy', 'gone'].map((name) => `\t${name}.desktop\n`).join('')
      const launched: string[] = []
      const run = async (_command: string, args: string[]): Promise<object> => {
        if (args[0] === 'launch') launched.push(args.join(' ').replace(folder, '.'))
        return {
          stdout:
            args[0] === 'info'
              ? 'standard::content-type: text/plain\n'
              : `Default application for “text/plain”: pen.desktop\nRegistered applications:\n${registered}`,
        }
      }
      const host = {
        platform: 'linux',
        osRelease: '6.1',
        run,
        env: { HOME: folder, XDG_DATA_DIRS: `${folder}/system`, LANG: 'fr_FR.UTF-8' },
      }
      const { signal } = new AbortController()
      const listed: Data[] = await desktop.nativeFileApplications('/a.txt', signal, host)
      const open = (name: string): Promise<string> =>
        outcome(
          () =>
            desktop.openNativeFileApplication('/a.txt', `${folder}/system/applications/${name}.desktop`, signal, host),
          /not registered/,
        )
      return {
        listed: listed.map((one) => [one.name, one.default, one.icon]),
        opened: [await open('kde/ink'), await open('shy')],
        launched,
      }
    }),
    expected: {
      listed: [
        ['Plume', true, 'data:image/svg+xml;base64,bGFyZ2U='],
        ['Ink', false, null],
      ],
      opened: ['ok', 'not registered'],
      launched: ['launch ./system/applications/kde/ink.desktop /a.txt'],
    },
    control: { why: 'None is hidden.', given: { isHidden: false }, mustFail: ['listed', 'opened', 'launched'] },
  }),
]
