import { until } from 'dsh-kit'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { addWorkspace } from './registry.ts'
import { openMinimal } from './session-details.ts'
import { during, follow, type Frame } from './sockets.ts'

const source = 'packages/api/gateway/README.md'

const open = (streamId: string, endpoint: string, args: object = {}): string =>
  JSON.stringify({ type: 'open', streamId, endpoint, payload: { args } })

/** A socket whose messages are kept whole, with their stream's id. */
async function bareSocket(client: Client): Promise<{ socket: WebSocket; got: Frame[] }> {
  const headers = { cookie: await client.signIn() }
  const socket = new WebSocket(`${client.web.url.replace('http', 'ws')}/api/remote.mux`, { headers })
  const got: Frame[] = []
  socket.addEventListener('message', ({ data }) => got.push(JSON.parse(data)))
  socket.addEventListener('close', ({ code }) => got.push({ type: 'closed', code }))
  await until('the socket', () => socket.readyState === WebSocket.OPEN)
  return { socket, got }
}

export default [
  trial({
    id: 'web/stream-sharing',
    claim:
      'Streams share one socket. One that is cancelled falls silent, and one that cannot open gets its own error, while the others go on. A stream cannot be called, nor a call streamed.',
    source,
    needs: ['web', 'web-streams'],
    given: { cancelled: 'a' },
    async act(client, { cancelled }) {
      const { socket, got } = await bareSocket(client)
      const of = (id: string): Frame[] => got.filter(({ streamId }) => streamId === id)
      const answered = (...ids: string[]): Promise<unknown> =>
        until('the answers', () => ids.every((id) => of(id).length))
      try {
        for (const id of ['a', 'b']) socket.send(open(id, 'workspace/follow'))
        await answered('a', 'b')
        socket.send(JSON.stringify({ type: 'cancel', streamId: cancelled }))
        socket.send(open('call', 'session/modelCatalog'))
        socket.send(open('unknown', 'session/unknown'))
        socket.send(open('odd', '$events', { colour: 'red' }))
        await answered('call', 'unknown', 'odd')
        await addWorkspace(client, 'mole')
        await until('the news', () => of('b').length > 1)
        socket.send(open('last', 'session/unknown'))
        await answered('last')
        return {
          silent: of('a').length === 1,
          errors: ['call', 'unknown', 'odd'].map((id) => (of(id)[0]?.error as Frame | undefined)?.code),
          called: await codeOf(client.ask(['workspace/follow'])),
        }
      } finally {
        socket.close()
      }
    },
    expected: {
      silent: true,
      errors: ['gateway/signature-invalid', 'gateway/invocation-unavailable', 'gateway/arguments-invalid'],
      called: 'gateway/signature-invalid',
    },
    control: { why: 'An unknown stream is cancelled.', given: { cancelled: 'none' }, mustFail: ['silent'] },
  }),

  trial({
    id: 'web/stream-faults',
    claim:
      'The socket is closed with 1008 for a message that is not JSON, has a field too many or reuses an open id, and with 1003 for bytes.',
    source,
    needs: ['web', 'web-streams'],
    given: { first: '{' },
    async act(client, { first }) {
      const follows = open('a', 'workspace/follow')
      const faults = [[first], ['{"type":"cancel","streamId":"a","more":1}'], [follows, follows], [new Uint8Array(1)]]
      const ends = await inTurn<(string | Uint8Array<ArrayBuffer>)[], unknown>(faults, async (messages) => {
        const { socket, got } = await bareSocket(client)
        for (const message of [...messages, open('last', 'session/unknown')]) socket.send(message)
        const { code } = await until('the end', () => got.find((frame) => frame.code ?? frame.streamId === 'last'))
        socket.close()
        return code ?? 'open'
      })
      return { ends }
    },
    expected: { ends: [1008, 1008, 1008, 1003] },
    control: { why: 'The first is sound.', given: { first: '{"type":"end","streamId":"a"}' }, mustFail: ['ends'] },
  }),

  trial({
    id: 'web/live-sidebar',
    claim:
      "Every page is told of a session that joins a workspace, of pins and of the archive, and of the time of each prompt. A new page starts with each open session's title.",
    source: 'packages/api/workspace-controller/README.md',
    needs: ['web', 'web-pins'],
    given: { steps: ['pin', 'unpin', 'archive', 'unarchive'] },
    async act(client, { steps }) {
      const { sessionId } = client
      const { workspaceId } = await addWorkspace(client, 'wharf')
      const told = await during(follow(client, 'workspace/follow'), async (feed) => {
        await client.open({ workspaceId, agentPreset: 'minimal' })
        for (const step of steps) await client.request(`workspace/${step}Session`, { sessionId })
        await client.request('workspace/delete', { workspaceId })
        await feed.first('the last news', ({ type }) => type === 'remove')
        const news = feed.frames.slice(1).filter(({ type }) => ['upsert', 'pinned', 'archived'].includes(type))
        return news.map((frame) => `${frame.type} ${JSON.stringify(frame).includes(`"${sessionId}"`)}`)
      })
      const other = await openMinimal(client.neighbour('other'))
      const activity = await during(follow(client, '$events'), async (feed) => {
        const events = await other.say('Word one.')
        const { args } = await feed.first<{ args: unknown[] }>(
          'the activity',
          ({ event }) => event === 'api-session/activity',
        )
        return [args[0], events.some(({ type, time }) => type === 'user/message' && time === args[1])]
      })
      await other.session('rename', { title: 'Tides' })
      type Start = { value: { projections: Record<string, { values: Frame }> } }
      const { value } = await during(follow(client, 'session/control'), (feed) => feed.first<Start>('the start'))
      return { told, activity, title: value.projections[other.sessionId]?.values.title }
    },
    expected: {
      told: ['upsert true', 'pinned true', 'pinned false', 'archived true', 'archived false'],
      activity: ['session-web-live-sidebar-other', true],
      title: 'Tides',
    },
    control: { why: 'Nothing is archived.', given: { steps: ['pin', 'unpin'] }, mustFail: ['told'] },
  }),
]
