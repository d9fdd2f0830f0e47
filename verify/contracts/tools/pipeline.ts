import { callTool, defineContract, defineScene } from 'dsh-kit'
import type { ScriptInput } from 'dsh-kit/mock-llm'
import { disable, insert, markersRow, pluginRow } from '../../support/core/rows.ts'
import { offered, sessionEach, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/core/tools/README.md'
const plugins = insert(pluginRow('tools/timing'), pluginRow('tools/censor'), markersRow('secret'))

/** Two calls in one reply. The first waits for the second to end. */
function pair(tool: string, patienceMs: number, second = tool): ScriptInput {
  return thenDone({
    calls: [
      { tool, input: { who: 'first', patienceMs } },
      { tool: second, input: { who: 'second' } },
    ],
  })
}

const scene = defineScene({
  setup: { profile: 'bare', rows: ['timeout-policy', 'tool-todo'], patches: [plugins, disable('tool-todo')] },
  given: {
    safe: pair('shared', 5000),
    unsafe: pair('plain', 50),
    mixed: pair('shared', 50, 'plain'),
    slow: thenDone(callTool('slow')),
    censored: thenDone(callTool('secret', { text: 'rewrite' }), callTool('secret', { text: 'block' })),
    disabled: thenDone(callTool('todo_write', { todos: [] })),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'tools/parallel-calls',
    claim: "Calls in one reply to a concurrency-safe tool overlap, and their results keep the model's order.",
    source,
    scene,
    judge({ seen: { safe, notes }, check }) {
      check('overlap').equal(notes(`meeting ${safe.sessionId}`), [
        'first starts',
        'second starts',
        'second ends',
        'first ends',
      ])
      check('order').equal(toldModel(safe), ['first', 'second'])
      check('requests').equal(safe.requests.length, 2)
    },
    control: {
      why: 'The tool does not declare itself safe.',
      given: { safe: pair('plain', 50) },
      mustFail: ['overlap'],
    },
  }),

  defineContract({
    id: 'tools/exclusive-by-default',
    claim: 'A call to a tool that does not declare itself concurrency-safe overlaps with no other call of its reply.',
    source,
    scene,
    judge({ seen: { unsafe, mixed, notes }, check }) {
      const inTurn = ['first starts', 'first ends', 'second starts', 'second ends']
      check('in-turn').equal(notes(`meeting ${unsafe.sessionId}`), inTurn)
      check('after-a-safe-call').equal(notes(`meeting ${mixed.sessionId}`), inTurn)
      check('results').equal(toldModel(unsafe), ['first', 'second'])
    },
    control: { why: 'The tool declares itself safe.', given: { unsafe: pair('shared', 5000) }, mustFail: ['in-turn'] },
  }),

  defineContract({
    id: 'tools/timeout',
    claim: "Past a tool's `timeoutMs` its signal is aborted, and the model gets a `TOOL_TIMEOUT` result.",
    source: 'packages/guard/timeout-policy/README.md',
    scene,
    judge({ seen: { slow, notes }, check }) {
      check('signal').equal(notes('slow'), ['aborted'])
      check('code').equal(slow.calls[0]?.code, 'TOOL_TIMEOUT')
      check('told').equal(toldModel(slow), ['Error: tool call timed out after 20ms'])
    },
    control: {
      why: 'The row that enforces the limit is left out.',
      setup: { rows: [] },
      mustFail: ['signal', 'code', 'told'],
    },
  }),

  defineContract({
    id: 'tools/post-execute',
    claim: 'A `tools/post-execute` listener can rewrite or block a result before the model or the log sees it.',
    source,
    scene,
    judge({ seen: { censored, notes }, check }) {
      check('body-ran').equal(notes('secret'), ['rewrite', 'block'])
      check('told').equal(toldModel(censored), ['[removed]', 'not for you'])
      check('logged').equal(
        censored.calls.map(({ result, error }) => [result, error]),
        [
          ['[removed]', false],
          ['not for you', true],
        ],
      )
    },
    control: {
      why: 'The listener is disabled.',
      setup: { patches: [plugins, disable('censor')] },
      mustFail: ['told', 'logged'],
    },
  }),

  defineContract({
    id: 'tools/disabled-not-offered',
    claim: 'The tool of a disabled row is not offered to the model, and a call to it is unknown.',
    source: 'docs/cordis-tutorial/06-composition-and-hmr.md',
    scene,
    judge({ seen: { disabled }, check }) {
      check('offered').equal(offered(disabled.requests[0]), ['plain', 'secret', 'shared', 'slow'])
      check('call').equal(disabled.calls[0]?.code, 'UNKNOWN_TOOL')
    },
    control: { why: 'The row stays enabled.', setup: { patches: [plugins] }, mustFail: ['offered', 'call'] },
  }),
]
