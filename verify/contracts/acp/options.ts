import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { INVALID_PARAMS, PROVIDER, editorTrial as trial } from './boot.ts'
import { SOURCE as source } from './editor.ts'

const valueOf = (model: string): string => JSON.stringify([PROVIDER, model])
const current = ({ configOptions }: Data): unknown[] => configOptions.map(({ currentValue }: Data) => currentValue)

export default [
  trial({
    id: 'acp/options-offered',
    claim:
      "A new session comes with two choices: each provider's models, and the reasoning efforts of the current one.",
    source,
    needs: ['acp', 'acp-options'],
    async act(editor) {
      const { configOptions } = await editor.call('newSession', { cwd: editor.cwd, mcpServers: [] })
      const [model, effort] = configOptions
      return {
        kinds: configOptions.map(({ id, category, type }: Data) => [id, category, type]),
        current: current({ configOptions }),
        models: model.options,
        efforts: effort?.options.map(({ value, name }: Data) => [value, name]),
      }
    },
    expected: {
      kinds: [
        ['model', 'model', 'select'],
        ['reasoning_effort', 'thought_level', 'select'],
      ],
      current: [valueOf('seeing'), 'high'],
      models: [
        {
          group: PROVIDER,
          name: 'DeepSeek',
          options: [
            { value: valueOf('seeing'), name: 'Seeing', description: 'Sees.' },
            { value: valueOf('blind'), name: 'Blind' },
          ],
        },
      ],
      efforts: [
        ['off', 'Off'],
        ['low', 'Low'],
        ['high', 'High'],
        ['max', 'Max'],
      ],
    },
    control: { why: 'The adapter lists its stock models.', setup: { adapterConfig: {} }, mustFail: ['models'] },
  }),

  trial({
    id: 'acp/options-chosen',
    claim:
      'A chosen model and effort hold for that session alone, also after it is resumed. An unknown choice gets -32602 and changes nothing.',
    source,
    needs: ['acp', 'acp-options'],
    given: { model: 'blind' },
    async act(editor, { model }) {
      const sessionId = await editor.open()
      const sent = async (session: string): Promise<unknown[]> => {
        const request = await editor.turn(session)
        return [request.model, (request.params as Data).output_config?.effort]
      }
      const before = await sent(sessionId)
      await editor.call('setSessionConfigOption', { sessionId, configId: 'model', value: valueOf(model) })
      const answer = await editor.call('setSessionConfigOption', {
        sessionId,
        configId: 'reasoning_effort',
        value: 'low',
      })
      const unknown = [
        ['model', valueOf('unlisted')],
        ['reasoning_effort', 'medium'],
        ['reasoning_effort', ''],
        ['colour', 'low'],
      ]
      const refused = await inTurn(unknown, ([configId, value]) =>
        editor.codeOf('setSessionConfigOption', { sessionId, configId, value }),
      )
      const [after, other] = [await sent(sessionId), await sent(await editor.open())]
      await editor.call('closeSession', { sessionId })
      const resumed = await editor.call('resumeSession', { sessionId, cwd: editor.cwd })
      return {
        before,
        answer: current(answer),
        refused,
        after,
        other,
        resumed: [current(resumed), await sent(sessionId)],
      }
    },
    expected: {
      before: ['seeing', 'high'],
      answer: [valueOf('blind'), 'low'],
      refused: Array(4).fill(INVALID_PARAMS),
      after: ['blind', 'low'],
      other: ['seeing', 'high'],
      resumed: [
        [valueOf('blind'), 'low'],
        ['blind', 'low'],
      ],
    },
    control: { why: 'The model stays.', given: { model: 'seeing' }, mustFail: ['answer', 'after', 'resumed'] },
  }),

  trial({
    id: 'acp/list-pages',
    claim:
      "`session/list` gives one folder's closed sessions, newest first, a page at a time. A cursor that it did not give gets -32602.",
    source,
    needs: ['acp', 'acp-resume'],
    given: { count: 4 },
    async act(editor, { count }) {
      const { cwd } = editor
      const ids = await inTurn([...Array(count).fill(cwd), editor.dsh.workspace.path], async (folder) => {
        const sessionId = await editor.open({ cwd: folder })
        await editor.turn(sessionId)
        await editor.call('closeSession', { sessionId })
        return sessionId
      })
      const first = await editor.call('listSessions', { cwd })
      const second = await editor.call('listSessions', { cwd, cursor: first.nextCursor })
      const forged = ['{}', '[1]', '[1,"a",2]', '[-1,"a"]', '[1.5,"a"]', '["1","a"]', '[1,""]', '[1,2]', '[1, "a"]']
      const cursors = ['?', ...forged.map((json) => Buffer.from(json).toString('base64url'))]
      return {
        pages: [first, second].map(({ sessions }) => sessions.map(({ sessionId }: Data) => ids.indexOf(sessionId))),
        folder: first.sessions[0]?.cwd === cwd,
        more: [first, second].map((page) => 'nextCursor' in page),
        cursors: await inTurn(cursors, (cursor) => editor.codeOf('listSessions', { cursor })),
        folders: [
          await editor.codeOf('listSessions', { cwd: 'project' }),
          await editor.codeOf('newSession', { cwd, mcpServers: [], additionalDirectories: [cwd] }),
          await editor.codeOf('newSession', { cwd, mcpServers: [], additionalDirectories: [] }),
        ],
      }
    },
    expected: {
      pages: [
        [3, 2],
        [1, 0],
      ],
      folder: true,
      more: [true, false],
      cursors: Array(10).fill(INVALID_PARAMS),
      folders: [INVALID_PARAMS, INVALID_PARAMS, 'ok'],
    },
    control: { why: 'There is a fifth session.', given: { count: 5 }, mustFail: ['pages', 'more'] },
  }),
]
