import { ofType } from '../../support/core/events.ts'
import { appTrial as trial } from './boot.ts'
import type { Client } from './client.ts'

const source = 'packages/feedback/message-feedback/README.md'

interface Rating {
  rating: string
  note?: string
  version: string
  category?: string
  createdAt: number
  updatedAt: number
}

interface Outcome {
  value?: Rating & { items: Rating[] }
  error?: { code: string; current?: Rating | null }
}

export function feedback(client: Client, method: string, fields: object = {}): Promise<Outcome> {
  return client.request(`messageFeedback/${method}`, { sessionId: client.sessionId, ...fields })
}

export async function ratingsOf(client: Client): Promise<string[] | undefined> {
  return (await feedback(client, 'list')).value?.items.map(({ rating, note = '' }) => `${rating} ${note}`.trim())
}

export async function answerIds(client: Client): Promise<string[]> {
  return ofType(await client.events(), 'assistant/message').map(({ data }) => data.message.id)
}

const codes = (outcomes: Outcome[]): string[] => outcomes.map(({ error }) => error?.code ?? 'ok')

export default [
  trial({
    id: 'web/ratings',
    claim:
      "An answer's rating is changed or deleted only by a page that knows its latest version. Other ratings stay, a fork has none, and the model sees none.",
    source,
    given: { isStale: true },
    async act(client, { isStale }) {
      await (await client.open()).say('Word one.', 'Word two.')
      const [messageId, otherId] = await answerIds(client)
      const rate = (rating: string, ifVersion: string | null = null): Promise<Outcome> =>
        feedback(client, 'put', { messageId, rating, note: 'Remark', ifVersion })
      const first = await rate('positive')
      await feedback(client, 'put', { messageId: otherId, rating: 'positive', ifVersion: null })
      const second = await rate('negative', first.value?.version)
      const ifVersion = (isStale ? first : second).value?.version
      const stale = [
        await rate('positive'),
        await rate('negative', ifVersion),
        await feedback(client, 'delete', { messageId, ifVersion }),
      ]
      const lists = [await ratingsOf(client)]
      await client.say('Word three.')
      lists.push(await ratingsOf(await client.fork()))
      await feedback(client, 'delete', { messageId, ifVersion: second.value?.version })
      lists.push(await ratingsOf(client))
      return { stale: codes(stale), lists, sent: JSON.stringify(client.requests.at(-1)?.messages).includes('Remark') }
    },
    expected: {
      stale: Array(3).fill('version-conflict'),
      lists: [['negative Remark', 'positive'], [], ['positive']],
      sent: false,
    },
    control: { why: 'The page is up to date.', given: { isStale: false }, mustFail: ['stale', 'lists'] },
  }),

  trial({
    id: 'web/rating-refusals',
    claim:
      "Only the model's answers in a known session can be rated, with a note that is not blank and has at most 8,192 bytes.",
    source,
    given: { extra: 'x' },
    async act(client, { extra }) {
      const events = await (await client.open()).say('Word one.')
      const [messageId] = await answerIds(client)
      const full = 'é'.repeat(4096)
      const outcomes = []
      for (const fields of [
        { sessionId: 'unknown' },
        { messageId: ofType(events, 'user/message')[0]?.data.id },
        { note: ' ' },
        { note: full + extra },
        { note: full },
      ])
        outcomes.push(await feedback(client, 'put', { messageId, rating: 'negative', ifVersion: null, ...fields }))
      return { answers: codes(outcomes) }
    },
    expected: { answers: ['session-not-found', 'target-not-found', 'note-blank', 'note-too-large', 'ok'] },
    control: { why: 'No note is too long.', given: { extra: '' }, mustFail: ['answers'] },
  }),

  trial({
    id: 'web/rating-versions',
    claim:
      'The same rating again keeps its version, and a new note makes a new one with the first time kept. A conflict gives the current rating, and deleting none is no error.',
    source,
    given: { repeated: 'First' },
    async act(client, { repeated }) {
      await (await client.open()).say('Word one.')
      const [messageId] = await answerIds(client)
      const put = (note: string, last?: Outcome, fields: object = {}): Promise<Outcome> =>
        feedback(client, 'put', {
          messageId,
          rating: 'negative',
          note,
          ifVersion: last?.value?.version ?? null,
          ...fields,
        })
      const absent = await feedback(client, 'delete', { messageId, ifVersion: crypto.randomUUID() })
      const start = Date.now()
      const first = await put('First')
      const same = await put(repeated, first)
      const changed = await put('Second', same)
      const times = [start, first.value?.createdAt, changed.value?.updatedAt, Date.now()].map(Number)
      return {
        absent: absent.value,
        kept: [same, changed].map(({ value }) => value?.version === first.value?.version),
        times: [changed.value?.createdAt === times[1], times.every((time, at) => time >= (times[at - 1] ?? 0))],
        current: (await put('Third', first)).error?.current?.note,
        stranger: (await put('Fourth', undefined, { messageId: 'unknown' })).error?.code,
      }
    },
    expected: {
      absent: { absent: true },
      kept: [true, false],
      times: [true, true],
      current: 'Second',
      stranger: 'target-not-found',
    },
    control: { why: 'The second note differs.', given: { repeated: 'Other' }, mustFail: ['kept'] },
  }),
]
