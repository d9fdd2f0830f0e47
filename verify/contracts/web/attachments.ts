import { buffer } from 'node:stream/consumers'
import { callTool, until } from 'dsh-kit'
import { fromBufferPromise } from 'yauzl'
import { ofType } from '../../support/core/events.ts'
import { appTrial, extendedTrial as trial } from './boot.ts'
import { type Client, codeOf, spelt, wordsIn } from './client.ts'

const source = 'packages/api/session-controller/README.md'
const exporting = 'packages/session-query/session-log-export/README.md'
export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

export function showImage(client: Client): Promise<unknown> {
  return client.prompt('', { content: [{ type: 'image', mediaType: 'image/png', data: PIXEL }] })
}

export async function upload(client: Client, body: string): Promise<Response> {
  const path = `/api/session/uploadFileBinary?sessionId=${client.sessionId}&name=tides.txt`
  return client.web.fetch(path, { method: 'POST', headers: { 'content-type': 'application/octet-stream' }, body })
}

export async function exported(client: Client, more = ''): Promise<Record<string, Buffer>> {
  const response = await client.web.fetch(`/api/session.export?sessionId=${client.sessionId}${more}`)
  const zip = await fromBufferPromise(Buffer.from(await response.arrayBuffer()))
  const files: Record<string, Buffer> = {}
  for await (const entry of zip.eachEntry())
    files[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry))
  return files
}

export default [
  trial({
    id: 'web/images',
    claim:
      "An image in a prompt reaches the model, and is in the session's export. It can be fetched back only through a session that holds it.",
    source,
    given: { otherHoldsIt: false },
    async act(client, { otherHoldsIt }) {
      await client.open()
      const other = await client.neighbour('other').open()
      await showImage(client)
      const blocks = ofType(await client.idle(), 'user/message').flatMap(({ data }) => data.content)
      const { attachmentId } = blocks.find(({ type }) => type === 'image').attachment
      if (otherHoldsIt) await showImage(other).then(() => other.idle())
      const { data } = await client.session<{ data: string }>('attachment', { attachmentId })
      const media = Object.entries(await exported(client)).filter(([name]) => name.startsWith('media/'))
      return {
        sent: client.requests[0]?.messages.flatMap(({ images = [] }) => images).length,
        copies: [data.length > 0, ...media.map(([, bytes]) => bytes.toString('base64') === data)],
        other: await codeOf(other.session('attachment', { attachmentId })),
      }
    },
    expected: (line) => ({
      sent: 1,
      copies: [true, true],
      other: `${spelt(line, 'session/attachment-invalid', 'attachment-error')} ATTACHMENT_NOT_REFERENCED`,
    }),
    control: { why: 'The other session holds it too.', given: { otherHoldsIt: true }, mustFail: ['other'] },
  }),

  trial({
    id: 'web/model-choice',
    claim:
      'A chosen model serves that session, and no other that has started. An unknown provider is refused, as is an image for a model that cannot see.',
    source,
    given: { model: 'blind' },
    async act(client, { model }) {
      const stock = client.line.adapters[client.line.stockWire].selection
      const started = await client.neighbour('started').open()
      await started.say('Word one.')
      await (await client.open()).say('Word one.')
      await client.session('selectModel', { ...stock, model: model || stock.model })
      try {
        const unknown = await codeOf(client.session('selectModel', { ...stock, provider: 'unknown' }))
        for (const session of [client, started, client]) await session.say('Word two.')
        const models = client.requests
          .slice(2)
          .map((request) => (request.model === stock.model ? 'stock' : request.model))
        const listed = (await client.web.models()).providers[stock.provider]?.slice(1)
        return { models, listed, refused: [unknown, await codeOf(showImage(client))] }
      } finally {
        await client.idle()
        // A choice is also saved as the default, which the other trials rely on.
        await client.session('selectModel', stock)
      }
    },
    expected: (line) => ({
      models: ['blind', 'stock', 'blind'],
      listed: ['blind'],
      refused: [
        spelt(line, 'session/model-unavailable', 'model-unavailable'),
        `${spelt(line, 'session/attachment-invalid', 'attachment-error')} MODEL_DOES_NOT_SUPPORT_IMAGES`,
      ],
    }),
    control: { why: 'The stock model is chosen.', given: { model: '' }, mustFail: ['models', 'refused'] },
  }),

  trial({
    id: 'web/search',
    claim:
      "With search switched on, a query finds each session once by the user's or the model's words, not by a tool's, 20 at most. It may not be blank or over 500 characters.",
    source,
    given: { forks: 20 },
    async act(client, { forks }) {
      type Found = { items: { sessionId: string; snippet: string }[]; hasMore: boolean }
      const search = (query: string): Promise<Found> => client.request('session/search', { query })
      client.write({ notes: 'A walrus.' })
      client.script(callTool('read', { file_path: 'notes' }), 'A narwhal.')
      await client.open()
      await client.say('An albatross.', 'That albatross.')
      const found = []
      for (const query of ['albatross', ' narwhal ', 'walrus'])
        found.push(
          (await search(query)).items.map(({ sessionId, snippet }) => [sessionId, snippet.includes(query.trim())]),
        )
      const sizes = []
      for (let count = 1; count <= forks; count++) {
        await client.fork()
        if (count >= 19) sizes.push(await search('narwhal').then(({ items, hasMore }) => [items.length, hasMore]))
      }
      const queries = [' ', 'x'.repeat(500), 'x'.repeat(501)]
      return { found, sizes, queries: await Promise.all(queries.map((query) => codeOf(search(query)))) }
    },
    expected: (line) => ({
      found: [[['session-web-search', true]], [['session-web-search', true]], []],
      sizes: [
        [20, false],
        [20, true],
      ],
      queries: [spelt(line, 'gateway/bad-request'), 'ok', spelt(line, 'gateway/bad-request')],
    }),
    control: { why: 'No more sessions match.', given: { forks: 0 }, mustFail: ['sizes'] },
  }),

  appTrial({
    id: 'web/uploads',
    claim:
      "An uploaded file goes with one prompt of the session that it was uploaded for, is named to the model, and is whole in the session's export.",
    source: 'packages/client/file-upload/README.md',
    needs: ['web', 'web-uploads'],
    given: { first: 'other' },
    async act(client, { first }) {
      await client.open()
      const other = first ? await client.neighbour(first).open() : client
      const { value } = JSON.parse(await (await upload(client, 'High at six.')).text())
      const answers = []
      for (const session of [other, client, client]) {
        answers.push(await codeOf(session.prompt('', { content: [{ type: 'file', receiptId: value.receiptId }] })))
        await session.idle()
      }
      const stored = Object.entries(await exported(client)).filter(([name]) => name.startsWith('files/'))
      return {
        answers,
        named: client.requests.map(({ messages }) => JSON.stringify(messages).includes('tides.txt')),
        stored: stored.map(([name, bytes]) => [name.split('/').at(-1), String(bytes)]),
      }
    },
    expected: {
      answers: ['session/attachment-invalid FILE_NOT_STAGED', 'ok', 'session/attachment-invalid FILE_NOT_STAGED'],
      named: [true],
      stored: [['tides.txt', 'High at six.']],
    },
    control: { why: 'Its own session asks first.', given: { first: '' }, mustFail: ['answers'] },
  }),

  appTrial({
    id: 'web/export',
    claim:
      "A session's export is a ZIP with its log up to the last turn, however long, and with its subagents' logs only when asked.",
    source: exporting,
    given: { flag: 'true' },
    async act(client, { flag }) {
      // The log is packed in pieces, and in one of these two a character would straddle a cut.
      const long = `${'🌊'.repeat(40_000)}x${'🌊'.repeat(40_000)}`
      await client.open()
      client.script(callTool('subagent', { description: 'Help', prompt: 'Child task' }))
      await client.say('Word one.')
      await until('the report', () =>
        client.requests.some(({ messages }) => /Background subagent/.test(JSON.stringify(messages))),
      )
      await client.idle()
      await client.say(`Word two. ${long}`)
      const alone = Object.values(await exported(client)).map(String)
      const [header, ...events] = (alone[0] ?? '')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
      const family = Object.entries(await exported(client, `&includeDescendants=${flag}`)).slice(1)
      const head = (query: string): Promise<Response> =>
        client.web.fetch(`/api/session.export?${query}`, { method: 'HEAD' })
      return {
        log: [
          alone.length,
          header.id,
          wordsIn(events),
          events.some(({ type, data }) => type === 'turn/end' && data.turn > 1),
          !alone[0]?.includes('\uFFFD'),
        ],
        children: family.map(([name, log]) => [name.split('/')[0], String(log).includes('Child task')]),
        name: (await head(`sessionId=${client.sessionId}`)).headers.get('content-disposition'),
        refused: [(await head('sessionId=unknown')).status, (await head('')).status],
      }
    },
    expected: {
      log: [1, 'session-web-export', ['one', 'two'], true, true],
      children: [['subagents', true]],
      name: 'attachment; filename="dsh-session-session-web-export.zip"',
      refused: [404, 400],
    },
    control: { why: 'The subagents are not asked for.', given: { flag: 'false' }, mustFail: ['children'] },
  }),

  trial({
    id: 'web/export-descendant-images',
    claim: 'An export with descendants has the images that only they used. One without them has none of those.',
    source: exporting,
    given: { flag: 'true' },
    async act(client, { flag }) {
      await client.open()
      await client.say('Word one.')
      const fork = await client.fork()
      await showImage(fork)
      await fork.idle()
      const images = async (more: string): Promise<number> =>
        Object.keys(await exported(client, more)).filter((name) => name.startsWith('media/')).length
      return { alone: await images(''), family: await images(`&includeDescendants=${flag}`) }
    },
    expected: { alone: 0, family: 1 },
    control: { why: 'The descendants are not asked for.', given: { flag: 'false' }, mustFail: ['family'] },
  }),
]
