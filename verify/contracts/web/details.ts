import { basename } from 'node:path'
import { ofType } from '../../support/core/events.ts'
import { appTrial as trial } from './boot.ts'
import { codeOf } from './client.ts'

export default [
  trial({
    id: 'web/preset-order',
    claim: 'The stock presets are listed in their own order, with `standard` as the only default.',
    source: 'packages/preset/agent-presets/README.md',
    given: { flag: 'isDefault' },
    async act(client, { flag }) {
      type Presets = { presets: Record<string, unknown>[] }
      const { presets } = await client.ask<Presets>(['agentPresets/list'], ['agentPreset.list'])
      const stock = presets.filter(({ trust }) => trust !== 'user')
      return { ids: stock.map(({ id }) => id), defaults: stock.filter((one) => one[flag]).map(({ id }) => id) }
    },
    expected: (line) => ({
      ids: ['standard', line.pick({ '0.2': 'ptc', '0.1': 'code' }), 'minimal', 'cordis'],
      defaults: ['standard'],
    }),
    control: { why: 'Another flag is read.', given: { flag: 'broken' }, mustFail: ['defaults'] },
  }),

  trial({
    id: 'web/terminal-details',
    claim:
      'A new terminal is named after its shell and has the size asked for. It takes a new name, but no odd id and no shell that is not on offer.',
    source: 'packages/api/terminal-controller/README.md',
    needs: ['web', 'web-terminal'],
    given: { title: 'Deck' },
    async act(client, { title }) {
      type Info = Record<string, unknown> & { shell: { name: string; path: string } }
      const { sessionId } = await client.open()
      const ask = <Value>(method: string, fields: object = {}): Promise<Value> =>
        client.ask([`terminal/${method}`, { agentId: sessionId, ...fields }])
      const create = (fields: object): Promise<Info> =>
        ask('create', { request: { id: 'one', cols: 70, rows: 20, ...fields } })
      const refused = [await codeOf(create({ id: 'a/b' })), await codeOf(create({ id: 'two', shellPath: '/none' }))]
      const { shell, title: first, cwd, ...info } = await create({})
      await ask('rename', { id: 'one', title })
      const open = await client.ask<Info[]>(['terminal/list', { sessionId }])
      const { maxCols, maxRows } = await ask<Info>('environment')
      await ask('close', { id: 'one' })
      return {
        refused,
        info: { ...info, folder: basename(String(cwd)) },
        titles: [first === basename(shell.path), ...open.map((one) => one.title)],
        limits: [maxCols, maxRows],
      }
    },
    expected: {
      refused: ['gateway/internal', 'gateway/internal'],
      info: { id: 'one', cols: 70, rows: 20, state: 'running', exitCode: null, folder: 'session-web-terminal-details' },
      titles: [true, 'Deck'],
      limits: [500, 200],
    },
    control: { why: 'It gets another name.', given: { title: 'Hold' }, mustFail: ['titles'] },
  }),

  trial({
    id: 'web/workspace-times',
    claim:
      'A workspace has the time when it was added, which a new name does not change, and the time of its last change.',
    source: 'packages/workspace/workspace/README.md',
    given: { kept: 'createdAt' },
    async act(client, { kept }) {
      type Answer = { workspace: Record<string, string> }
      const { workspace: added } = await client.request<Answer>('workspace/create', { path: client.folder })
      const rename = { workspaceId: added.workspaceId, title: 'Timed' }
      const { workspace: renamed } = await client.request<Answer>('workspace/rename', rename)
      const times = [added.createdAt, added.updatedAt, renamed.updatedAt].map((time) => new Date(time ?? '').getTime())
      return {
        kept: kept in added && added[kept] === renamed[kept],
        ordered: times.every((time, at) => time >= (times[at - 1] ?? 0)),
      }
    },
    expected: { kept: true, ordered: true },
    control: { why: 'The name is compared.', given: { kept: 'title' }, mustFail: ['kept'] },
  }),

  trial({
    id: 'web/session-feedback',
    claim:
      "The page's feedback on a session is logged there, trimmed, and blank text is left out. An unknown session is refused.",
    source: 'packages/feedback/command-feedback/README.md',
    needs: ['web', 'web-feedback'],
    given: { text: ' Slow. ' },
    async act(client, { text }) {
      const { sessionId } = await client.open()
      const answers = []
      for (const fields of [{ text, category: 'other' }, { text: ' ' }, { sessionId: 'unknown' }])
        answers.push(await client.request('sessionFeedback/record', { sessionId, ...fields }))
      return { answers, logged: ofType(await client.events(), 'feedback/record').map(({ data }) => data) }
    },
    expected: {
      answers: [
        { ok: true, value: { recorded: true } },
        { ok: true, value: { recorded: true } },
        { ok: false, error: { code: 'session-not-found', sessionId: 'unknown' } },
      ],
      logged: [{ text: 'Slow.', category: 'other' }, {}],
    },
    control: { why: 'Both texts are blank.', given: { text: '' }, mustFail: ['logged'] },
  }),
]
