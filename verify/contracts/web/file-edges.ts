import { truncateSync } from 'node:fs'
import { callTool, until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { exported, PIXEL, upload } from './attachments.ts'
import { appTrial as trial, extendedTrial } from './boot.ts'
import { changes, file, git, turn, write } from './changes.ts'
import { type Client, codeOf, spelt } from './client.ts'
import { change, midTurn } from './queue.ts'
import { openMinimal } from './session-details.ts'
import { during, follow, type Frame } from './sockets.ts'

const source = 'packages/api/session-controller/README.md'
const exporting = 'packages/session-query/session-log-export/README.md'
const changing = 'packages/deliverables/workspace-changes/README.md'

const filesIn = async (client: Client, seq?: number): Promise<unknown> => ((await changes(client, seq)) as Frame).files

export default [
  extendedTrial({
    id: 'web/tool-images',
    claim:
      "An image that a tool has read can be fetched through the session, and is in the session's export under its type. Bytes that are no image are refused in a prompt.",
    source,
    given: { data: 'AAAA' },
    async act(client, { data }) {
      client.write({ 'dot.png': Buffer.from(PIXEL, 'base64') })
      client.script(callTool('read_image', { file_path: 'dot.png' }))
      const results = ofType(await (await client.open()).say('Word one.'), 'tool/result')
      const attachmentId = /"attachmentId":"([^"]+)/.exec(JSON.stringify(results))?.[1]
      const { attachment } = await client.session<{ attachment: Frame }>('attachment', { attachmentId })
      const kind = String(attachment.mediaType).replace('image/', '').replace('jpeg', 'jpg')
      const seen = {
        size: [attachment.width, attachment.height],
        exported: Object.keys(await exported(client))
          .slice(1)
          .map((name) => name === `media/${attachmentId}.${kind}`),
        refused: [
          await codeOf(client.neighbour('unknown').session('attachment', { attachmentId })),
          await codeOf(client.prompt('', { content: [{ type: 'image', mediaType: 'image/png', data }] })),
        ],
      }
      await client.idle()
      return seen
    },
    expected: (line) => ({
      size: [1, 1],
      exported: [true],
      refused: [
        spelt(line, 'session/not-found'),
        `${spelt(line, 'session/attachment-invalid', 'attachment-error')} INVALID_IMAGE`,
      ],
    }),
    control: { why: 'The bytes are an image.', given: { data: PIXEL }, mustFail: ['refused'] },
  }),

  trial({
    id: 'web/export-details',
    claim:
      "An export is served as a ZIP, is compressed, and has the log's header with its folder, preset and source. `/export` takes no path, and an odd `includeDescendants` is refused.",
    source: exporting,
    given: { flag: 'yes' },
    async act(client, { flag }) {
      await (await openMinimal(client)).say('Word one. '.repeat(2000))
      const fork = await client.fork()
      const [log = ''] = Object.values(await exported(fork)).map(String)
      const { cwd, agentPreset, parentSession, createdAt } = JSON.parse(log.split('\n')[0] ?? '')
      const get = (more = ''): Promise<Response> =>
        client.web.fetch(`/api/session.export?sessionId=${fork.sessionId}${more}`)
      const response = await get()
      return {
        header: [cwd === client.folder, agentPreset, parentSession, typeof createdAt],
        served: [response.headers.get('content-type'), (await response.arrayBuffer()).byteLength < log.length / 2],
        odd: (await get(`&includeDescendants=${flag}`)).status,
        command: await inTurn(['/export', '/export out.zip'], async (line) => (await client.web.command(line)).outcome),
      }
    },
    expected: {
      header: [true, 'minimal', 'session-web-export-details', 'number'],
      served: ['application/zip', true],
      odd: 400,
      command: ['success', 'error'],
    },
    control: { why: 'The flag is sound.', given: { flag: 'false' }, mustFail: ['odd'] },
  }),

  trial({
    id: 'web/upload-edges',
    claim:
      'An upload needs its content type and a known session. A file of many chunks arrives whole, and is let go when its waiting prompt is removed.',
    source: 'packages/client/file-upload/README.md',
    needs: ['web', 'web-uploads'],
    given: { action: { kind: 'remove' } as object },
    async act(client, { action }) {
      const text = 'High at six. '.repeat(20_000)
      const cookie = await client.signIn()
      // The server drops the connection after a refusal, so each of these has one of its own.
      const empty = (query: string, type = 'application/octet-stream'): ReturnType<Client['knock']> =>
        client.knock({
          path: `/api/session/uploadFileBinary?${query}`,
          method: 'POST',
          headers: { 'content-type': type, cookie },
        })
      const again: string[] = []
      await midTurn(client, async () => {
        const { value } = JSON.parse(await (await upload(client, text)).text())
        const content = [
          { type: 'text', text: 'Word two.' },
          { type: 'file', receiptId: value.receiptId },
        ]
        await client.prompt('', { content })
        await change(client, 'two', action)
        again.push(await codeOf(client.prompt('', { content })))
      })
      return {
        again,
        whole: Object.values(await exported(client))
          .slice(1)
          .map((bytes) => String(bytes) === text),
        refused: [
          (await empty(`sessionId=${client.sessionId}`, 'text/plain')).status,
          (await empty('name=a')).status,
          JSON.parse((await empty('sessionId=unknown')).body).error?.code,
        ],
      }
    },
    expected: {
      again: ['session/attachment-invalid FILE_NOT_STAGED'],
      whole: [true],
      refused: [415, 400, 'session/not-found'],
    },
    control: { why: 'The prompt stays.', given: { action: { kind: 'steer' } }, mustFail: ['again'] },
  }),

  trial({
    id: 'web/served-file-edges',
    claim:
      "`/api/file` answers HEAD as it does GET, gives an unknown kind as bytes, and refuses a file over the limit for images. A folder outside the session's cannot be watched, nor an unknown session's file read.",
    source,
    needs: ['web', 'web-files'],
    given: { extra: 1 },
    async act(client, { extra }) {
      const { sessionId } = await openMinimal(client)
      const { maxImageBytes } = (await client.projections()).values.imageLimits as { maxImageBytes: number }
      client.write({ 'a.odd': 'Reef', full: '', over: '' })
      truncateSync(`${client.folder}/full`, maxImageBytes)
      truncateSync(`${client.folder}/over`, maxImageBytes + extra)
      const headers = { cookie: await client.signIn() }
      const ask = (method: string, name: string): ReturnType<Client['knock']> =>
        client.knock({ path: `/api/file?path=${encodeURIComponent(`${client.folder}/${name}`)}`, method, headers })
      const small = await inTurn(['GET', 'HEAD'], (method) => ask(method, 'a.odd'))
      const heads = await inTurn(['full', 'over', '', 'missing'], (name) => ask('HEAD', name))
      const watched = await inTurn(['.', '..'], (path) =>
        during(
          follow(client, 'workspaceFiles/changes', { workspaceFileScopeId: sessionId, path }),
          async ({ frames }) => frames[0]?.kind ?? (frames[0]?.error as Frame | undefined)?.code,
        ),
      )
      return {
        small: small.map((reply) => `${reply.headers['content-type']} ${reply.headers['content-length']}`),
        statuses: [...heads, await ask('GET', 'over')].map(({ status }) => status),
        watched,
        unknown: await codeOf(client.ask(['workspaceFiles/stat', { workspaceFileScopeId: 'unknown', path: 'a.odd' }])),
      }
    },
    expected: {
      small: Array(2).fill('application/octet-stream 4'),
      statuses: [200, 413, 403, 404, 413],
      watched: ['ready', 'workspace-file/outside-workspace'],
      unknown: 'gateway/lookup-not-found',
    },
    control: { why: 'No file is too large.', given: { extra: 0 }, mustFail: ['statuses'] },
  }),

  trial({
    id: 'web/changed-files-edges',
    claim:
      "Outside Git, a turn's summary has edits too, and marks a file that was binary or too large. It leaves out temporary files, and is made even when the turn is cancelled.",
    source: changing,
    needs: ['web', 'web-changes'],
    given: { bytes: 2 * 1024 * 1024 + 1 },
    async act(client, { bytes }) {
      client.write({ 'own/edited': 'ebb\nneap', 'own/large': 'x'.repeat(bytes) })
      await client.open({ cwd: `${client.folder}/own` })
      const reads = ['edited', 'large'].map((name) => ({ tool: 'read', input: { file_path: name } }))
      const edit = { tool: 'edit', input: { file_path: 'edited', old_string: 'ebb', new_string: 'flood\nslack' } }
      const writes = Object.entries({ large: 'x', data: 'a\0b', '../temporary': 'x' }).map(([name, content]) => ({
        tool: 'write',
        input: { file_path: name, content },
      }))
      client.script({ calls: [...reads, edit, ...writes] }, { text: 'Rising', hang: true })
      await client.prompt('Word one.')
      await until('the second request', () => client.requests.length > 1)
      await client.session('cancel').then(() => client.idle())
      const { seq } = await until('the record', async () => ofType(await client.events(), 'workspace/changes')[0])
      return { files: await filesIn(client, seq), temporary: client.dsh.workspace.has(`${client.folder}/temporary`) }
    },
    expected: {
      files: [
        { ...file('data', 0, 0), binary: true },
        file('edited', 2, 1),
        { ...file('large', 0, 0), oversized: true },
      ],
      temporary: true,
    },
    control: { why: 'No file is too large.', given: { bytes: 1 }, mustFail: ['files'] },
  }),

  trial({
    id: 'web/changed-files-below-root',
    claim:
      "A session below a repository's root also sees changes above its folder, shown from that folder. A name with a tab or a star is that one file.",
    source: changing,
    needs: ['web', 'web-changes'],
    given: { name: 'a\t*' },
    async act(client, { name }) {
      client.write({ 'sub/a\tb': 'Other.\n' })
      await git(client, 'init')
      await client.open({ cwd: `${client.folder}/sub` })
      const seq = await turn(client, write(name, 'Star.\n'), write('../above', 'x\n'))
      const { before, hunks } = (await changes(client, seq, 1)) as { before: boolean; hunks: Frame[] }
      return {
        files: JSON.parse(JSON.stringify(await filesIn(client, seq)).replace(client.folder, '<root>')) as unknown,
        diff: [before, hunks[0]?.lines],
      }
    },
    expected: {
      files: [{ ...file('../above', 1, 0), path: '<root>/above' }, file('a\t*', 1, 0)],
      diff: [false, ['+Star.']],
    },
    control: { why: 'The name is plain.', given: { name: 'plain' }, mustFail: ['files'] },
  }),
]
