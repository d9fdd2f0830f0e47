import { rmSync } from 'node:fs'
import { appTrial as trial, extendedTrial } from './boot.ts'
import { codeOf, spelt } from './client.ts'
import { insideApp } from './inside.ts'
import { addWorkspace, namesOf, workspacesOf } from './registry.ts'

const source = 'packages/workspace/workspace/README.md'

interface Entity {
  sessionIds: string[]
  attachSession(id: string): Promise<void>
  detachSession(id: string): Promise<void>
  status(): Promise<string>
}

interface Inside {
  services: { workspaceRegistry: { resolveByPath(path: string): Promise<Entity>; get(id: string): Entity } }
  outcome(work: () => unknown, words?: RegExp): Promise<string>
}

export default [
  trial({
    id: 'web/workspace-no-moves',
    claim:
      'A workspace or a session that is moved before itself stays where it is. An unknown workspace cannot be moved, renamed or sorted.',
    source,
    given: { movesAway: false },
    async act(client, { movesAway }) {
      const ids = []
      for (const name of ['a', 'b', 'c']) ids.push((await addWorkspace(client, name)).workspaceId)
      const [, workspaceId] = ids
      const sessions = ['x', 'y', 'z'].map((name) => client.neighbour(name))
      for (const session of sessions) await session.open({ workspaceId, agentPreset: 'minimal' })
      const move = { sessionId: sessions[2]?.sessionId, beforeSessionId: sessions[movesAway ? 0 : 2]?.sessionId }
      await client.request('workspace/insertBefore', { workspaceId: ids[2], beforeWorkspaceId: ids[movesAway ? 0 : 2] })
      await client.request('workspace/insertSessionBefore', { workspaceId, ...move })
      const unknown = (method: string, fields?: object): Promise<string> =>
        codeOf(client.request(`workspace/${method}`, { workspaceId: 'unknown', ...fields }))
      return {
        order: (await workspacesOf(client)).map(({ title, sessionIds }) => `${title} ${namesOf(client, sessionIds)}`),
        refused: [
          await unknown('insertBefore'),
          await unknown('rename', { title: 'Quay' }),
          await unknown('insertSessionBefore', move),
        ],
      }
    },
    expected: (line) => ({
      order: ['c ', 'b z y x', 'a '],
      refused: Array(3).fill(spelt(line, 'workspace/not-found')),
    }),
    control: { why: 'They are moved before others.', given: { movesAway: true }, mustFail: ['order'] },
  }),

  extendedTrial({
    id: 'web/workspace-members',
    claim:
      'A plugin can put a session into the workspace of its own folder, once, and into no other, and take it out. A workspace tells when its folder is gone.',
    source,
    given: { elsewhere: 'other' },
    async act(client, { elsewhere }) {
      const { workspaceId, path } = await addWorkspace(client, 'cove')
      const folders = { a: path, b: path, x: `${client.folder}/${elsewhere}` }
      for (const [name, cwd] of Object.entries(folders))
        await client.neighbour(name).open({ cwd, agentPreset: 'minimal' })
      const steps = await insideApp(
        client,
        async ({ services, outcome }: Inside, given) => {
          const workspace = await services.workspaceRegistry.resolveByPath(`${given.path}/.`)
          const seen = [await workspace.status()]
          for (const step of ['+a', '+b', '+a', '+x', '+unknown', '-b']) {
            const method = step.startsWith('+') ? 'attachSession' : 'detachSession'
            const answer = await outcome(() => workspace[method](given.prefix + step.slice(1)), /cannot/)
            seen.push(`${answer} ${workspace.sessionIds.map((id) => id.at(-1)).join('')}`)
          }
          return seen
        },
        { path, prefix: `${client.sessionId}-` },
      )
      rmSync(path, { recursive: true })
      const status = ({ services }: Inside, id: string): Promise<string> => services.workspaceRegistry.get(id).status()
      return { steps, gone: await insideApp(client, status, workspaceId) }
    },
    expected: { steps: ['ok', 'ok a', 'ok ba', 'ok ba', 'cannot ba', 'cannot ba', 'ok a'], gone: 'missing-dir' },
    control: { why: 'All are in its folder.', given: { elsewhere: 'cove' }, mustFail: ['steps'] },
  }),
]
