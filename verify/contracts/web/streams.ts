import { callTool, until } from 'dsh-kit'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'
import { during, follow, type Frame } from './sockets.ts'

const source = 'packages/api/session-controller/README.md'

/** Reads a subagent's history as that of this session's child. */
function childHistory({ sessionId: parentSessionId }: Client, child: Client): Promise<unknown> {
  const address = { parentSessionId, childSessionId: child.sessionId, mode: 'continuable' }
  const request = { address: { kind: 'subagent', ...address }, throughSeq: 0 }
  return child.ask(['session/page', { request }], ['subagent.history', address])
}

export default [
  trial({
    id: 'web/live-titles',
    claim: 'Every page is told each new title of a session, in order.',
    source,
    given: { titles: ['Ebb', 'Flood'] },
    async act(client, { titles }) {
      const { sessionId } = await client.open()
      return during(follow(client, 'session/control', {}, 'events.mux'), async (feed) => {
        await feed.first('the start')
        for (const title of titles) await client.session('rename', { title })
        const told = (): unknown[] =>
          feed.frames
            .filter((frame) => frame.sessionId === sessionId && frame.key === 'title')
            .map(({ value }) => value)
        await until('the last title', () => told().includes(titles.at(-1)))
        return { told: told() }
      })
    },
    expected: { told: ['Ebb', 'Flood'] },
    control: { why: 'It is renamed once.', given: { titles: ['Flood'] }, mustFail: ['told'] },
  }),

  trial({
    id: 'web/join-mid-answer',
    claim: 'A page that opens in the middle of an answer gets the text so far, beside the history.',
    source,
    needs: ['web', 'web-streams'],
    given: { text: 'Rising' },
    async act(client, { text }) {
      const request = { address: { kind: 'session', sessionId: client.sessionId }, assistantStream: true }
      await client.open()
      client.script({ text, chunkSize: text.length, hang: true })
      return during(follow(client, 'session/follow', { request }), async (early) => {
        await client.prompt('Word one.')
        await early.first(
          'the text',
          (frame) => frame.type === 'assistant-stream' && JSON.stringify(frame).includes(text),
        )
        const snapshot = await during(follow(client, 'session/follow', { request }), (late) =>
          late.first<Frame>('the start'),
        )
        await client.session('cancel')
        await client.idle()
        return {
          soFar: JSON.stringify(snapshot.assistantStream).includes('Rising'),
          history: JSON.stringify(snapshot.records).includes('Word one.'),
        }
      })
    },
    expected: { soFar: true, history: true },
    control: { why: 'The answer is another.', given: { text: 'Falling' }, mustFail: ['soFar'] },
  }),

  trial({
    id: 'web/child-history',
    claim: "A subagent's history is given through its own parent, and through no other session.",
    source,
    given: { isStranger: true },
    async act(client, { isStranger }) {
      await client.open()
      const other = isStranger ? await client.neighbour('other').open() : client
      client.script(callTool('subagent', { description: 'Help', prompt: 'Child task' }))
      await client.say('Word one.')
      await until('the report', () =>
        client.requests.some(({ messages }) => /Background subagent/.test(JSON.stringify(messages))),
      )
      await client.idle()
      const summary = (await client.list()).find(({ parentSessionId }) => parentSessionId === client.sessionId)
      const child = client.on(String(summary?.sessionId))
      return { answers: [await codeOf(childHistory(client, child)), await codeOf(childHistory(other, child))] }
    },
    expected: (line) => ({ answers: ['ok', spelt(line, 'subagent/unauthorized', 'subagent-not-found')] }),
    control: { why: 'The parent asks twice.', given: { isStranger: false }, mustFail: ['answers'] },
  }),
]
