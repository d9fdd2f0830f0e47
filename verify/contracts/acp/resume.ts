import { defineContract, defineScene } from 'dsh-kit'
import { dialogueOf } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { chunksOf, SOURCE as source } from './editor.ts'

/** A session has a turn, and is closed, listed and resumed. */
const reopened = defineScene({
  setup: { profile: 'bare', files: { 'other/notes.txt': '' }, model: ({ user }) => `Re: ${user}` },
  given: { closes: true, resumes: true, wrongFolder: 'other' },
  async play({ dsh, given }) {
    const acp = await dsh.acp()
    const { connection, process } = acp
    const errorOf = async (call: Promise<unknown>): Promise<string | undefined> =>
      (await process.during('an answer', rejectionOf(call)))?.message
    const listed = async (): Promise<string[]> =>
      (await process.during('a list', connection.listSessions({}))).sessions.map(({ sessionId }) => sessionId)
    const sessionId = await acp.newSession()
    const resume = (changes: object = {}): Promise<string | undefined> =>
      errorOf(connection.resumeSession({ sessionId, cwd: dsh.workspace.path, mcpServers: [], ...changes }))

    await acp.prompt(sessionId, 'One.')
    const whileOpen = { listed: await listed(), resume: await resume() }
    if (given.closes) await errorOf(connection.closeSession({ sessionId }))
    const closed = { listed: await listed(), prompt: await errorOf(acp.prompt(sessionId, 'Closed?')) }
    const unknown = await resume({ sessionId: 'nope' })
    const elsewhere = await resume({ cwd: dsh.workspace.at(given.wrongFolder) })
    if (given.resumes) await resume()
    await errorOf(acp.prompt(sessionId, 'Two.'))
    const dialogue = dialogueOf(dsh.model.requests.at(-1))
    return { sessionId, whileOpen, closed, unknown, elsewhere, dialogue, chunks: chunksOf(acp, sessionId) }
  },
})

export default [
  defineContract({
    id: 'acp/close-and-list',
    claim: '`session/close` ends a session, which takes no more prompts. `session/list` has it only from then on.',
    source,
    needs: ['acp', 'acp-resume'],
    scene: reopened,
    judge({ seen: { sessionId, whileOpen, closed }, check }) {
      check('listed-while-open').equal(whileOpen.listed, [])
      check('listed-when-closed').equal(closed.listed, [sessionId], 'that session')
      check('prompt').includes(closed.prompt, 'unknown session')
    },
    control: { why: 'It is not closed.', given: { closes: false }, mustFail: ['listed-when-closed', 'prompt'] },
  }),

  defineContract({
    id: 'acp/resume',
    claim: '`session/resume` gives the model the stored history, and replays none of it to the client.',
    source,
    needs: ['acp', 'acp-resume'],
    scene: reopened,
    judge({ seen: { dialogue, chunks }, check }) {
      check('history').equal(dialogue, ['One.', 'Re: One.', 'Two.'])
      check('chunks').equal(chunks, ['Re: One.', 'Re: Two.'])
    },
    control: { why: 'It is not resumed.', given: { resumes: false }, mustFail: ['history', 'chunks'] },
  }),

  defineContract({
    id: 'acp/resume-refusals',
    claim: '`session/resume` refuses a session that is open, an unknown one, and one of another folder.',
    source,
    needs: ['acp', 'acp-resume'],
    scene: reopened,
    judge({ seen: { whileOpen, unknown, elsewhere }, check }) {
      check('open').includes(whileOpen.resume, 'already active')
      check('unknown').includes(unknown, 'not resumable')
      check('other-folder').includes(elsewhere, 'cwd does not match')
    },
    control: { why: "The folder is the session's own.", given: { wrongFolder: '.' }, mustFail: ['other-folder'] },
  }),
]
