import { callTool, until } from 'dsh-kit'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf } from './client.ts'
import { attach, create, terminal, type } from './processes.ts'
import { openMinimal } from './session-details.ts'
import { during, type Feed, follow, type Frame } from './sockets.ts'

const terminals = 'packages/api/terminal-controller/README.md'

const shown = (feed: Feed): string => feed.frames.map(({ data = '' }) => data).join('')

/** Gives one command from a page of its own, and tells whether it was taken. */
function offer(client: Client, command: object): Promise<string> {
  return during(attach(client), async (feed) => {
    feed.send({ type: 'item', streamId: 'only', value: { sequence: 1, ...command } })
    return (await feed.first('the answer', (frame) => frame.type === 'ack' || frame.type === 'error')).type
  })
}

/** A shell that has ended is closed at once, and one that runs only after a second. */
async function finish(client: Client): Promise<unknown> {
  const refusal = await during(attach(client), async (feed) => {
    await type(feed, 1, '\u0015exit\n')
    await feed.first('the exit', ({ info }) => (info as Frame | undefined)?.state === 'exited')
    return (await type(feed, 2, 'x')).refusal
  })
  await terminal(client, 'close', { id: 'one' })
  return refusal
}

export default [
  trial({
    id: 'web/terminal-resize',
    claim:
      "A terminal's new size reaches its shell, which is an xterm with 256 colours. Pages are told its size, its name and who may type, and a late page gets the last 1,000 lines above the screen.",
    source: terminals,
    needs: ['web', 'web-terminal'],
    given: { cols: 60 },
    async act(client, { cols }) {
      await create(await openMinimal(client), 'one')
      const seen = await during(attach(client), async (feed) => {
        feed.send({ type: 'item', streamId: 'only', value: { type: 'resize', sequence: 1, cols, rows: 10 } })
        await type(feed, 2, 'PS1=; seq -f line%g 1100; echo "<$TERM $(stty size)>"\n')
        const said = await until('the answer', () => /<\w[^>]*>\r\n/.exec(shown(feed))?.[0].trim())
        await terminal(client, 'rename', { id: 'one', title: ' Deck ' })
        const late = await during(attach(client), (other) => other.first('the screen'))
        await feed.first('the keys to pass', ({ writable }) => writable === false)
        const states = feed.frames
          .filter(({ info }) => info)
          .map(({ info, writable }) => [info as Frame, writable] as const)
        return {
          said,
          states: states.slice(0, 4).map(([info, writable]) => `${info.cols} ${info.title === 'Deck'} ${writable}`),
          late: [late.writable, /line\d+/.exec(String(late.screen))?.[0]],
        }
      })
      return { ...seen, ended: await finish(client) }
    },
    expected: {
      said: '<xterm-256color 10 60>',
      states: ['80 false true', '60 false true', '60 true true', '60 true false'],
      late: [true, 'line93'],
      ended: 'not-running',
    },
    control: { why: 'The size is another.', given: { cols: 61 }, mustFail: ['said', 'states'] },
  }),

  trial({
    id: 'web/terminal-refusals',
    claim:
      'A terminal refuses keys out of sequence or over 64 KiB, a size outside 2 by 1 to 500 by 200, and a name that is blank or over 120 characters. Asking for its id again gives the same one.',
    source: terminals,
    needs: ['web', 'web-terminal'],
    given: { extra: 1 },
    async act(client, { extra }) {
      await create(await openMinimal(client), 'one')
      const again = await create(client, 'one', { cols: 99 })
      const sizes = [
        [2 - extra, 24],
        [80, 1 - extra],
        [500 + extra, 24],
        [80, 200 + extra],
        [2, 1],
        [500, 200],
      ]
      const shells = await terminal<Frame[]>(client, 'shells', {})
      const seen = {
        again: again.cols,
        sizes: await inTurn(sizes, ([cols, rows]) => offer(client, { type: 'resize', cols, rows })),
        keys: [
          await offer(client, { type: 'write', sequence: 2, data: ' ' }),
          await offer(client, { type: 'write', data: `${'é'.repeat(32_768)}x` }),
        ],
        names: await inTurn([' ', 'x'.repeat(120 + extra), 'x'.repeat(120)], (title) =>
          codeOf(terminal(client, 'rename', { id: 'one', title })),
        ),
        small: [await codeOf(create(client, 'two', { cols: 1 })), await codeOf(create(client, 'two', { rows: 0 }))],
        shells: [
          shells[0]?.path === (again.shell as Frame).path,
          shells.filter(({ name }) => name === 'bash').map(({ args }) => args),
        ],
      }
      await finish(client)
      return seen
    },
    expected: {
      again: 80,
      sizes: [...Array(4).fill('error'), 'ack', 'ack'],
      keys: ['error', 'error'],
      names: ['gateway/internal', 'gateway/internal', 'ok'],
      small: ['gateway/internal', 'gateway/internal'],
      shells: [true, [['-i']]],
    },
    control: { why: 'All are at the limit.', given: { extra: 0 }, mustFail: ['sizes', 'names'] },
  }),

  trial({
    id: 'web/job-output',
    claim:
      "A page can take up a job's output again from a byte, and gets the rest, the job's status and the stream's end. Another session can neither list nor follow the job.",
    source: 'packages/api/job-controller/README.md',
    needs: ['web', 'web-jobs', 'sandbox'],
    given: { from: 6 },
    async act(client, { from }) {
      const { sessionId } = await client.open()
      const other = await openMinimal(client.neighbour('other'))
      const jobsOf = (session: Client): Promise<Frame[]> =>
        during(
          follow(client, 'job/list', { request: { sessionId: session.sessionId } }),
          async ({ frames }) => frames[0]?.jobs as Frame[],
        )
      client.script(callTool('bash', { command: 'printf abcdef', description: 'Print', run_in_background: true }))
      await client.say('Word one.')
      const jobId = (await jobsOf(client))[0]?.id
      const read = (fields: object): Promise<string> =>
        during(follow(client, 'job/follow', { request: { sessionId, jobId, ...fields } }), async (feed) => {
          await feed.first('the end', (frame) => frame.type === 'end' || frame.type === 'error')
          return feed.frames.map((frame) => `${frame.type}${frame.from ?? frame.next ?? ''}`).join(' ')
        })
      const reads = await inTurn([{}, { from }, { from: -1 }, { sessionId: other.sessionId }], read)
      await until('the notice', () =>
        client.requests.some(({ messages }) => messages.some(({ text }) => /background job .* finished/i.test(text))),
      )
      await client.idle()
      return { reads, others: await jobsOf(other) }
    },
    expected: { reads: ['opened0 output6 status end', 'opened6 status end', 'error', 'error'], others: [] },
    control: { why: 'It starts from the first byte.', given: { from: 0 }, mustFail: ['reads'] },
  }),
]
