import { defineContract, defineScene, say } from 'dsh-kit'
import { dialogueOf } from '../../support/automation/model.ts'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { chunksOf, SOURCE as source } from './editor.ts'

const talked = defineScene({
  setup: {
    profile: 'bare',
    files: { 'project/notes.txt': '' },
    model: ({ user }) => say(`Re: ${user}`, { reasoning: 'Echo it.', chunkSize: 3 }),
  },
  given: { protocolVersion: 999 as unknown, cwd: 'project', sharesSession: false, uri: 'file:///notes.txt' },
  async play({ dsh, given }) {
    const acp = await dsh.acp()
    const { connection, process } = acp
    const newer = connection.initialize({ protocolVersion: given.protocolVersion, clientCapabilities: {} })
    const offered = await process.during(
      'an answer to initialize',
      newer.then(({ protocolVersion }) => protocolVersion, String),
    )
    const { sessionId } = await process.during(
      'a session',
      connection.newSession({ cwd: dsh.workspace.at(given.cwd), mcpServers: [] }),
    )
    const other = given.sharesSession ? sessionId : await acp.newSession()
    const stops = [
      await acp.prompt(sessionId, 'One.'),
      await acp.prompt(other, 'Two.'),
      await acp.prompt(sessionId, 'Three.'),
    ]
    const dialogues = dsh.model.requests.map(dialogueOf)
    const prompt = [
      { type: 'text', text: 'Read ' },
      { type: 'text', text: 'this:' },
      { type: 'resource_link', name: 'notes', uri: given.uri },
    ]
    await process.during('the turn', rejectionOf(connection.prompt({ sessionId: await acp.newSession(), prompt })))
    await process.stop()
    return {
      hello: acp.hello,
      offered,
      stops,
      chunks: chunksOf(acp, sessionId),
      dialogues,
      linked: dsh.model.requests[dialogues.length]?.user,
      folder: dsh.sessions().find(({ header }) => header.id === sessionId)?.header.cwd,
      project: dsh.workspace.at('project'),
    }
  },
})

export default [
  defineContract({
    id: 'acp/initialize',
    claim: '`initialize` names the agent, asks for no authentication, and offers version 1, also to a newer client.',
    source,
    needs: ['acp'],
    scene: talked,
    judge({ seen: { hello, offered }, check }) {
      check('version').equal(hello.protocolVersion, 1)
      check('name').equal((hello.agentInfo as { name?: string } | undefined)?.name, 'deepseek-harness-acp')
      check('auth-methods').equal(hello.authMethods, [])
      check('newer-client').equal(offered, 1)
    },
    control: { why: 'The newer client sends no number.', given: { protocolVersion: {} }, mustFail: ['newer-client'] },
  }),

  defineContract({
    id: 'acp/prompt',
    claim:
      'A prompt ends with `end_turn`, and its answer comes whole as one `agent_message_chunk`, without the reasoning.',
    source,
    needs: ['acp'],
    scene: talked,
    judge({ seen: { stops, chunks }, check }) {
      check('stop-reasons').equal(stops, ['end_turn', 'end_turn', 'end_turn'])
      check('chunks').equal(chunks, ['Re: One.', 'Re: Three.'])
    },
    control: {
      why: 'The model sends its reasoning as text.',
      setup: { model: ({ user }) => `Echo it. Re: ${user}` },
      mustFail: ['chunks'],
    },
  }),

  defineContract({
    id: 'acp/sessions',
    claim: 'Each session of a connection has its own history, and is stored under its own folder.',
    source,
    needs: ['acp'],
    scene: talked,
    judge({ seen: { dialogues, folder, project }, check }) {
      check('histories').equal(dialogues, [['One.'], ['Two.'], ['One.', 'Re: One.', 'Three.']])
      check('folder').equal(folder, project, 'the folder given as `cwd`')
    },
    control: {
      why: 'One session, in another folder, gets every prompt.',
      given: { sharesSession: true, cwd: '.' },
      mustFail: ['histories', 'folder'],
    },
  }),

  defineContract({
    id: 'acp/resource-link',
    claim: "A prompt's text blocks are joined, and a resource link reaches the model as a reference in that text.",
    source,
    needs: ['acp'],
    scene: talked,
    judge({ seen: { linked }, check }) {
      check('task').equal(linked?.trim(), 'Read this:\n[resource_link name="notes" uri="file:///notes.txt"]')
    },
    control: { why: 'Another file is linked.', given: { uri: 'file:///other.txt' }, mustFail: ['task'] },
  }),
]
