import { defineContract, defineScene } from 'dsh-kit'
import { type Rejection, rejectionOf } from '../../support/core/outcomes.ts'
import { SOURCE as source } from './editor.ts'

const refused = defineScene({
  setup: { profile: 'bare', model: ({ user }) => (user === 'Fail.' ? { status: 401, message: 'no entry' } : 'Fine.') },
  given: { task: 'Fail.', blank: ' ', loads: true },
  async play({ dsh, given }) {
    const acp = await dsh.acp()
    const { connection } = acp
    const errorOf = (call: Promise<unknown>): Promise<Rejection | undefined> =>
      acp.process.during('an answer', rejectionOf(call))
    const sessionId = await acp.newSession()
    const session = { sessionId, cwd: dsh.workspace.path, mcpServers: [] }

    const invalid = {
      relativeFolder: await errorOf(connection.newSession({ cwd: 'project', mcpServers: [] })),
      unknownSession: await errorOf(acp.prompt('nope', 'Hi.')),
      blankPrompt: await errorOf(acp.prompt(sessionId, given.blank)),
      audio: await errorOf(
        connection.prompt({
          sessionId,
          prompt: [
            { type: 'text', text: 'Listen.' },
            { type: 'audio', mimeType: 'audio/wav', data: '' },
          ],
        }),
      ),
    }
    const requestsByThen = dsh.model.requests.length
    const load = await errorOf(given.loads ? connection.loadSession(session) : connection.newSession(session))
    const failed = await errorOf(acp.prompt(sessionId, given.task))
    return { invalid, requestsByThen, load, failed, afterwards: await acp.prompt(sessionId, 'Again.').catch(String) }
  },
})

export default [
  defineContract({
    id: 'acp/provider-error-rejects',
    claim:
      "When the provider fails, the prompt is rejected with -32603 and the provider's message. The session lives on.",
    source,
    needs: ['acp'],
    scene: refused,
    judge({ seen: { failed, afterwards }, check }) {
      check('code').equal(failed?.code, -32603)
      check('message').matches(failed?.message, /turn failed: .*no entry/)
      check('next-prompt').equal(afterwards, 'end_turn')
    },
    control: { why: 'The provider answers.', given: { task: 'Hi.' }, mustFail: ['code', 'message'] },
  }),

  defineContract({
    id: 'acp/invalid-params',
    claim: 'A relative folder, an unknown session, a blank prompt and audio each get -32602, and call no model.',
    source,
    needs: ['acp'],
    scene: refused,
    judge({ seen: { invalid, requestsByThen }, check }) {
      check('relative-folder').equal(invalid.relativeFolder?.code, -32602)
      check('unknown-session').equal(invalid.unknownSession?.code, -32602)
      check('blank-prompt').equal(invalid.blankPrompt?.code, -32602)
      check('audio').equal(invalid.audio?.code, -32602)
      check('requests').equal(requestsByThen, 0)
    },
    control: { why: 'The prompt has text.', given: { blank: 'Hi.' }, mustFail: ['blank-prompt', 'requests'] },
  }),

  defineContract({
    id: 'acp/no-load',
    claim: '`session/load` is not served: it gets -32601, even for a session that exists.',
    source,
    needs: ['acp'],
    scene: refused,
    judge({ seen: { load }, check }) {
      check('code').equal(load?.code, -32601)
    },
    control: { why: 'The client asks for a new session.', given: { loads: false }, mustFail: ['code'] },
  }),
]
