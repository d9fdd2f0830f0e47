import { ofType } from '../../support/core/events.ts'
import { extendedTrial as trial } from './boot.ts'
import { insideApp } from './inside.ts'
import { addWorkspace } from './registry.ts'
import { openMinimal } from './session-details.ts'

const source = 'packages/api/remote-access/README.md'

type Item = Record<string, never>

interface Services {
  connection: { createPeer(options: object): { dispose(): Promise<void> } }
  remoteAccess: { registerPolicy(kind: string, policy: object): () => void; invalidate(principal?: object): void }
  typertGateway: {
    invoke(request: object): Promise<Item>
    wireStream: { open(...all: unknown[]): Promise<AsyncIterableIterator<Item>> }
  }
  sessionController: { rename(request: object): Promise<unknown> }
  workspaceRegistry: { pinSession(id: string): Promise<void> }
}

type Inside = { ctx: object; services: Services; outcome(work: () => unknown, words?: RegExp): Promise<string> }

export default [
  trial({
    id: 'web/guest-calls',
    claim:
      "A guest's history, commands, files and search reach only the sessions that are bound, however the call names them. A guest's prompt is logged as theirs, and a kind has one policy.",
    source,
    needs: ['web', 'remote-access'],
    given: { bound: ['a'] },
    async act(client, { bound }) {
      const [a, b] = [client.neighbour('a'), client.neighbour('b')]
      for (const session of [a, b]) await (await openMinimal(session)).say('Samphire.')
      const given = { ids: [a.sessionId, b.sessionId], bound: bound.map((name) => client.neighbour(name).sessionId) }
      const seen = await insideApp(
        client,
        async ({ services, outcome }: Inside, { ids, bound: own }) => {
          const content = [{ type: 'text', text: 'Word guest.' }]
          const calls: Record<string, (sessionId: string) => object> = {
            'session/page': (sessionId) => ({ request: { address: { kind: 'session', sessionId }, throughSeq: 0 } }),
            'commands/list': (agentId) => ({ agentId }),
            'workspaceFiles/list': (workspaceFileScopeId) => ({ workspaceFileScopeId, path: '.' }),
            'session/prompt': (sessionId) => ({ request: { sessionId, requestId: 'guest', mode: 'queue', content } }),
          }
          const role = { actions: [...Object.keys(calls), 'session/search'] }
          const resources = [{ kind: 'global' }, ...own.map((id) => ({ kind: 'session', id }))]
          const policy = { bindings: () => resources.map((resource) => ({ resource, role })) }
          const unregister = services.remoteAccess.registerPolicy('visitor', policy)
          const peer = services.connection.createPeer({ principal: { kind: 'visitor', name: 'Ann' } })
          const call = (endpoint: string, args: object): Promise<Item> => {
            const [namespace, method] = endpoint.split('/')
            return services.typertGateway.invoke({ namespace, method, args, peer })
          }
          const answers = []
          for (const [endpoint, argsOf] of Object.entries(calls))
            for (const id of ids) answers.push(await outcome(() => call(endpoint, argsOf(id))))
          const search = (): Promise<Item> => call('session/search', { request: { query: 'Samphire' } })
          const found = ((await search()).items as unknown as Item[]).map(({ sessionId }) => sessionId)
          const second = await outcome(() => services.remoteAccess.registerPolicy('visitor', policy), /already/)
          unregister()
          const after = [await outcome(search), await peer.dispose().then(() => outcome(search))]
          return { answers, found, second, after }
        },
        given,
      )
      await b.idle()
      return {
        ...seen,
        askers: ofType(await a.idle(), 'user/message').flatMap(({ data }) => data.source.principal ?? []),
      }
    },
    expected: {
      answers: Array.from({ length: 4 }, () => ['ok', 'remote-access/denied']).flat(),
      found: ['session-web-guest-calls-a'],
      second: 'already',
      after: ['remote-access/denied', 'gateway/peer-disposed'],
      askers: [{ kind: 'visitor', name: 'Ann' }],
    },
    control: { why: 'Both sessions are bound.', given: { bound: ['a', 'b'] }, mustFail: ['answers', 'found'] },
  }),

  trial({
    id: 'web/guest-streams',
    claim:
      "A guest's sidebar, titles and notices tell of bound workspaces and sessions only. The guest is told what they may do, and each change of that.",
    source,
    needs: ['web', 'remote-access'],
    given: { bound: ['a'] },
    async act(client, { bound }) {
      const { workspaceId } = await addWorkspace(client, 'shared')
      await addWorkspace(client, 'private')
      for (const name of ['a', 'b']) await client.neighbour(name).open({ workspaceId, agentPreset: 'minimal' })
      return insideApp(
        client,
        async ({ ctx, services }: Inside, { prefix, workspaceId: id, bound: own }) => {
          const notices = ['activity', 'status', 'error'].map((name) => `api-session/${name}`)
          const role = { actions: ['workspace/follow', 'session/control', ...notices.map((name) => `event:${name}`)] }
          const sessions = own.map((name) => ({ kind: 'session', id: prefix + name }))
          let held = [{ kind: 'global' }, { kind: 'workspace', id }, ...sessions].map((resource) => ({
            resource,
            role,
          }))
          const unregister = services.remoteAccess.registerPolicy('viewer', { bindings: () => held })
          const peer = services.connection.createPeer({ principal: { kind: 'viewer' } })
          const stop = new AbortController()
          const open = (endpoint: string): Promise<AsyncIterableIterator<Item>> =>
            services.typertGateway.wireStream.open(endpoint, { args: {} }, (async function* () {})(), peer, stop.signal)
          const next = async (stream: AsyncIterator<Item>): Promise<Item> => (await stream.next()).value
          const named = async (stream: AsyncIterator<Item>): Promise<unknown> =>
            JSON.stringify(await next(stream))
              .match(/(?<=-streams-)[ab](?=")|(?<=")(shared|private)(?=")/g)
              ?.join(' ')
          try {
            const streams = await Promise.all(['workspace/follow', 'session/control', '$events'].map(open))
            const starts = await Promise.all(streams.map(named))
            // The other session's news always comes first.
            for (const sessionId of [`${prefix}b`, `${prefix}a`]) {
              await services.workspaceRegistry.pinSession(sessionId)
              await services.sessionController.rename({ sessionId, title: 'Tides' })
              for (const name of notices) (ctx as { emit(...all: unknown[]): void }).emit(name, sessionId, false)
            }
            const news = []
            for (const at of [0, 0, 1, 2, 2, 2]) news.push(await named(streams[at] as AsyncIterator<Item>))
            const rights = await open('remoteAccess/follow')
            const { owner, grants } = await next(rights)
            held = [{ resource: { kind: 'global' }, role: { actions: ['session/list'] } }, ...held.slice(2)]
            services.remoteAccess.invalidate({ kind: 'viewer' })
            const changes = [await next(rights), await next(rights)]
            return {
              starts,
              news,
              rights: [owner, (grants as unknown as Item[]).map(({ actions }) => String(actions))],
              changes: JSON.parse(JSON.stringify(changes).replace(id, 'shared')) as unknown,
            }
          } finally {
            stop.abort()
            unregister()
            await peer.dispose()
          }
        },
        { prefix: `${client.sessionId}-`, workspaceId, bound },
      )
    },
    expected: {
      starts: ['shared a', 'a', null],
      news: [null, 'a', 'a', 'a', 'a', 'a'],
      rights: [false, Array(3).fill('session/control,workspace/follow')],
      changes: [
        { type: 'upsert', grant: { resource: { kind: 'global' }, actions: ['session/list'] } },
        { type: 'remove', resource: { kind: 'workspace', id: 'shared' } },
      ],
    },
    control: { why: 'Both sessions are bound.', given: { bound: ['a', 'b'] }, mustFail: ['starts', 'news'] },
  }),
]
