import { callTool, defineContract, defineScene, say } from 'dsh-kit'
import { GREET } from '../../support/automation/greet.ts'
import { stream, STREAM_SOURCE as source } from './stream.ts'

const calls = [
  { tool: 'greet', input: { who: 'Ada' } },
  { tool: 'no_such_tool', input: { list: [1, true] } },
]

const toolTurn = defineScene({
  setup: {
    profile: 'bare',
    plugins: [GREET],
    model: [
      { reasoning: 'She likes a greeting.', text: 'One moment.', calls, usage: { inputTokens: 11, outputTokens: 7 } },
      say('Greeted "Ada".\nBye.', { usage: { inputTokens: 23, outputTokens: 5 } }),
    ],
  },
  given: { json: true },
  play: async ({ dsh, given }) => ({ ...(await stream(dsh, 'Greet Ada.', given)), workspace: dsh.workspace.path }),
})

export default [
  defineContract({
    id: 'json-stream/framing',
    claim: 'Every line is a JSON object: `session` first, with the id and folder, and `final` last, with the answer.',
    source,
    needs: ['json-stream'],
    scene: toolTurn,
    judge({ seen: { run, lines, others, of, workspace }, check }) {
      const session = { type: 'session', sessionId: run.sessionId, cwd: workspace }
      check('exit').equal(run.exit, 0)
      check('not-json').equal(others, [])
      check('first').equal(lines[0], session, "`session`, with the stored session's id and the workspace")
      check('last').equal(lines.at(-1), { type: 'final', text: 'Greeted "Ada".\nBye.' })
      check('once-each').equal([of('session').length, of('final').length], [1, 1])
    },
    control: { why: '--json is left out.', given: { json: false }, mustFail: ['not-json', 'first', 'last'] },
  }),

  defineContract({
    id: 'json-stream/tool-events',
    claim: '`tool_call` has the parsed input, and a later `tool_result` has the same `callId` and the result.',
    source,
    needs: ['json-stream'],
    scene: toolTurn,
    judge({ seen: { run, lines, of }, check }) {
      const callId = run.requests[1]?.results[0]?.callId
      const [call, result] = lines.filter((line) => callId !== undefined && line.callId === callId)
      const inputs = of('tool_call').map(({ tool, input }) => ({ tool, input }))
      check('inputs').equal(inputs, calls)
      check('paired').equal([call?.type, result?.type], ['tool_call', 'tool_result'])
      check('result').equal([result?.status, result?.result], ['completed', 'Hello, Ada!'])
    },
    control: {
      why: 'The model greets someone else.',
      setup: { model: [callTool('greet', { who: 'Bob' }), 'Done.'] },
      mustFail: ['inputs', 'result'],
    },
  }),

  defineContract({
    id: 'json-stream/tool-error',
    claim: 'A call that fails has a `tool_result` with status `error` and the reason, and the stream goes on.',
    source,
    needs: ['json-stream'],
    scene: toolTurn,
    judge({ seen: { of }, check }) {
      const result = of('tool_result').find(({ callId }) => callId === of('tool_call')[1]?.callId)
      check('status').equal(result?.status, 'error')
      check('reason').includes(result?.result, 'unknown tool "no_such_tool"')
      check('error-events').equal(of('error'), [])
    },
    control: {
      why: 'Both calls succeed.',
      setup: { model: [{ calls: ['Ada', 'Bob'].map((who) => ({ tool: 'greet', input: { who } })) }, 'Done.'] },
      mustFail: ['status', 'reason'],
    },
  }),

  defineContract({
    id: 'json-stream/thinking-and-text',
    claim: 'Reasoning comes as `thinking` and each remark as `text`, whole and in order.',
    source,
    needs: ['json-stream'],
    scene: toolTurn,
    judge({ seen: { lines }, check }) {
      const said = lines.filter(({ type }) => type === 'thinking' || type === 'text')
      check('said').equal(said, [
        { type: 'thinking', text: 'She likes a greeting.' },
        { type: 'text', text: 'One moment.' },
        { type: 'text', text: 'Greeted "Ada".\nBye.' },
      ])
    },
    control: {
      why: 'The model does not reason.',
      setup: { model: [{ text: 'One moment.', calls }, 'Greeted "Ada".\nBye.'] },
      mustFail: ['said'],
    },
  }),

  defineContract({
    id: 'json-stream/steps-and-usage',
    claim: "`status` events frame the turn and each numbered step, and `step_end` has the provider's token counts.",
    source,
    needs: ['json-stream'],
    scene: toolTurn,
    judge({ seen: { of }, check }) {
      const statuses = of('status')
      const phases = statuses.map(({ phase, turn, step }) => `${phase} ${turn}${step === undefined ? '' : `.${step}`}`)
      const tokens = statuses.flatMap(({ usage }) =>
        usage ? `${usage.inputTokens} in, ${usage.outputTokens} out` : [],
      )
      check('phases').equal(phases, [
        'turn_start 1',
        'step_start 1.1',
        'step_end 1.1',
        'step_start 1.2',
        'step_end 1.2',
        'turn_end 1',
      ])
      check('usage').equal(tokens, ['11 in, 7 out', '23 in, 5 out'])
      check('reason').equal(statuses.at(-1)?.reason, { kind: 'completed' })
    },
    control: { why: 'The model answers in one step.', setup: { model: ['Done.'] }, mustFail: ['phases', 'usage'] },
  }),
]
