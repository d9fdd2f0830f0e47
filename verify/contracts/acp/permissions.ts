import { type AcpDriver, callTool, defineContract, defineScene } from 'dsh-kit'
import { GREET } from '../../support/automation/greet.ts'
import { SOURCE as source } from './editor.ts'

/** One session calls a tool that needs approval, in two turns. The client allows the first and rejects the second. */
const asked = defineScene({
  setup: {
    profile: 'bare',
    rows: ['approval'],
    plugins: [{ use: GREET, config: { asks: true } }],
    model: ({ results }) => (results.length > 0 ? 'Done.' : callTool('greet', { who: 'Ada' })),
  },
  given: { answers: ['allow_once', 'reject_once'] as AcpDriver['answer'][] },
  async play({ dsh, given }) {
    const acp = await dsh.acp()
    const sessionId = await acp.newSession()
    const turns = []
    for (const answer of given.answers) {
      acp.answer = answer
      const stop = await acp.prompt(sessionId, 'Greet Ada.')
      const updates = acp.updates.splice(0).map(({ update }) => update)
      turns.push({
        stop,
        updates,
        requests: acp.permissionRequests.splice(0),
        result: dsh.model.requests.at(-1)?.results[0],
      })
    }
    return { sessionId, allowed: turns[0], rejected: turns[1] }
  },
})

export default [
  defineContract({
    id: 'acp/permission-allow',
    claim: 'A call that needs approval is put to the client with its id and two options, and runs when allowed.',
    source,
    needs: ['acp'],
    scene: asked,
    judge({ seen: { sessionId, allowed }, check }) {
      const requests = allowed?.requests ?? []
      const subjects = requests.map((request) => [
        request.sessionId,
        (request.toolCall as { toolCallId?: string }).toolCallId,
      ])
      const kinds = requests.flatMap(({ options }) => options.map(({ kind }) => kind))
      check('asked-about').equal(subjects, [[sessionId, allowed?.result?.callId]], 'this session and this call, once')
      check('options').equal(kinds, ['allow_once', 'reject_once'])
      check('result').equal(allowed?.result?.text, 'Hello, Ada!')
    },
    control: {
      why: 'The client rejects it.',
      given: { answers: ['reject_once', 'reject_once'] },
      mustFail: ['result'],
    },
  }),

  defineContract({
    id: 'acp/permission-reject',
    claim:
      'An earlier approval does not carry over. A rejected call does not run, the model is told, and the turn goes on.',
    source,
    needs: ['acp'],
    scene: asked,
    judge({ seen: { rejected }, check }) {
      check('asked-again').equal(rejected?.requests.length, 1)
      check('result').equal(rejected?.result?.text, 'Error: the user rejected tool "greet"')
      check('stop-reason').equal(rejected?.stop, 'end_turn')
    },
    control: { why: 'The client allows it.', given: { answers: ['allow_once', 'allow_once'] }, mustFail: ['result'] },
  }),

  defineContract({
    id: 'acp/tool-updates',
    claim: 'Each call is announced by a `tool_call` update, and a `tool_call_update` of the same id says how it ended.',
    source,
    needs: ['acp', 'acp-updates'],
    scene: asked,
    judge({ seen: { allowed, rejected }, check }) {
      const stepsOf = (turn: typeof allowed): string[] | undefined =>
        turn?.updates
          .filter(({ toolCallId }) => toolCallId && toolCallId === turn.result?.callId)
          .map(({ sessionUpdate, status }) => `${sessionUpdate} ${status}`)
      check('allowed').equal(stepsOf(allowed), ['tool_call in_progress', 'tool_call_update completed'])
      check('rejected').equal(stepsOf(rejected), ['tool_call in_progress', 'tool_call_update failed'])
    },
    control: {
      why: 'The client allows both.',
      given: { answers: ['allow_once', 'allow_once'] },
      mustFail: ['rejected'],
    },
  }),
]
