import { existsSync, symlinkSync } from 'node:fs'
import { until } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { appTrial as trial } from './boot.ts'
import { codeOf, endingsIn, spelt, wordsSent } from './client.ts'
import { addWorkspace, namesOf, type Sidebar, sidebarOf, type Workspace, workspacesOf } from './registry.ts'

const source = 'packages/workspace/workspace/README.md'

export default [
  trial({
    id: 'web/workspace-once',
    claim:
      'A folder is one workspace, named after it, also when it is added again through a link. A file or a missing path is refused.',
    source,
    given: { again: 'link' },
    async act(client, { again }) {
      client.write({ 'harbour/file': '', 'other/file': '' })
      symlinkSync('harbour', `${client.folder}/link`)
      const add = (name: string): Promise<{ created: boolean }> =>
        client.request('workspace/create', { path: `${client.folder}/${name}` })
      return {
        created: [(await add('harbour')).created, (await add(again)).created],
        refused: [await codeOf(add('harbour/file')), await codeOf(add('missing'))],
        titles: (await workspacesOf(client)).map(({ title }) => title),
      }
    },
    expected: (line) => ({
      created: [true, false],
      refused: Array(2).fill(spelt(line, 'workspace/invalid-path')),
      titles: ['harbour'],
    }),
    control: { why: 'Another folder is added.', given: { again: 'other' }, mustFail: ['created', 'titles'] },
  }),

  trial({
    id: 'web/workspace-names',
    claim: "A workspace takes a new name, trimmed, unless it is blank or another's. Its folder is not renamed.",
    source,
    given: { taken: 'north' },
    async act(client, { taken }) {
      await addWorkspace(client, 'north')
      const { workspaceId, path } = await addWorkspace(client, 'south')
      const answers = []
      for (const title of [' Quay ', 'Quay', ` ${taken}`, ' '])
        answers.push(await codeOf(client.request('workspace/rename', { workspaceId, title })))
      return { answers, titles: (await workspacesOf(client)).map(({ title }) => title), folder: existsSync(path) }
    },
    expected: (line) => ({
      answers: ['ok', 'ok', spelt(line, 'workspace/name-conflict'), spelt(line, 'gateway/bad-request')],
      titles: ['Quay', 'north'],
      folder: true,
    }),
    control: { why: 'The name is free.', given: { taken: 'west' }, mustFail: ['answers', 'titles'] },
  }),

  trial({
    id: 'web/workspace-order',
    claim: 'A new workspace comes first. One can be moved before another or to the end, but not before an unknown one.',
    source,
    given: { before: 'c' },
    async act(client, { before }) {
      const ids: Record<string, string> = { unknown: 'unknown' }
      for (const name of ['a', 'b', 'c']) ids[name] = (await addWorkspace(client, name)).workspaceId
      const order = async (): Promise<string> => (await workspacesOf(client)).map(({ title }) => title).join(' ')
      const move = async (name: string, other = ''): Promise<string[]> => [
        await codeOf(
          client.request('workspace/insertBefore', { workspaceId: ids[name], beforeWorkspaceId: ids[other] }),
        ),
        await order(),
      ]
      return { first: await order(), moves: [await move('a', before), await move('c'), await move('a', 'unknown')] }
    },
    expected: (line) => ({
      first: 'c b a',
      moves: [
        ['ok', 'a c b'],
        ['ok', 'a b c'],
        [spelt(line, 'workspace/not-found'), 'a b c'],
      ],
    }),
    control: { why: 'It is moved before another.', given: { before: 'b' }, mustFail: ['moves'] },
  }),

  trial({
    id: 'web/workspace-sessions',
    claim:
      'A session of a workspace works in its folder and comes first in it, as does its fork. Sessions can be moved within the workspace, and no stranger into it.',
    source,
    given: { stranger: 'x' },
    async act(client, { stranger }) {
      const { workspaceId, path } = await addWorkspace(client, 'dock')
      for (const name of ['a', 'b', 'c']) await client.neighbour(name).open({ workspaceId })
      await client.neighbour('x').open()
      const members = async (): Promise<string[] | undefined> => (await workspacesOf(client))[0]?.sessionIds
      const move = async (name: string, other?: string): Promise<string> => {
        const beforeSessionId = other && client.neighbour(other).sessionId
        const fields = { workspaceId, sessionId: client.neighbour(name).sessionId, beforeSessionId }
        return `${await codeOf(client.request('workspace/insertSessionBefore', fields))}: ${namesOf(client, await members())}`
      }
      const first = namesOf(client, await members())
      const moves = [await move('a', 'b'), await move('c'), await move(stranger), await move('a', stranger)]
      await client.neighbour('a').say('Word one.')
      const fork = await client.neighbour('a').fork()
      return {
        first,
        moves,
        fork: (await members())?.indexOf(fork.sessionId),
        folder: (await fork.summary())?.cwd === path,
      }
    },
    expected: (line) => ({
      first: 'c b a',
      moves: ['ok: c a b', 'ok: a b c', ...Array(2).fill(`${spelt(line, 'workspace/move-invalid')}: a b c`)],
      fork: 0,
      folder: true,
    }),
    control: { why: 'A member is moved.', given: { stranger: 'b' }, mustFail: ['moves'] },
  }),

  trial({
    id: 'web/workspace-delete',
    claim: 'Deleting a workspace takes it off the list, and leaves its files, its sessions and the other workspaces.',
    source,
    given: { deleted: 1 },
    async act(client, { deleted }) {
      const added: Workspace[] = [await addWorkspace(client, 'kept'), await addWorkspace(client, 'gone')]
      client.write({ 'gone/chart': 'Reef' })
      await client.open({ workspaceId: added[1]?.workspaceId })
      await client.say('Word one.')
      const remove = (): Promise<string> =>
        codeOf(client.request('workspace/delete', { workspaceId: added[deleted]?.workspaceId }))
      const answers = [await remove(), await remove()]
      await client.say('Word two.')
      return {
        answers,
        titles: (await workspacesOf(client)).map(({ title }) => title),
        left: [client.dsh.workspace.read(`${client.folder}/gone/chart`), wordsSent(client).at(-1)],
      }
    },
    expected: (line) => ({
      answers: ['ok', spelt(line, 'workspace/not-found')],
      titles: ['kept'],
      left: ['Reef', 'one two'],
    }),
    control: { why: 'The other is deleted.', given: { deleted: 0 }, mustFail: ['titles'] },
  }),

  trial({
    id: 'web/archive',
    claim: 'Archiving marks a session once, and keeps it in its workspace and in the list. An unknown one is refused.',
    source,
    given: { names: ['b', 'a', 'b', 'unknown'] },
    async act(client, { names }) {
      const { workspaceId } = await addWorkspace(client, 'store')
      for (const name of ['a', 'b', 'c']) await client.neighbour(name).open({ workspaceId })
      const answers = []
      for (const { sessionId } of names.map((name) => client.neighbour(name)))
        answers.push(await codeOf(client.request('workspace/archiveSession', { sessionId })))
      return {
        answers,
        archived: namesOf(client, (await sidebarOf(client)).archivedSessionIds),
        kept: [namesOf(client, (await workspacesOf(client))[0]?.sessionIds), !!(await client.neighbour('b').summary())],
      }
    },
    expected: (line) => ({
      answers: ['ok', 'ok', 'ok', spelt(line, 'session/not-found')],
      archived: 'b a',
      kept: ['c b a', true],
    }),
    control: { why: 'Another is archived.', given: { names: ['c'] }, mustFail: ['answers', 'archived'] },
  }),

  trial({
    id: 'web/archive-stops-work',
    claim:
      'A running session is archived only with `stopActivity`, which aborts its turn. It then reaches no model until it is taken out again.',
    source,
    needs: ['web', 'web-pins'],
    given: { method: 'archiveSession' },
    async act(client, { method }) {
      const { sessionId } = client
      const held = hold('Held.')
      client.script(held.reply)
      await client.open()
      await client.prompt('Word one.')
      await until('the first request', () => client.requests.length)
      const answers = []
      for (const stopActivity of [false, true])
        answers.push(await codeOf(client.request(`workspace/${method}`, { sessionId, stopActivity })))
      held.release()
      await client.idle()
      await client.say('Word two.')
      const asked = client.requests.length
      await client.request('workspace/unarchiveSession', { sessionId })
      return { answers, asked, turns: endingsIn(await client.say('Word three.')) }
    },
    expected: { answers: ['workspace/session-active', 'ok'], asked: 1, turns: ['aborted', 'blocked', 'completed'] },
    control: { why: 'It is only pinned.', given: { method: 'pinSession' }, mustFail: ['answers', 'asked', 'turns'] },
  }),

  trial({
    id: 'web/pins',
    claim:
      'The session pinned last comes first. Unpinning or archiving takes a pin off, and an archived session takes none.',
    source,
    needs: ['web', 'web-pins'],
    given: { third: 'archive' },
    async act(client, { third }) {
      for (const name of ['a', 'b', 'c']) await client.neighbour(name).open()
      const pins = []
      for (const step of ['pin a', 'pin b', 'pin c', 'pin a', 'unpin b', `${third} c`, 'pin c', 'pin unknown']) {
        const [verb, name = ''] = step.split(' ')
        const { sessionId } = client.neighbour(name)
        const code = await codeOf(client.request<Sidebar>(`workspace/${verb}Session`, { sessionId }))
        pins.push(code === 'ok' ? namesOf(client, (await sidebarOf(client)).pinnedSessionIds) : code)
      }
      return { pins }
    },
    expected: { pins: ['a', 'b a', 'c b a', 'c b a', 'c a', 'a', 'gateway/bad-request', 'session/not-found'] },
    control: { why: 'None is archived.', given: { third: 'unpin' }, mustFail: ['pins'] },
  }),
]
