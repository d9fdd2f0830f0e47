import { rmSync, symlinkSync } from 'node:fs'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { during, follow, type Frame } from './sockets.ts'

const source = 'packages/api/workspace-files/README.md'
const MIB = 1024 * 1024

export function files<Value = Frame>(client: Client, method: string, path: string, more: object = {}): Promise<Value> {
  return client.ask([`workspaceFiles/${method}`, { workspaceFileScopeId: client.sessionId, path, ...more }])
}

/** The bytes as text and whether they reach the file's end, or the code of the refusal. */
export async function bytesOf(client: Client, path: string, options: object): Promise<unknown> {
  const response = await client.send('workspaceFiles/readBytes', {
    workspaceFileScopeId: client.sessionId,
    path,
    options,
  })
  if (!response.headers.get('content-type')?.startsWith('multipart'))
    return JSON.parse(await response.text()).result.error?.code
  const parts = await response.formData()
  const { result, attachments } = JSON.parse(String(parts.get('metadata')))
  return [await (parts.get(attachments[0].part) as Blob).text(), result.value.eof]
}

export default [
  trial({
    id: 'web/preview-text',
    claim:
      "A file's preview gives exactly the lines asked for, 5,000 unless fewer are, and says whether they reach its end.",
    source,
    needs: ['web', 'web-files'],
    given: { count: 5001 },
    async act(client, { count }) {
      client.write({ short: 'é1\n2\n3\n4\n', long: 'x\n'.repeat(count) })
      await client.open()
      const read = (path: string, range: object): Promise<Frame> => files(client, 'read', path, { range })
      const pages = [
        await read('short', { offset: 2, limit: 2 }),
        await read('short', { offset: 3 }),
        await read('short', {}),
      ]
      const long = await read('long', {})
      return {
        pages: pages.map(({ text, lines, eof, bytes }) => [text, lines, eof, bytes]),
        long: [long.lines, long.eof],
        refused: [await codeOf(read('short', { offset: 0 })), await codeOf(read('short', { limit: 5001 }))],
      }
    },
    expected: {
      pages: [
        ['2\n3', 2, false, 10],
        ['3\n4', 2, true, 10],
        ['é1\n2\n3\n4', 4, true, 10],
      ],
      long: [5000, false],
      refused: Array(2).fill('gateway/bad-request'),
    },
    control: { why: 'The file fits a page.', given: { count: 5000 }, mustFail: ['long'] },
  }),

  trial({
    id: 'web/preview-refusals',
    claim:
      'A preview is refused, each with its own code, for more than 2 MiB of text, binary data, a link, a folder or no file.',
    source,
    needs: ['web', 'web-files'],
    given: { extra: 'x' },
    async act(client, { extra }) {
      const full = 'é'.repeat(MIB)
      client.write({ full, over: full + extra, binary: 'a\0b', 'folder/file': '' })
      symlinkSync('folder/file', `${client.folder}/link`)
      await client.open()
      const answers = []
      for (const path of ['full', 'over', 'binary', 'link', 'folder', 'missing'])
        answers.push((await codeOf(files(client, 'read', path, { range: {} }))).replace('workspace-file/', ''))
      return { answers }
    },
    expected: { answers: ['ok', 'too-large', 'not-text', 'not-regular-file', 'not-regular-file', 'not-found'] },
    control: { why: 'No file is too large.', given: { extra: '' }, mustFail: ['answers'] },
  }),

  trial({
    id: 'web/preview-bytes',
    claim:
      "A file's bytes come whole, or as a range of at most 2 MiB. A path can start at another file, if it is relative.",
    source,
    needs: ['web', 'web-files'],
    given: { offset: 2 },
    async act(client, { offset }) {
      client.write({ 'docs/page': '', 'docs/data': 'abcdef' })
      await client.open()
      const range = (from: number, length: number): Promise<unknown> =>
        bytesOf(client, 'docs/data', { range: { offset: from, length } })
      return {
        ranges: [await range(offset, 3), await range(offset, 4), await range(0, 2 * MIB), await range(0, 2 * MIB + 1)],
        based: [
          await bytesOf(client, 'data', { baseFile: 'docs/page' }),
          await bytesOf(client, `${client.folder}/docs/data`, { baseFile: 'docs/page' }),
        ],
      }
    },
    expected: {
      ranges: [['cde', false], ['cdef', true], ['abcdef', true], 'workspace-file/too-large'],
      based: [['abcdef', true], 'gateway/bad-request'],
    },
    control: { why: 'The range starts earlier.', given: { offset: 1 }, mustFail: ['ranges'] },
  }),

  trial({
    id: 'web/file-tree',
    claim:
      "The file tree lists a folder of the session's, with types and sizes, and none outside it, by path or through a link.",
    source,
    needs: ['web', 'web-files'],
    given: { cwd: '/project' },
    async act(client, { cwd }) {
      client.write({ 'project/src/main': 'abc', 'project/src/deep/file': '', 'project-beside/file': '' })
      symlinkSync('../project-beside', `${client.folder}/project/link`)
      await client.open({ cwd: client.folder + cwd })
      const list = (path: string): Promise<Frame> => files(client, 'list', `${client.folder}/project/${path}`)
      return {
        listed: await list('src'),
        outside: [await codeOf(list('../project-beside')), await codeOf(list('link'))],
        file: await codeOf(list('src/main')),
      }
    },
    expected: {
      listed: {
        path: 'src',
        entries: [
          { name: 'deep', type: 'directory' },
          { name: 'main', type: 'file', size: 3 },
        ],
        truncated: false,
      },
      outside: Array(2).fill('workspace-file/outside-workspace'),
      file: 'workspace-file/not-directory',
    },
    control: { why: 'The session is a folder higher.', given: { cwd: '' }, mustFail: ['listed', 'outside'] },
  }),

  trial({
    id: 'web/preview-follows-changes',
    claim: 'An open preview is told when its file changes, with the version that it now has, and when it is deleted.',
    source,
    needs: ['web', 'web-files'],
    given: { path: 'log' },
    async act(client, { path }) {
      client.write({ log: 'one', other: 'one' })
      await client.open()
      return during(
        follow(client, 'workspaceFiles/changes', { workspaceFileScopeId: client.sessionId, path }),
        async (feed) => {
          const change = async (fits: (change: Frame) => unknown): Promise<string> => {
            const frame = await feed.first<{ change: Frame }>(
              'a change',
              (one) => one.change && fits(one.change as Frame),
            )
            return String(frame.change.absolutePath).replace(client.folder, '')
          }
          client.write({ log: 'one two', other: 'one two' })
          const { version } = await files(client, 'stat', path)
          const written = await change((told) => told.version === version)
          for (const name of ['log', 'other']) rmSync(`${client.folder}/${name}`)
          return { told: [written, await change(({ absent }) => absent)] }
        },
      )
    },
    expected: { told: ['/log', '/log'] },
    control: { why: 'Another file is open.', given: { path: 'other' }, mustFail: ['told'] },
  }),

  trial({
    id: 'web/served-files-are-inert',
    claim:
      '`/api/file` serves a file by its absolute path, only when signed in, with headers that keep a browser from running or storing it.',
    source: 'packages/api/session-controller/README.md',
    needs: ['web', 'web-files'],
    given: { name: 'page.html' },
    async act(client, { name }) {
      client.write({ [name]: '<p>Hi</p>' })
      const cookie = await client.signIn()
      const get = (path: string, headers = { cookie }): ReturnType<Client['knock']> =>
        client.knock({ path: `/api/file?path=${encodeURIComponent(path)}`, headers })
      const path = `${client.folder}/${name}`
      const { body, headers } = await get(path)
      const refusals = [
        get(path, { cookie: '' }),
        get(`${client.sessionId}/${name}`),
        get(client.folder),
        get(`${path}x`),
      ]
      return {
        served: [body, headers['content-type']],
        headers: [headers['content-security-policy'], headers['x-content-type-options'], headers['cache-control']],
        refused: (await Promise.all(refusals)).map(({ status }) => status),
      }
    },
    expected: {
      served: ['<p>Hi</p>', 'text/html'],
      headers: ["sandbox; default-src 'none'", 'nosniff', 'private, no-store'],
      refused: [401, 400, 403, 404],
    },
    control: { why: 'The file is of another type.', given: { name: 'page.txt' }, mustFail: ['served'] },
  }),
]
