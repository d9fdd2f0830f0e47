import { callTool, until } from 'dsh-kit'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { during, type Feed, follow, type Frame } from './sockets.ts'

const terminals = 'packages/api/terminal-controller/README.md'

export function terminal<Value = Frame>(client: Client, method: string, fields: object): Promise<Value> {
  return client.ask([`terminal/${method}`, { agentId: client.sessionId, ...fields }])
}

export const create = (client: Client, id: string, size: object = {}): Promise<Frame> =>
  terminal(client, 'create', { request: { id, cols: 80, rows: 24, ...size } })

export const attach = (client: Client): Promise<Feed> =>
  follow(client, 'terminal/attach', { agentId: client.sessionId, id: 'one' })

export function type(feed: Feed, sequence: number, data: string): Promise<Frame> {
  feed.send({ type: 'item', streamId: 'only', value: { type: 'write', sequence, data } })
  return feed.first('the keys to be taken', (frame) => frame.type === 'ack' && frame.sequence === sequence)
}

export default [
  trial({
    id: 'web/jobs',
    claim:
      "A page sees a session's background job and follows its output. It can kill the job, but not through another session.",
    source: 'packages/api/job-controller/README.md',
    needs: ['web', 'web-jobs', 'sandbox'],
    given: { text: 'abcdef' },
    async act(client, { text: printed }) {
      const { sessionId } = await client.open()
      const other = await client.neighbour('other').open()
      const command = `printf ${printed}; sleep 600`
      return during(follow(client, 'job/list', { request: { sessionId } }), async (list) => {
        const rows = (): Frame[] => list.frames.at(-1)?.jobs as Frame[]
        client.script(callTool('bash', { command, description: 'Wait', run_in_background: true }))
        await client.say('Word one.')
        const { id: jobId, status } = await until('the job', () => rows()[0])
        const kill = (by: Client): Promise<string> =>
          codeOf(client.request('job/kill', { sessionId: by.sessionId, jobId }))
        return during(follow(client, 'job/follow', { request: { sessionId, jobId } }), async (feed) => {
          await feed.first('the output', (frame) => frame.type === 'output')
          const kills = [await kill(other), await kill(client)]
          const ended = await feed.first<{ job: Frame }>('the end', (frame) => frame.type === 'status')
          await until('the list to follow', () => rows()[0]?.status === ended.job.status)
          await client.idle()
          const chunks = feed.frames.flatMap((frame) => (frame.chunks ?? []) as Frame[])
          return { output: chunks.map(({ text }) => text).join(''), kills, statuses: [status, ended.job.status] }
        })
      })
    },
    expected: { output: 'abcdef', kills: ['job/not-found', 'ok'], statuses: ['running', 'killed'] },
    control: { why: 'The job prints something else.', given: { text: 'other' }, mustFail: ['output'] },
  }),

  trial({
    id: 'web/terminal',
    claim:
      "A terminal is a shell in the session's folder. A second page gets its screen and takes over its keys, and both see its exit code.",
    source: terminals,
    needs: ['web', 'web-terminal'],
    given: { cols: 91 },
    async act(client, { cols }) {
      await client.open()
      await create(client, 'one', { cols })
      return during(attach(client), async (first) => {
        await type(first, 1, 'echo "<${PWD##*/} $DSH_SESSION_ID $(stty size)>"\n')
        const said = /<session[^>]*>/
        await until('the answer', () => said.test(first.frames.map(({ data = '' }) => data).join('')))
        return during(attach(client), async (second) => {
          const acks = [await type(first, 2, 'exit 3\n'), await type(second, 1, 'exit 7\n')]
          const { info } = await first.first<{ info: Frame }>(
            'the exit',
            (frame) => (frame.info as Frame)?.state === 'exited',
          )
          await terminal(client, 'close', { id: 'one' })
          return {
            screen: said.exec(String(second.frames[0]?.screen))?.[0],
            keys: acks.map(({ refusal = 'taken' }) => refusal),
            exit: info.exitCode,
          }
        })
      })
    },
    expected: { screen: '<session-web-terminal session-web-terminal 24 91>', keys: ['read-only', 'taken'], exit: 7 },
    control: { why: 'The terminal is wider.', given: { cols: 92 }, mustFail: ['screen'] },
  }),

  trial({
    id: 'web/terminal-limits',
    claim:
      'A session has at most 8 terminals, of at most 500 by 200, which no other session reaches. Closing one frees its place, and its id is not used again.',
    source: terminals,
    needs: ['web', 'web-terminal'],
    given: { count: 8 },
    async act(client, { count }) {
      await client.open()
      const other = await client.neighbour('other').open()
      const sizes = []
      for (const size of [{ cols: 501 }, { rows: 201 }, { cols: 500, rows: 200 }])
        sizes.push(await codeOf(create(client, '1', size)))
      for (let id = 2; id <= count; id++) await create(client, String(id))
      const places = [
        await codeOf(create(client, '9')),
        await codeOf(terminal(other, 'rename', { id: '1', title: 'Mine' })),
      ]
      await terminal(client, 'close', { id: '1' })
      places.push(await codeOf(create(client, '1')), await codeOf(create(client, '9')))
      const open = await client.ask<Frame[]>(['terminal/list', { sessionId: client.sessionId }])
      await Promise.all(open.map(({ id }) => terminal(client, 'close', { id })))
      return { sizes, places, open: open.length }
    },
    expected: {
      sizes: ['gateway/internal', 'gateway/internal', 'ok'],
      places: ['terminal/limit-reached', 'terminal/unavailable', 'terminal/unavailable', 'ok'],
      open: 8,
    },
    control: { why: 'Fewer are opened.', given: { count: 2 }, mustFail: ['places', 'open'] },
  }),
]
