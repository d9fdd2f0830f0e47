import { realpathSync } from 'node:fs'
import { until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf, endingsIn, type Projections, spelt, type Summary, wordsIn, wordsSent } from './client.ts'
import { change, edit, midTurn } from './queue.ts'
import { addWorkspace } from './registry.ts'
import { during, follow, type Frame } from './sockets.ts'

const source = 'packages/api/session-controller/README.md'

type Created = { sessionId: string; agentPreset: string }

export const openMinimal = (client: Client): Promise<Client> =>
  client.open({ cwd: client.folder, agentPreset: 'minimal' })

export default [
  trial({
    id: 'web/session-defaults',
    claim:
      "A session that is asked for with nothing gets a new id, the server's folder and the default preset. Its row in the list has its title and the time of its last prompt.",
    source,
    given: { fields: {} as object },
    async act(client, { fields }) {
      const { sessionId, agentPreset } = await client.request<Created>('session/create', fields)
      const own = client.on(sessionId)
      const asked = ofType(await own.say('Word one.'), 'user/message').find(({ data }) => data.source.kind === 'user')
      await own.session('rename', { title: 'Tides' })
      const row = (await own.summary()) as Summary & { updatedAt: number; projections: Projections }
      const { title, sessionListMetadata } = row.projections.values
      const { blank, lastPromptAt } = sessionListMetadata as Frame
      return {
        created: [/^session-[\da-f-]{36}$/.test(sessionId), agentPreset],
        folder: row.cwd === realpathSync(client.dsh.workspace.path),
        row: [title, blank, lastPromptAt === asked?.time, row.updatedAt === asked?.time],
        imageTypes: ((await own.projections()).values.imageLimits as Frame).mediaTypes,
      }
    },
    expected: {
      created: [true, 'standard'],
      folder: true,
      row: ['Tides', false, true, true],
      imageTypes: ['image/png', 'image/jpeg', 'image/webp', 'image/gif'],
    },
    control: { why: 'A preset is named.', given: { fields: { agentPreset: 'minimal' } }, mustFail: ['created'] },
  }),

  trial({
    id: 'web/session-reuse',
    claim: {
      '0.2':
        'A blank session that is asked for again takes the preset asked for. It is not given to a workspace that it is not in, nor once it is archived.',
      '0.1':
        'A blank session that is asked for again with another preset is refused. It joins the workspace of its folder, and is given even when archived.',
    },
    source,
    given: { second: 'standard' },
    async act(client, { second }) {
      const { workspaceId, path: cwd } = await addWorkspace(client, 'berth')
      const again = async (fields: object): Promise<unknown> => {
        const answer = client.session<Created>('create', { agentPreset: 'minimal', ...fields })
        const code = await codeOf(answer)
        return code === 'ok' ? [(await answer).sessionId === client.sessionId, (await answer).agentPreset] : code
      }
      await again({ cwd })
      const answers = [await again({ cwd, agentPreset: second }), await again({ workspaceId })]
      await client.request('workspace/archiveSession', { sessionId: client.sessionId })
      answers.push(await again({ cwd }))
      const unknown = await codeOf(client.neighbour('odd').open({ cwd, agentPreset: 'unknown' }))
      return { answers, unknown }
    },
    expected: (line) => ({
      answers: line.pick({
        '0.2': [
          [true, 'standard'],
          [false, 'minimal'],
          [false, 'minimal'],
        ],
        '0.1': ['agent-preset-conflict', [true, 'minimal'], [true, 'minimal']],
      }),
      unknown: spelt(line, 'agent-preset/not-found'),
    }),
    control: { why: 'The preset is the same.', given: { second: 'minimal' }, mustFail: ['answers'] },
  }),

  trial({
    id: 'web/fork-edges',
    claim: {
      '0.2':
        'A fork of a running session has its finished turns and the title given since, and nothing of the running turn. A fork point past the end or below 0 is refused.',
      '0.1':
        'A fork of a running session has its finished turns and the title given since. A fork point in the running turn or below 0 is refused, and one past the end means the last turn.',
    },
    source,
    given: { title: 'Tides' },
    async act(client, { title }) {
      await (await openMinimal(client)).say('Word zero.')
      await client.session('rename', { title })
      client.script({ text: 'Rising', hang: true })
      await client.prompt('Word one.')
      await until('the second request', () => client.requests.length > 1)
      try {
        const fork = await client.fork()
        const events = await fork.events()
        const running = ofType(await client.events(), 'turn/start').at(-1)?.seq
        return {
          fork: [wordsIn(events), endingsIn(events), (await fork.projections()).values.title],
          points: await inTurn([-1, 100_000, running], (atSeq) => codeOf(client.fork({ atSeq }))),
        }
      } finally {
        await client.session('cancel').then(() => client.idle())
      }
    },
    expected: (line) => ({
      fork: [['zero'], ['completed'], 'Tides'],
      points: [
        spelt(line, 'gateway/bad-request'),
        ...line.pick({ '0.2': ['session/fork-unavailable', 'ok'], '0.1': ['ok', 'fork-unavailable'] }),
      ],
    }),
    control: { why: 'The title is another.', given: { title: 'Ebb' }, mustFail: ['fork'] },
  }),

  trial({
    id: 'web/history-windows',
    claim:
      'A page can ask for whole turns, with a least number of turns and of messages, and for history only up to an event. A window that cannot be is refused.',
    source,
    needs: ['web', 'web-streams'],
    given: { minTurns: 2 },
    async act(client, { minTurns }) {
      const all = await (await openMinimal(client)).say('Word one.', 'Word two.', 'Word three.')
      const last = all.length - 1
      const turns = (least: number, minMessages = 1): object => ({ turnWindow: { minTurns: least, minMessages } })
      const early = { throughSeq: ofType(all, 'turn/end')[0]?.seq }
      const request = { address: { kind: 'session', sessionId: client.sessionId }, ...turns(1) }
      const start = await during(follow(client, 'session/follow', { request }), (feed) => feed.first('the start'))
      const odd = [{ throughSeq: last + 1 }, { throughSeq: -2 }, { beforeSeq: -1 }, turns(0), turns(1, 0), turns(1, 51)]
      return {
        pages: await inTurn([turns(1), turns(minTurns), turns(1, 50), early, { throughSeq: -1 }], async (window) => {
          const { events } = await client.page(window)
          return wordsIn(events).join(' ')
        }),
        starts: (await client.page(turns(1))).events[0]?.type,
        followed: [JSON.stringify(start.records).match(/Word \w+/)?.[0], start.hasMore, start.cursor === last],
        refused: await inTurn(odd, (window) => codeOf(client.page(window))),
        unknown: await client.neighbour('unknown').session('projections'),
      }
    },
    expected: {
      pages: ['three', 'two three', 'one two three', 'one', ''],
      starts: 'turn/start',
      followed: ['Word three', true, true],
      refused: Array(6).fill('gateway/bad-request'),
      unknown: null,
    },
    control: { why: 'One turn is asked for.', given: { minTurns: 1 }, mustFail: ['pages'] },
  }),

  trial({
    id: 'web/steering-changes',
    claim: {
      '0.2':
        'A steering prompt that still waits can be edited, though not to blank, or removed. Sent again with its `requestId`, it runs once.',
      '0.1': 'A steering prompt that still waits can be edited, even to blank, or removed.',
    },
    source,
    given: { text: 'Word deux.' },
    async act(client, { text }) {
      const answers: string[] = []
      await midTurn(client, async () => {
        for (const word of ['two', 'three', 'four', 'four'])
          await client.prompt(`Word ${word}.`, { mode: 'steer', requestId: word })
        answers.push(
          await change(client, 'two', edit(' ')),
          await change(client, 'two', edit(text)),
          await change(client, 'three', { kind: 'remove' }),
        )
      })
      const removal = { itemId: 'unknown', action: { kind: 'remove' } }
      answers.push(await codeOf(client.neighbour('unknown').session('updateQueue', removal)))
      return { answers, sent: wordsSent(client) }
    },
    expected: (line) => ({
      answers: [
        line.pick({ '0.2': 'gateway/bad-request', '0.1': 'ok' }),
        'ok',
        'ok',
        spelt(line, 'session/queue-item-not-found', 'queue-item-not-found'),
      ],
      sent: ['one', line.pick({ '0.2': 'one deux four', '0.1': 'one deux four four' })],
    }),
    control: { why: 'The edit is another.', given: { text: 'Word zwei.' }, mustFail: ['sent'] },
  }),
]
