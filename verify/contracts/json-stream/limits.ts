import { callTool, defineContract, defineScene, say } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { GREET } from '../../support/automation/greet.ts'
import { stream, STREAM_SOURCE as source } from './stream.ts'

const nested = (levels: number): unknown => (levels === 0 ? 'core' : { in: nested(levels - 1) })

/** A call whose `tool_call` line has this many bytes, its newline included. Ids of calls are all of one length. */
function lineOf(bytes: number): Reply {
  return ({ results }) => {
    const input = { parts: Array(3).fill('x'.repeat(8192)), rest: '' }
    const line = JSON.stringify({ type: 'tool_call', callId: results[0]?.callId, tool: 'wide', input })
    return callTool('wide', { ...input, rest: 'x'.repeat(bytes - line.length - 1) })
  }
}

// Only `greet` exists. The stream shows a call whether or not it runs.
const scene = defineScene({
  setup: { profile: 'bare', plugins: [GREET] },
  given: {
    strings: [8192, 8193],
    lines: [32_768, 32_769],
    depths: [63, 64],
    who: '\u001B'.repeat(6000),
    last: say('Cut sh', {
      stop: 'max_tokens',
      usage: { inputTokens: 11, outputTokens: 7, cacheReadTokens: 5 },
    }) as Reply,
  },
  async play({ dsh, given }) {
    dsh.model.script([
      ...given.strings.map((bytes) => callTool('long', { text: 'x'.repeat(bytes) })),
      ...given.lines.map(lineOf),
      ...given.depths.map((levels) => callTool('deep', nested(levels))),
      callTool('greet', { who: given.who }),
      given.last,
    ])
    const seen = await stream(dsh, 'Try the limits.')
    return { ...seen, callsOf: (name: string) => seen.of('tool_call').filter(({ tool }) => tool === name) }
  },
})

export default [
  defineContract({
    id: 'json-stream/string-limit',
    claim: 'A string of 8,192 bytes is whole and unmarked; one of 8,193 loses its last byte and is marked `truncated`.',
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { callsOf }, check }) {
      const [at, over] = callsOf('long').map(({ input, truncated }) => [input?.text?.length, truncated])
      check('at').equal(at, [8192, undefined])
      check('over').equal(over, [8192, true])
    },
    control: { why: 'The two are swapped.', given: { strings: [8193, 8192] }, mustFail: ['at', 'over'] },
  }),

  defineContract({
    id: 'json-stream/line-limit',
    claim:
      'A line of 32,768 bytes with its newline is whole; one byte more and it loses its `input`, and is marked `truncated`.',
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { callsOf }, check }) {
      const [at, over] = callsOf('wide')
      check('at').equal([`${JSON.stringify(at)}\n`.length, at?.truncated], [32_768, undefined])
      check('over').equal([Object.keys(over ?? {}), over?.truncated], [['type', 'callId', 'tool', 'truncated'], true])
    },
    control: { why: 'The two are swapped.', given: { lines: [32_769, 32_768] }, mustFail: ['at', 'over'] },
  }),

  defineContract({
    id: 'json-stream/depth-limit',
    claim: 'An input of 63 levels is whole; the 64th level is replaced by `[truncated: depth]`.',
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { callsOf }, check }) {
      const [at, over] = callsOf('deep').map(({ input, truncated }) => [
        /:"(.*)"/.exec(JSON.stringify(input))?.[1],
        truncated,
      ])
      check('at').equal(at, ['core', undefined])
      check('over').equal(over, ['[truncated: depth]', true])
    },
    control: { why: 'The two are swapped.', given: { depths: [64, 63] }, mustFail: ['at', 'over'] },
  }),

  defineContract({
    id: 'json-stream/result-loses-call-id',
    claim:
      'A result of control characters, whose escapes pass the line limit, is cut to its `type`: it has no `callId` or `status`.',
    source,
    hazard: 'Do not assume any field on a `truncated` line. Read that result from the session log.',
    needs: ['json-stream'],
    scene,
    judge({ seen: { of }, check }) {
      check('line').equal(of('tool_result').at(-1), { type: 'tool_result', truncated: true })
    },
    control: { why: 'The characters are letters.', given: { who: 'e'.repeat(6000) }, mustFail: ['line'] },
  }),

  defineContract({
    id: 'json-stream/token-limit',
    claim:
      'An answer cut off at the token limit has the reason `max-tokens` in `turn_end`, the part in `final`, and exit 1.',
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { run, lines, of }, check }) {
      check('reason').equal(of('status').at(-1)?.reason, { kind: 'max-tokens' })
      check('last').equal(lines.at(-1), { type: 'final', text: 'Cut sh' })
      check('exit').equal(run.exit, 1)
    },
    control: { why: 'The model finishes.', given: { last: 'Cut sh' }, mustFail: ['reason', 'exit'] },
  }),

  defineContract({
    id: 'json-stream/cached-usage',
    claim: '`step_end` counts input that the provider had cached apart from the rest.',
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { of }, check }) {
      const usage = of('status').findLast(({ phase }) => phase === 'step_end')?.usage
      check('usage').equal([usage?.inputTokens, usage?.cacheReadTokens, usage?.outputTokens], [11, 5, 7])
    },
    control: {
      why: 'Nothing was cached.',
      given: { last: say('Done.', { usage: { inputTokens: 16, outputTokens: 7 } }) },
      mustFail: ['usage'],
    },
  }),
]
