// The web app on a desktop whose only programs are scripts that note how they were called.
import { chmodSync, existsSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { callTool, type Dsh, until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { inTurn, trialsOn } from '../../support/trials/trials.ts'
import { Client, codeOf } from './client.ts'
import { addWorkspace, sidebarOf, type Workspace } from './registry.ts'
import type { Frame } from './sockets.ts'

const source = 'packages/host/open-in-app/README.md'

function install({ userHome }: Dsh, name: string, then = ''): void {
  const note = `echo "${name} $*\${DEEPSEEK_API_KEY:+ with the key}" >> '${userHome.at('calls')}'`
  userHome.write(`bin/${name}`, `#!/bin/sh\n${note}\n${then}\n`)
  chmodSync(userHome.at(`bin/${name}`), 0o755)
}

/** The calls since the last look, once there are this many, with the trial's folder as `.`. */
async function callsOf({ dsh, folder }: Client, count: number): Promise<string[]> {
  const file = dsh.userHome.at('calls')
  const lines = (): string[] => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [])
  await until('the programs', () => lines().length >= count)
  const calls = lines().map((line) => line.replaceAll(folder, '.'))
  rmSync(file)
  return calls
}

const trial = trialsOn({
  needs: ['web', 'linux'],
  async start({ dsh, line }) {
    for (const name of ['code', 'kitty', 'ghostty', 'xdg-open', 'zenity']) install(dsh, name)
    const nowhere = dsh.userHome.at('nowhere')
    const web = await dsh.web({
      env: { PATH: dsh.userHome.at('bin'), WAYLAND_DISPLAY: nowhere, XDG_DATA_DIRS: nowhere },
    })
    return (name) => new Client(dsh, web, line, name)
  },
})

export default [
  trial({
    id: 'web/default-workspace',
    claim:
      'A new home gets one default workspace, with a folder of its own. Once the user has deleted it, it is not made again.',
    source: 'packages/api/workspace-controller/README.md',
    needs: ['web', 'linux', 'web-pins'],
    given: { others: [] as string[] },
    async act(client, { others }) {
      for (const name of others) await addWorkspace(client, name)
      const ask = async (): Promise<Workspace | undefined> =>
        (await client.ask<{ workspace: Workspace } | undefined>(['workspace/initializeDefault']))?.workspace
      const first = await ask()
      const same = (await ask())?.workspaceId === first?.workspaceId
      await codeOf(client.request('workspace/delete', { workspaceId: first?.workspaceId }))
      return {
        made: [first?.title, first?.path.replace(realpathSync(client.dsh.userHome.path), '~'), same],
        after: [await ask(), (await sidebarOf(client)).items.length],
      }
    },
    expected: { made: ['default-workspace', '~/deepseek-harness/default-workspace', true], after: [undefined, 0] },
    control: { why: 'The home has a workspace.', given: { others: ['own'] }, mustFail: ['made'] },
  }),

  trial({
    id: 'web/desktop-picker',
    claim:
      "On a desktop, a folder is chosen in the system's dialog, and closing that chooses none. The page cannot browse folders itself.",
    source: 'packages/host/directory-picker-native/README.md',
    given: { closing: 'exit 1' },
    async act(client, { closing }) {
      const picks = await inTurn(["echo '/chosen/a b '", closing, 'exit 2'], async (then) => {
        install(client.dsh, 'zenity', then)
        const pick = client.ask<{ path?: unknown } | null>(['directoryPicker/pick'], ['host.pickDirectory'])
        if ((await codeOf(pick)) !== 'ok') return 'refused'
        const answer = await pick
        return answer?.path === undefined ? answer : answer.path
      })
      const fields = { path: client.folder }
      return {
        picks,
        call: (await callsOf(client, 3))[0]?.split(' ').slice(0, 3),
        browsing: (await codeOf(client.ask(['directoryPicker/list', fields], ['host.listDirectory', fields]))).slice(
          -11,
        ),
      }
    },
    expected: {
      picks: ['/chosen/a b ', null, 'refused'],
      call: ['zenity', '--file-selection', '--directory'],
      browsing: 'unavailable',
    },
    control: { why: 'The dialog is not closed.', given: { closing: 'echo /other' }, mustFail: ['picks'] },
  }),

  trial({
    id: 'web/open-in-app',
    claim:
      "The page is offered the installed apps, and opens a folder in one with that app's own arguments and without the API key. An app that is gone gives 502 and leaves the list.",
    source,
    needs: ['web', 'linux', 'open-in-app'],
    given: { gone: 'kitty' },
    async act(client, { gone }) {
      const own = ['filemanager', 'vscode', 'ghostty', 'kitty', 'cursor']
      const offered = async (): Promise<string[]> => {
        const { apps } = (await (await client.web.fetch('/open-in-app/apps')).json()) as { apps: string[] }
        return own.filter((id) => apps.includes(id))
      }
      const open = async (app: string): Promise<number> => {
        const body = JSON.stringify({ app, path: client.folder })
        const headers = { 'content-type': 'application/json' }
        return (await client.web.fetch('/open-in-app/open', { method: 'POST', headers, body })).status
      }
      const before = await offered()
      const statuses = await inTurn(['vscode', 'ghostty', 'kitty'], open)
      const calls = (await callsOf(client, 3)).toSorted()
      rmSync(client.dsh.userHome.at(`bin/${gone}`))
      statuses.push(await open('kitty'))
      return { offered: [before, await offered()], statuses, calls }
    },
    expected: {
      offered: [
        ['filemanager', 'vscode', 'ghostty', 'kitty'],
        ['filemanager', 'vscode', 'ghostty'],
      ],
      statuses: [200, 200, 200, 502],
      calls: ['code .', 'ghostty --working-directory=.', 'kitty --directory .'],
    },
    control: { why: 'Another app is gone.', given: { gone: 'ghostty' }, mustFail: ['offered', 'statuses'] },
  }),

  trial({
    id: 'web/open-in-app-guards',
    claim:
      'An app is opened only for a signed-in page of the same site, by a POST of at most 64 KiB of JSON that names an installed app and the absolute path of a folder.',
    source,
    needs: ['web', 'linux', 'open-in-app'],
    given: { padding: 1 },
    async act(client, { padding }) {
      client.write({ file: '' })
      const sound = { 'content-type': 'application/json', cookie: await client.signIn() }
      const bodyOf = (fields: object = {}): string => JSON.stringify({ app: 'vscode', path: client.folder, ...fields })
      const knocks = [
        { headers: { cookie: '' } },
        { headers: { 'sec-fetch-site': 'cross-site' } },
        { method: 'PUT' },
        { headers: { 'content-type': 'text/plain' } },
        { body: bodyOf().padEnd(65_536 + padding) },
        ...[{ app: 'cursor' }, { path: '.' }, { path: 7 }, { path: `${client.folder}/file` }].map((fields) => ({
          body: bodyOf(fields),
        })),
        { body: bodyOf().padEnd(65_536) },
      ] as { headers?: object; method?: string; body?: string }[]
      const statuses = await inTurn(knocks, async ({ headers, method = 'POST', body = bodyOf() }) => {
        const { status } = await client.knock({
          path: '/open-in-app/open',
          method,
          headers: { ...sound, ...headers },
          body,
        })
        return status
      })
      const signedOut = await inTurn(['apps', 'icon/vscode'], (path) => client.knock({ path: `/open-in-app/${path}` }))
      return { statuses, calls: await callsOf(client, 1), signedOut: signedOut.map(({ status }) => status) }
    },
    expected: {
      statuses: [401, 403, 405, 415, 413, 400, 400, 400, 404, 200],
      calls: ['code .'],
      signedOut: [401, 401],
    },
    control: { why: 'No body is too long.', given: { padding: 0 }, mustFail: ['statuses'] },
  }),

  trial({
    id: 'web/open-path',
    claim: "The page can open a file in the desktop's own program for it, and is told when that fails.",
    source: 'packages/api/session-controller/README.md',
    given: { second: 'exit 1' },
    async act(client, { second }) {
      client.write({ 'a b.txt': '' })
      const request = { path: `${client.folder}/a b.txt` }
      const answers = await inTurn([second, ''], async (then) => {
        install(client.dsh, 'xdg-open', then)
        return (
          (await codeOf(client.ask(['session/openWorkspacePath', { request }], ['host.openPath', request]))) === 'ok'
        )
      })
      return { answers, calls: (await callsOf(client, 2)).map((call) => call.replace(' with the key', '')) }
    },
    expected: { answers: [false, true], calls: Array(2).fill('xdg-open ./a b.txt') },
    control: { why: 'The program succeeds.', given: { second: '' }, mustFail: ['answers'] },
  }),

  trial({
    id: 'web/open-results',
    claim:
      'A file that a turn changed or presented is opened, or shown in its folder, by its place in that record. Another place or action, or a file that is gone, opens nothing.',
    source: 'packages/client/ui-deliverables/README.md',
    needs: ['web', 'linux', 'web-changes', 'present'],
    given: { index: 1 },
    async act(client, { index }) {
      const files = ['a.txt', 'sub/b.txt']
      client.script(
        ...files.map((file) => callTool('write', { file_path: file, content: 'x' })),
        callTool('present', { files: files.map((path) => ({ path })) }),
      )
      const events = await (await client.open()).say('Word one.')
      rmSync(`${client.folder}/a.txt`)
      const records = { changes: 'workspace/changes', present: 'deliverables/presented' }
      const queries = ['index=0', 'index=2', 'index=1&action=run', `index=${index}`, 'index=1&action=reveal']
      const statuses = await inTurn(Object.entries(records), ([route, type]) =>
        inTurn(queries, async (query) => {
          const path = `/api/${route}.open?sessionId=${client.sessionId}&seq=${ofType(events, type).at(-1)?.seq}&${query}`
          return (await client.web.fetch(path, { method: 'POST' })).status
        }),
      )
      return {
        statuses,
        calls: (await callsOf(client, 2)).map((call) => call.replace(' with the key', '')),
        desktop: ((await (await client.web.fetch('/api/present.host')).json()) as Frame).available,
      }
    },
    expected: {
      statuses: Array.from({ length: 2 }, () => [404, 404, 400, 204, 204]),
      calls: ['xdg-open ./sub/b.txt', 'xdg-open ./sub', 'xdg-open ./sub/b.txt', 'xdg-open ./sub'],
      desktop: true,
    },
    control: { why: 'The file is gone.', given: { index: 0 }, mustFail: ['statuses', 'calls'] },
  }),
]
