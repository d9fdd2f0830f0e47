import { callTool, defineContract, defineScene, fault } from 'dsh-kit'
import { GREET } from '../../support/automation/greet.ts'
import { FLAGS_SOURCE, stream, STREAM_SOURCE as source } from './stream.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'

/** 9,000 bytes, in characters of three. */
const LONG = '张'.repeat(3000)

const roughTurn = defineScene({
  setup: {
    profile: 'bare',
    plugins: [GREET],
    model: [fault('partial_disconnect', { text: 'A false start' }), callTool('greet', { who: LONG }), LONG],
  },
  play: ({ dsh }) => stream(dsh, 'Greet at length.'),
})

export default [
  defineContract({
    id: 'json-stream/truncation',
    claim: 'A string over 8 KiB is cut at a whole character and marked `truncated`. `final` alone is never cut.',
    source,
    hazard: 'Take the answer from `final`, and read a long tool input or result from the session log.',
    needs: ['json-stream'],
    scene: roughTurn,
    judge({ seen: { of }, check }) {
      const [call, result, text] = ['tool_call', 'tool_result', 'text'].map((type) => of(type).at(-1))
      check('input').equal(call?.input.who, '张'.repeat(2730), 'the first 8,190 bytes')
      check('result').equal(result?.result, `Hello, ${'张'.repeat(2728)}`, 'the first 8,191 bytes')
      check('marked').equal([call?.truncated, result?.truncated, text?.truncated], [true, true, true])
      check('final').equal(of('final'), [{ type: 'final', text: LONG }], 'all 9,000 bytes, unmarked')
    },
    control: {
      why: 'Nothing is long.',
      setup: { model: [callTool('greet', { who: '张' }), '张'] },
      mustFail: ['input', 'result', 'marked', 'final'],
    },
  }),

  defineContract({
    id: 'json-stream/retry-leaves-no-text',
    claim: 'Text from a model call that broke off and was retried never reaches the stream.',
    source,
    needs: ['json-stream'],
    scene: roughTurn,
    judge({ seen: { run, of }, check }) {
      const beginnings = of('text').map(({ text }) => text.slice(0, 3))
      check('requests').equal(run.requests.length, 3)
      check('texts').equal(beginnings, ['张张张'])
    },
    control: {
      why: 'The first call is completed.',
      setup: { model: [callTool('greet', { who: LONG }, { text: 'A false start' }), LONG] },
      mustFail: ['requests', 'texts'],
    },
  }),

  defineContract({
    id: 'json-stream/failed-turn',
    claim: 'A failed turn exits 1 but still ends in `final`, with no `error` event: the cause is in `turn_end`.',
    source,
    hazard: '`final` does not mean success. Check the exit code, or that the reason of `turn_end` is `completed`.',
    needs: ['json-stream'],
    setup: { profile: 'bare', model: [fault('auth_error')] },
    async run({ dsh, check }) {
      const { run, lines, others, of } = await stream(dsh, 'Say hi.')
      const reason = lines.find(({ phase }) => phase === 'turn_end')?.reason
      check('exit').equal(run.exit, 1)
      check('not-json').equal(others, [])
      check('reason').equal([reason?.kind, reason?.error?.code], ['error', 'AUTH'])
      check('last').equal(lines.at(-1), { type: 'final', text: '' })
      check('error-events').equal(of('error'), [])
    },
    control: { why: 'The model answers.', setup: { model: ['Hi.'] }, mustFail: ['exit', 'reason', 'last'] },
  }),

  defineContract({
    id: 'json-stream/usage-error',
    claim: 'A mistyped flag exits 1 with one `error` event that names it, and no `session` or `final`.',
    source: FLAGS_SOURCE,
    needs: ['json-stream'],
    setup: { profile: 'bare', model: ['Hi.'] },
    given: { args: ['--jsno'] },
    async run({ dsh, given, check }) {
      const { run, lines, others } = await stream(dsh, 'Say hi.', given)
      const types = lines.map(({ type }) => type)
      check('exit').equal(run.exit, 1)
      check('not-json').equal(others, [])
      check('events').equal(types, ['error'])
      check('message').includes(lines[0]?.message, "unknown option '--jsno'")
    },
    control: { why: 'The flag is left out.', given: { args: [] }, mustFail: ['exit', 'events', 'message'] },
  }),

  defineContract({
    id: 'json-stream/retried-step-has-no-usage',
    claim:
      'A step in which a model call broke off has no `usage` at all, though its retry was counted by the provider.',
    source,
    hazard:
      'A sum over `step_end` is too low after a retry. Take the counts from `assistant/message` in the session log.',
    needs: ['json-stream'],
    scene: roughTurn,
    judge({ seen: { of }, check }) {
      check('has-usage').equal(
        of('status').flatMap(({ phase, usage }) => (phase === 'step_end' ? usage !== undefined : [])),
        [false, true],
      )
    },
    control: {
      why: 'No call breaks off.',
      setup: { model: [callTool('greet', { who: 'Ada' }), 'Done.'] },
      mustFail: ['has-usage'],
    },
  }),

  defineContract({
    id: 'json-stream/blocked-turn',
    claim: 'A task that a plugin rejects in `agent/pre-step` reaches no model, and ends as `blocked`, with exit 1.',
    source,
    needs: ['json-stream'],
    setup: { profile: 'bare', model: ['Hi.'], patches: [insert(pluginRow('json-stream/doorman'))] },
    given: { task: 'Do the forbidden.' },
    async run({ dsh, given, check }) {
      const { run, of } = await stream(dsh, given.task)
      check('reason').equal(of('status').at(-1)?.reason, { kind: 'blocked' })
      check('outcome').equal([run.exit, run.requests.length], [1, 0])
    },
    control: { why: 'The plugin lets the task in.', given: { task: 'Say hi.' }, mustFail: ['reason', 'outcome'] },
  }),
]
