import { defineContract, defineScene, fault, type Run } from 'dsh-kit'
import type { ScriptInput } from 'dsh-kit/mock-llm'
import { ADAPTERS, onEachAdapter } from '../../support/core/adapters.ts'
import { logged, sessionEach, thenDone } from '../../support/core/sessions.ts'

const source = 'packages/llm/llm-retry/README.md'
const backoff = { initialDelayMs: 2, maxDelayMs: 1000, jitterRatio: 0 }
const retryPolicy = {
  mode: 'normal',
  maxRetries: 3,
  retryableCodes: ['SERVER', 'RATE_LIMIT', 'STREAM_CLOSED'],
  backoff,
}
const delays = (run: Run): unknown[] => logged(run, 'llm/retry', 'delayMs')

const scene = defineScene({
  setup: (line) => ({ profile: 'bare', wire: line.stockWire, adapterConfig: { retryPolicy } }),
  given: {
    failing: { replies: [{ status: 500 }], repeatLast: true } as ScriptInput,
    unlisted: thenDone(fault('connection_reset')),
    recovering: thenDone(fault('partial_eof', { text: 'Half an ans' })),
    shortWait: thenDone({ status: 429, retryAfterMs: 1000 }),
    longWait: thenDone({ status: 429, retryAfterMs: 2000 }),
  },
  play: ({ dsh, given }) => sessionEach(dsh, given),
})

export default [
  defineContract({
    id: 'model/retry-policy',
    claim: "The adapter row's `retryPolicy` sets which codes are retried and how often, and each pause doubles.",
    source,
    scene,
    judge({ seen: { failing, unlisted }, check }) {
      check('requests').equal(failing.requests.length, 4)
      check('pauses').equal(delays(failing), [2, 4, 8])
      check('unlisted').equal([unlisted.end?.error?.code, unlisted.requests.length], ['TRANSPORT', 1])
    },
    control: {
      why: 'No count or codes are set.',
      setup: { adapterConfig: {} },
      mustFail: ['requests', 'pauses', 'unlisted'],
    },
  }),

  defineContract({
    id: 'model/retry-discards-partial-reply',
    claim: 'A retry sends the same history again, and nothing of the broken reply gets into the answer.',
    source,
    scene,
    judge({ seen: { recovering }, check }) {
      const histories = recovering.requests.map(({ messages }) => messages.map(({ text }) => text))
      check('histories').equal(histories, [['recovering'], ['recovering']])
      check('replies').equal(logged(recovering, 'assistant/message', 'step').length, 1)
      check('final').equal([recovering.end?.kind, recovering.final], ['completed', 'Done.'])
    },
    control: {
      why: 'The half reply ends properly.',
      given: { recovering: ['Half an ans'] },
      mustFail: ['histories', 'final'],
    },
  }),

  defineContract({
    id: 'model/retry-after',
    claim: '`Retry-After` sets the pause, but one longer than `maxDelayMs` ends the turn with no retry at all.',
    source,
    hazard: 'The default limit is 10 s. Raise `retryPolicy.backoff.maxDelayMs` if your provider asks for longer waits.',
    scene,
    judge({ seen: { shortWait, longWait }, check }) {
      const [announced, started] = shortWait.events.filter(({ type }) => type.startsWith('llm/retry'))
      check('pause').equal(delays(shortWait), [1000])
      // A timer may fire a little early by the wall clock.
      check('waited').equal((started?.time ?? 0) - (announced?.time ?? 0) > 500, true)
      check('recovered').equal(shortWait.final, 'Done.')
      check('too-long').equal([longWait.end?.error?.code, longWait.requests.length], ['RATE_LIMIT', 1])
    },
    control: {
      why: 'The provider names no wait.',
      given: { shortWait: thenDone({ status: 429 }), longWait: thenDone({ status: 429 }) },
      mustFail: ['pause', 'too-long'],
    },
  }),

  defineContract({
    id: 'model/idle-timeout',
    claim: 'On both adapters, a stream that stalls past `streamIdleTimeoutMs` is retried five times, as `TIMEOUT`.',
    source: 'packages/llm/llm-deepseek/README.md',
    setup: { profile: 'bare', model: () => fault('stall') },
    given: { streamIdleTimeoutMs: 40 },
    async run(stage) {
      const runs = await onEachAdapter(stage, (warm) => warm.run('Say hi.'), {
        adapterConfig: { ...stage.given, retryPolicy: { mode: 'normal', backoff: { ...backoff, maxDelayMs: 2 } } },
      })
      // Requests are not counted: on a busy machine one may time out before it arrives.
      for (const adapter of ADAPTERS) {
        const run = runs[adapter]
        stage.check(adapter).equal([run.end?.error?.code, delays(run).length], ['TIMEOUT', 5])
      }
    },
    control: {
      why: 'The provider answers in time.',
      setup: { model: ['Hi.'] },
      given: { streamIdleTimeoutMs: 60_000 },
      mustFail: ['stock', 'general'],
    },
  }),

  defineContract({
    id: 'model/missing-key',
    claim: 'With no API key, the turn ends with `MISSING_CREDENTIAL` and nothing is sent.',
    source: 'packages/llm/llm-deepseek/README.md',
    setup: (line) => ({ profile: 'bare', wire: line.stockWire, model: ['Hi.'], env: { DEEPSEEK_API_KEY: undefined } }),
    async run({ dsh, check }) {
      const run = await dsh.headless('Say hi.')
      check('code').equal(run.end?.error?.code, 'MISSING_CREDENTIAL')
      check('names-variable').includes(run.stderr, 'DEEPSEEK_API_KEY')
      check('requests').equal(run.requests.length, 0)
    },
    control: { why: 'There is a key.', setup: { env: {} }, mustFail: ['code', 'names-variable', 'requests'] },
  }),
]
