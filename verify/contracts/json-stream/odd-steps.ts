import { defineContract, defineScene, say } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { stream, STREAM_SOURCE as source } from './stream.ts'

const lists = (levels: number): string => '['.repeat(levels) + ']'.repeat(levels)

const scene = defineScene({
  setup: { profile: 'bare', patches: [insert(pluginRow('json-stream/stumble'))] },
  given: { first: { inputTokens: 100, outputTokens: 1, cacheReadTokens: 30 }, number: '1e999' },
  play({ dsh, given }) {
    const inputs = ['', `{"n":${given.number}}`, '{"__proto__":1}', `{"${'k'.repeat(8193)}":1}`, `{"a":${lists(63)}}`]
    const replies = [
      say('A false start', { usage: given.first }),
      {
        calls: inputs.map((raw) => ({ tool: 'odd', arguments: raw })),
        usage: { inputTokens: 11, outputTokens: 7, cacheReadTokens: 5 },
      },
      say('Done.', { usage: { inputTokens: 3, outputTokens: 2, cacheReadTokens: 1 } }),
    ]
    dsh.model.script(() => replies.shift() ?? 'Done.')
    return stream(dsh, 'Be odd.')
  },
})

export default [
  defineContract({
    id: 'json-stream/usage-of-all-attempts',
    claim: "`step_end` adds up the counts of every attempt in its step that reported them, and of no other step's.",
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { of }, check }) {
      const counts = of('status').flatMap(({ phase, usage }) =>
        phase === 'step_end' ? [[usage?.inputTokens, usage?.outputTokens, usage?.cacheReadTokens]] : [],
      )
      check('counts').equal(counts, [
        [111, 8, 35],
        [3, 2, 1],
      ])
    },
    control: {
      why: 'The first attempt costs less.',
      given: { first: { inputTokens: 1, outputTokens: 1, cacheReadTokens: 1 } },
      mustFail: ['counts'],
    },
  }),

  defineContract({
    id: 'json-stream/odd-inputs',
    claim:
      "A call's `input` is `{}` when empty, and the raw text if a number in it is too large. `__proto__` is kept, and long keys and deep lists are cut.",
    source,
    needs: ['json-stream'],
    scene,
    judge({ seen: { of }, check }) {
      const [empty, huge, proto, long, deep] = of('tool_call')
      check('empty').equal(empty?.input, {})
      check('huge').equal(huge?.input, '{"n":1e999}')
      check('proto').equal(JSON.stringify(proto?.input), '{"__proto__":1}')
      check('long').equal([Object.keys(long?.input ?? {})[0]?.length, long?.truncated], [8192, true])
      check('deep').equal([deep?.input.a.flat(99), deep?.truncated], [['[truncated: depth]'], true])
    },
    control: { why: 'The number is small.', given: { number: '1' }, mustFail: ['huge'] },
  }),
]
