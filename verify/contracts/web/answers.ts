import { appTrial, extendedTrial } from './boot.ts'
import { codeOf, spelt } from './client.ts'

const source = 'packages/api/session-controller/README.md'

export default [
  appTrial({
    id: 'web/session-answers',
    claim:
      'A prompt and a cancel are acknowledged, and a new title comes with its place in the log. An unknown session cannot be cancelled or forked.',
    source,
    given: { stranger: 'unknown' },
    async act(client, { stranger }) {
      await client.open()
      const accepted = [await client.prompt('Word one.')]
      await client.idle()
      accepted.push(await client.session('cancel'))
      const { title, seq } = await client.session<{ title: string; seq: number }>('rename', { title: ' Tides ' })
      const other = client.on(stranger || client.sessionId)
      return {
        accepted,
        renamed: [title, (await client.events()).find((event) => event.seq === seq)?.type],
        refused: [await codeOf(other.session('cancel')), await codeOf(other.fork())],
      }
    },
    expected: (line) => ({
      accepted: [{ accepted: true }, { accepted: true }],
      renamed: ['Tides', 'session/title'],
      refused: Array(2).fill(spelt(line, 'session/not-found')),
    }),
    control: { why: 'The session is known.', given: { stranger: '' }, mustFail: ['refused'] },
  }),

  extendedTrial({
    id: 'web/session-search-limit',
    claim: 'A search of the sessions gives at most 20, and says that there are more only when there are.',
    source,
    given: { forks: 19 },
    async act(client, { forks }) {
      await (await client.open({ cwd: client.folder, agentPreset: 'minimal' })).say('Bladderwrack.')
      const search = async (): Promise<unknown> => {
        type Found = { items: unknown[]; hasMore: boolean }
        const { items, hasMore } = await client.request<Found>('session/search', { query: 'Bladderwrack' })
        return [items.length, hasMore]
      }
      await Promise.all(Array.from({ length: forks }, () => client.fork()))
      return { full: await search(), over: await client.fork().then(search) }
    },
    expected: { full: [20, false], over: [20, true] },
    control: { why: 'There are few sessions.', given: { forks: 1 }, mustFail: ['full', 'over'] },
  }),
]
