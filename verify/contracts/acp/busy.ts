import { mkdirSync, symlinkSync } from 'node:fs'
import { callTool, until } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { notesOf } from '../../support/core/notes.ts'
import { insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { Editor, editorTrial, INVALID_PARAMS, PROVIDER, text } from './boot.ts'
import { chunksOf, SOURCE as source } from './editor.ts'

const trial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.subagents, 'approval'],
    patches: [insert(pluginRow('policy/gate'), pluginRow('json-stream/doorman'), markersRow('deploy'))],
  }),
  needs: ['acp'],
  async start({ dsh }) {
    const acp = await dsh.acp()
    return (name) => new Editor(dsh, acp, name)
  },
})

const delegate = callTool('subagent', { description: 'A job', prompt: 'Child task.' })

/** The parent gives these replies, and each child that one. Gives a way to wait until a child has asked. */
function script({ dsh }: Editor, replies: Reply[], child: Reply): () => Promise<unknown> {
  let hasAsked = false
  dsh.model.script(({ messages }) =>
    messages[0]?.text.startsWith('Child task.') ? ((hasAsked = true), child) : (replies.shift() ?? 'Heard.'),
  )
  return () => until('the child to start', () => hasAsked)
}

export default [
  trial({
    id: 'acp/permission-cancelled',
    claim:
      'A call whose permission request the client cancels does not run, and the model is told that it was cancelled.',
    source,
    given: { answer: 'none' },
    async act(editor, { answer }) {
      editor.acp.answer = answer as never
      const { results } = await editor.turn(await editor.open(), [callTool('deploy', { text: 'ask first' })])
      return { told: /cancelled|rejected/.exec(results[0]?.text ?? '')?.[0], ran: notesOf(editor.dsh)('deploy') }
    },
    expected: { told: 'cancelled', ran: [] },
    control: { why: 'The client allows it.', given: { answer: 'allow_once' }, mustFail: ['told', 'ran'] },
  }),

  trial({
    id: 'acp/permission-unknown-option',
    claim: 'A call does not run if the client answers with an option that it was not offered.',
    source,
    given: { optionId: 'allow-always' },
    async act(editor, { optionId }) {
      const { acp, dsh } = editor
      const before = notesOf(dsh)('deploy').length
      // The driver reads `answer` once it has kept the request, and replies with the id of the option of that kind.
      Object.defineProperty(acp, 'answer', {
        get: () => Object.assign(acp.permissionRequests.at(-1)?.options[0] ?? { kind: '' }, { optionId }).kind,
      })
      try {
        const { results } = await editor.turn(await editor.open(), [callTool('deploy', { text: 'ask first' })])
        return {
          told: /cancelled|rejected/.exec(results[0]?.text ?? '')?.[0],
          ran: notesOf(dsh)('deploy').length - before,
        }
      } finally {
        Object.defineProperty(acp, 'answer', { value: 'reject_once', writable: true })
      }
    },
    expected: { told: 'rejected', ran: 0 },
    control: {
      why: 'The option is the one that allows.',
      given: { optionId: 'allow-once' },
      mustFail: ['told', 'ran'],
    },
  }),

  trial({
    id: 'acp/blocked-prompt',
    claim:
      'A prompt that a plugin rejects ends with `end_turn` and no answer, and `cancel` for an unknown session is ignored.',
    source,
    given: { task: 'Do the forbidden.' },
    async act(editor, { task }) {
      const sessionId = await editor.open()
      editor.dsh.model.script(() => 'Done.')
      await editor.acp.connection.cancel({ sessionId: 'nobody' })
      return { stop: await editor.acp.prompt(sessionId, task), chunks: chunksOf(editor.acp, sessionId) }
    },
    expected: { stop: 'end_turn', chunks: [] },
    control: { why: 'The plugin lets it in.', given: { task: 'Hi.' }, mustFail: ['chunks'] },
  }),

  trial({
    id: 'acp/prompt-waits-for-children',
    claim:
      "A prompt is answered once its children have finished and the parent has replied. A child's words are not sent, and its session is neither listed nor resumed.",
    source,
    needs: ['acp', 'acp-resume', 'subagent-activations'],
    given: { opening: delegate as Reply },
    async act(editor, { opening }) {
      const { cwd, acp, dsh } = editor
      const sessionId = await editor.open()
      script(editor, [opening, 'Waiting.'], () =>
        until('the first answer', () => chunksOf(acp, sessionId).length).then(() => 'Calm.'),
      )
      await acp.prompt(sessionId, 'Go.')
      const chunks = chunksOf(acp, sessionId)
      await editor.call('closeSession', { sessionId })
      const child = /started subagent (\S+)/.exec(
        dsh.model.requests.at(-1)?.messages.find(({ role }) => role === 'tool')?.text ?? '',
      )?.[1]
      const { sessions } = await editor.call('listSessions', { cwd })
      return {
        chunks,
        leaked: JSON.stringify(acp.updates).includes('Calm.'),
        listed: sessions.map((one: Data) => one.sessionId === sessionId),
        resumed: child && (await editor.codeOf('resumeSession', { sessionId: child, cwd })),
      }
    },
    expected: { chunks: ['Waiting.', 'Heard.'], leaked: false, listed: [true], resumed: INVALID_PARAMS },
    control: { why: 'No child is started.', given: { opening: 'Waiting.' }, mustFail: ['chunks', 'resumed'] },
  }),

  trial({
    id: 'acp/close-while-busy',
    claim: '`session/close` ends an open prompt as `cancelled`, and stops the children at work before it answers.',
    source,
    needs: ['acp', 'acp-resume', 'subagent-activations'],
    given: { child: { text: 'Working', hang: true } as Reply },
    async act(editor, { child }) {
      const sessionId = await editor.open()
      const childAsked = script(editor, [delegate, { text: 'Waiting', hang: true }], child)
      const open = editor.acp.prompt(sessionId, 'Go.')
      await childAsked()
      if (typeof child === 'string') await until('its end', () => endOf(editor, sessionId))
      await editor.call('closeSession', { sessionId })
      return { stop: await open, child: endOf(editor, sessionId) }
    },
    expected: { stop: 'cancelled', child: 'aborted' },
    control: { why: 'The child has finished by then.', given: { child: 'Calm.' }, mustFail: ['child'] },
  }),

  editorTrial({
    id: 'acp/options-wait-for-next-prompt',
    claim: 'A model that is chosen during a prompt holds from the next prompt, and not for the rest of this one.',
    source,
    needs: ['acp', 'acp-options'],
    given: { model: 'blind' },
    async act(editor, { model }) {
      const sessionId = await editor.open()
      const choose = (): Promise<unknown> =>
        editor.call('setSessionConfigOption', {
          sessionId,
          configId: 'model',
          value: JSON.stringify([PROVIDER, model]),
        })
      const during = await editor.turn(sessionId, [() => choose().then(() => callTool('look'))])
      return { models: [during.model, (await editor.turn(sessionId, [], [text('More.')])).model] }
    },
    expected: { models: ['seeing', 'blind'] },
    control: { why: 'The model stays.', given: { model: 'seeing' }, mustFail: ['models'] },
  }),

  editorTrial({
    id: 'acp/list-one-folder',
    claim: 'The sessions of a folder do not include those of one inside it, or of one whose name only starts the same.',
    source,
    needs: ['acp', 'acp-resume'],
    given: { endings: ['', '/inner', '-two'] },
    async act(editor, { endings }) {
      for (const cwd of endings.map((ending) => editor.cwd + ending)) {
        mkdirSync(cwd, { recursive: true })
        await editor.call('closeSession', { sessionId: await editor.open({ cwd }) })
      }
      const { sessions } = await editor.call('listSessions', { cwd: editor.cwd })
      return { endings: sessions.map(({ cwd }: Data) => cwd.slice(editor.cwd.length)) }
    },
    expected: { endings: [''] },
    control: { why: 'Two are of that folder.', given: { endings: ['', ''] }, mustFail: ['endings'] },
  }),

  editorTrial({
    id: 'acp/resume-through-link',
    claim:
      'A session is listed and resumed through a link to its folder, even if it has had no prompt. Of two resumes at once, one is refused.',
    source,
    needs: ['acp', 'acp-resume'],
    given: { target: '' },
    async act(editor, { target }) {
      const sessionId = await editor.open()
      await editor.call('closeSession', { sessionId })
      const cwd = `${editor.cwd}-link`
      symlinkSync(`${editor.cwd}/${target}`, cwd)
      const { sessions } = await editor.call('listSessions', { cwd })
      const resume = (): Promise<unknown> => editor.codeOf('resumeSession', { sessionId, cwd })
      return { listed: sessions.length, resumes: (await Promise.all([resume(), resume()])).map(String).toSorted() }
    },
    expected: { listed: 1, resumes: [String(INVALID_PARAMS), 'ok'] },
    control: { why: 'The link leads to another folder.', given: { target: '..' }, mustFail: ['resumes'] },
  }),
]

/** How the turn of a session's child ended, as far as it is stored. */
function endOf({ dsh }: Editor, parent: string): unknown {
  const child = dsh.sessions().find(({ header }) => header.parentSession === parent)
  return child?.events.find(({ type }) => type === 'turn/end')?.data.reason.kind
}
