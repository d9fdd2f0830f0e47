import { callTool, type SessionEvent, until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { appTrial as trial } from './boot.ts'
import { type Client, wordsIn } from './client.ts'
import { addWorkspace } from './registry.ts'
import { during, type Feed, follow, type Frame } from './sockets.ts'

const source = 'packages/api/gateway/README.md'

export const prompts = (client: Client): Promise<Feed> => follow(client, '$events', {}, 'events.mux')

export function approvalOn({ sessionId }: Client, feed: Feed): Promise<Frame> {
  return feed.first(
    'an approval',
    ({ type, event, agentId, sessionId: id }) =>
      (type === 'approval/requested' || event === 'approval/request') && (agentId ?? id) === sessionId,
  )
}

export async function decide(client: Client, feed: Feed, asked: Frame, outcome: string): Promise<unknown> {
  const { eventId, rpcId, sessionId, approvalId } = asked
  if (eventId) {
    const fields = { clientId: feed.frames[0]?.clientId, eventId, outcome: { kind: 'result', value: outcome } }
    return client.ask(['$events/result', fields])
  }
  const result = { ok: true, value: { sessionId, approvalId, outcome } }
  return (await client.post('respond', { type: 'client-response', rpcId, result })).text()
}

/** Starts a turn in which the model asks to run a command outside the sandbox. */
export async function askToEscalate(client: Client): Promise<void> {
  const wish = { sandbox_permissions: 'danger-full-access', justification: 'The tide.' }
  client.script(callTool('bash', { command: 'echo ran > mark', description: 'Mark', ...wish }))
  await client.open()
  await client.prompt('Word one.')
}

export async function outcomeIn(client: Client): Promise<unknown[]> {
  const decided = ofType(await client.idle(), 'approval/decided').map(({ data }) => data.outcome)
  return [...decided, client.dsh.workspace.has(`${client.folder}/mark`)]
}

const isWithdrawal = ({ type }: Frame): boolean => type === 'cancel' || type === 'approval/resolved'

export default [
  trial({
    id: 'web/approvals',
    claim:
      'An approval is put to every open page, with its tool and reason. The first answer decides whether the command runs, and the other pages are told.',
    source,
    given: { outcomes: ['allowed-once', 'rejected'] },
    async act(client, { outcomes }) {
      const seen = { asked: [] as unknown[], outcomes: [] as unknown[] }
      for (const [index, outcome] of outcomes.entries()) {
        const own = client.neighbour(String(index))
        await during(prompts(own), (first) =>
          during(prompts(own), async (second) => {
            await askToEscalate(own)
            const asked = await approvalOn(own, first)
            const { toolName, reason } = (asked.request ?? asked) as Frame
            seen.asked.push([toolName, String(reason).includes('The tide.')])
            const late = await approvalOn(own, second)
            await decide(own, first, asked, outcome)
            await second.first('the other page to be told', isWithdrawal)
            await decide(own, second, late, 'allowed-once')
            seen.outcomes.push(await outcomeIn(own))
          }),
        )
      }
      return seen
    },
    expected: {
      asked: Array.from({ length: 2 }, () => ['bash', true]),
      outcomes: [
        ['allowed-once', true],
        ['rejected', false],
      ],
    },
    control: {
      why: 'Both are allowed.',
      given: { outcomes: ['allowed-once', 'allowed-once'] },
      mustFail: ['outcomes'],
    },
  }),

  trial({
    id: 'web/approval-waits',
    claim:
      'An approval waits for a page that opens later, and outlasts one that closes. Cancelling the turn withdraws it, and a late answer runs nothing.',
    source,
    given: { cancels: true },
    async act(client, { cancels }) {
      await askToEscalate(client)
      await until('the request', async () => ofType(await client.events(), 'approval/asked').length)
      await during(prompts(client), (feed) => approvalOn(client, feed))
      return during(prompts(client), async (feed) => {
        const asked = await approvalOn(client, feed)
        if (cancels) await client.session('cancel').then(() => feed.first('the withdrawal', isWithdrawal))
        await decide(client, feed, asked, 'allowed-once')
        return { outcome: await outcomeIn(client) }
      })
    },
    expected: { outcome: ['cancelled', false] },
    control: { why: 'The turn goes on.', given: { cancels: false }, mustFail: ['outcome'] },
  }),

  trial({
    id: 'web/live-events',
    claim: "A page that follows a session gets each new event once, in order, as the session's history then has it.",
    source,
    given: { watched: ['Word two.', 'Word three.'] },
    async act(client, { watched }) {
      const { sessionId } = client
      await client.open()
      const before = await client.say('Word one.')
      const request = { address: { kind: 'session', sessionId } }
      return during(follow(client, 'session/follow', { request }, 'events.mux'), async (feed) => {
        await feed.first('the start', (frame) => frame.type === 'snapshot' || frame.sessionId === sessionId)
        await (await client.neighbour('other').open()).say('Word other.')
        const added = (await client.say(...watched)).slice(before.length)
        const live = (): SessionEvent[] =>
          feed.frames.flatMap((frame) =>
            frame.event && (frame.sessionId ?? sessionId) === sessionId ? [frame.event as SessionEvent] : [],
          )
        await until('the events', () => live().length >= added.length)
        return { words: wordsIn(live()), same: JSON.stringify(live().slice(0, added.length)) === JSON.stringify(added) }
      })
    },
    expected: { words: ['two', 'three'], same: true },
    control: { why: 'One prompt is not sent.', given: { watched: ['Word two.'] }, mustFail: ['words'] },
  }),

  trial({
    id: 'web/live-status',
    claim: 'Every page is told of a new session, when it starts and stops running, and of the error that ends a turn.',
    source,
    given: { reply: { status: 400, message: 'No tide.' } as object },
    act: (client, { reply }) =>
      during(follow(client, '$events', {}, 'events.host'), async (feed) => {
        client.script(reply)
        await client.open()
        await client.say('Word one.')
        // This session's news comes after all of the first one's.
        const marker = await client.neighbour('marker').open()
        await feed.first('the marker', (frame) => JSON.stringify(frame).includes(marker.sessionId))
        const told = feed.frames
          .filter((frame) => JSON.stringify(frame).includes(`"${client.sessionId}"`))
          .flatMap(({ type, event = type, args, running, message }) => {
            const detail = Array.isArray(args) ? args[1] : (running ?? message)
            if (String(event).endsWith('error')) return String(detail).match(/No tide/) ?? 'another error'
            if (String(event).endsWith('status')) return detail ? 'runs' : 'rests'
            return String(event).endsWith('added') ? 'added' : []
          })
        return { told: told.filter((news, index) => news !== told[index - 1]) }
      }),
    expected: { told: ['added', 'runs', 'No tide', 'rests'] },
    control: { why: 'The turn succeeds.', given: { reply: { text: 'Noted.' } }, mustFail: ['told'] },
  }),

  trial({
    id: 'web/live-workspaces',
    claim: 'Every page is told when a workspace is added, renamed, moved or deleted, and when a session is archived.',
    source,
    given: { title: 'Pier' },
    async act(client, { title }) {
      await client.open()
      return during(follow(client, 'workspace/follow', {}, 'events.host'), async (feed) => {
        const { workspaceId } = await addWorkspace(client, 'jetty')
        await client.request('workspace/rename', { workspaceId, title })
        const slip = await addWorkspace(client, 'slip')
        await client.request('workspace/insertBefore', { workspaceId, beforeWorkspaceId: slip.workspaceId })
        await client.request('workspace/archiveSession', { sessionId: client.sessionId })
        await client.request('workspace/delete', { workspaceId })
        const { workspaceId: marker } = await addWorkspace(client, 'marker')
        await feed.first('the marker', (frame) => JSON.stringify(frame).includes(marker))
        const all = <Value>(key: string): Value[] =>
          feed.frames.flatMap((frame) => (key in frame ? [frame[key] as Value] : []))
        return {
          titles: all<{ title: string }>('workspace').map((workspace) => workspace.title),
          moved: all<string[]>('workspaceIds').some((ids) => ids[0] === workspaceId && ids[1] === slip.workspaceId),
          archived: all<string[]>('archivedSessionIds').map((ids) => ids.at(-1)),
          removed: all('workspaceId').map((id) => id === workspaceId),
        }
      })
    },
    expected: {
      titles: ['jetty', 'Pier', 'slip', 'marker'],
      moved: true,
      archived: ['session-web-live-workspaces'],
      removed: [true],
    },
    control: { why: 'The name stays.', given: { title: 'jetty' }, mustFail: ['titles'] },
  }),
]
