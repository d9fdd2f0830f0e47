import { logged } from '../../support/core/sessions.ts'
import { ofType } from '../../support/core/events.ts'
import { ADAPTER, type PluginDesk } from '../../support/trials/plugin-desk.ts'
import { type Answer, failure } from '../../support/trials/loopback.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { adapterTrial as trial } from './boot.ts'

const source = 'packages/llm/llm/README.md'
const retrySource = 'packages/llm/llm-retry/README.md'
const NOON = Date.UTC(2040, 0, 1, 12)

async function outcomesOf(desk: PluginDesk, answers: Answer[]): Promise<string[]> {
  const { queue } = await desk.gateway()
  queue.push(...answers)
  return inTurn(answers, async () => (await desk.generate()).outcome)
}

const OVERFLOWS = [
  'context_length_exceeded',
  'The maximum context length is 8192 tokens.',
  'The messages are too large for context.',
  'Input is too long for this model.',
  'Your prompt exceeds the context window.',
]

const SPENT = [
  'Insufficient credits',
  'Usage limit reached',
  'You exceeded your current quota',
  'Balance depleted',
  'Out of budget',
]

export default [
  trial({
    id: 'model/overflow-wordings',
    claim:
      'Five usual wordings of an overflow are `CONTEXT_WINDOW_EXCEEDED`; a 400 that only mentions the context is not.',
    source,
    given: { messages: OVERFLOWS },
    async act(desk, { messages }) {
      const all = [...messages, 'Unknown field: context.', 'The name is too long.']
      const outcomes = await outcomesOf(
        desk,
        all.map((message) => failure(400, message)),
      )
      return { overflows: outcomes.slice(0, -2), others: outcomes.slice(-2) }
    },
    expected: { overflows: Array(5).fill('CONTEXT_WINDOW_EXCEEDED'), others: ['INVALID_REQUEST', 'INVALID_REQUEST'] },
    control: { why: 'The errors are about money.', given: { messages: SPENT }, mustFail: ['overflows'] },
  }),

  trial({
    id: 'model/quota-wordings',
    claim:
      'Five usual wordings of a spent account make a 429 `QUOTA`; one that only mentions a quota stays `RATE_LIMIT`.',
    source,
    given: { messages: SPENT },
    async act(desk, { messages }) {
      const outcomes = await outcomesOf(
        desk,
        [...messages, 'Slow down; your quota is fine.'].map((message) => failure(429, message)),
      )
      return { spent: outcomes.slice(0, -1), other: outcomes.at(-1) }
    },
    expected: { spent: Array(5).fill('QUOTA'), other: 'RATE_LIMIT' },
    control: { why: 'The errors are about length.', given: { messages: OVERFLOWS }, mustFail: ['spent'] },
  }),

  trial({
    id: 'model/gateway-errors',
    claim: 'An error page that is not JSON is judged by its status: 413 is `INVALID_REQUEST`, and 502 or 529 `SERVER`.',
    source,
    given: { statuses: [401, 402, 409, 413, 429, 499, 502, 529] },
    async act(desk, { statuses }) {
      return {
        codes: await outcomesOf(
          desk,
          statuses.map((status) => ({ status, body: '<h1>No.</h1>' })),
        ),
      }
    },
    expected: (line) => ({
      codes: [
        'AUTH',
        line.pick({ '0.2': 'QUOTA', '0.1': 'HTTP_402' }),
        'HTTP_409',
        'INVALID_REQUEST',
        'RATE_LIMIT',
        'HTTP_499',
        'SERVER',
        'SERVER',
      ],
    }),
    control: { why: 'Another status comes.', given: { statuses: [404] }, mustFail: ['codes'] },
  }),

  trial({
    id: 'model/error-details',
    claim:
      "A failure keeps the provider's message, status and request id, and its `Retry-After` in seconds or as a date.",
    source,
    given: { seconds: '7' },
    async act(desk, { seconds }) {
      const { queue } = await desk.gateway()
      await desk.order('stopClock', NOON)
      queue.push(
        failure(429, 'Busy.', { 'retry-after': seconds, 'x-request-id': 'one' }),
        failure(503, 'Down.', { 'retry-after': new Date(NOON + 90_000).toUTCString(), 'x-deepseek-request-id': 'two' }),
        failure(503, 'Down.', { 'retry-after': new Date(NOON - 1000).toUTCString() }),
      )
      return { failures: await inTurn([...queue], async () => (await desk.generate()).failure) }
    },
    expected: {
      failures: [
        { message: 'Busy.', code: 'RATE_LIMIT', status: 429, providerRetryAfterMs: 7000, requestId: 'one' },
        { message: 'Down.', code: 'SERVER', status: 503, providerRetryAfterMs: 90_000, requestId: 'two' },
        { message: 'Down.', code: 'SERVER', status: 503 },
      ],
    },
    control: { why: 'Another pause is asked for.', given: { seconds: '8' }, mustFail: ['failures'] },
  }),

  trial({
    id: 'model/default-retry-policy',
    claim:
      'With no `retryPolicy`, five codes are retried five times, after pauses from 500 ms up to 10 s that vary by a tenth.',
    source: retrySource,
    given: { retryPolicy: undefined as object | undefined },
    async act(desk, { retryPolicy }) {
      const [unset, empty] = await inTurn([retryPolicy, { mode: 'normal' }], async (policy) => {
        await desk.adapter({ retryPolicy: policy })
        return desk.ask('llm.providerRetryPolicy', desk.route.provider)
      })
      return { unset, empty }
    },
    expected() {
      const retryableCodes = ['EMPTY_RESPONSE', 'RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT']
      const policy = {
        mode: 'normal',
        maxRetries: 5,
        retryableCodes,
        initialDelayMs: 500,
        maxDelayMs: 10_000,
        jitterRatio: 0.1,
      }
      return { unset: policy, empty: policy }
    },
    control: { why: 'A policy is set.', given: { retryPolicy: { mode: 'always' } }, mustFail: ['unset'] },
  }),

  trial({
    id: 'model/retry-always',
    claim:
      'The retry mode `always` retries any failure without end, and no pause exceeds `maxDelayMs`, whatever the provider asks.',
    source: retrySource,
    given: { mode: 'always' },
    async act(desk, { mode }) {
      await desk.adapter({ retryPolicy: { mode, backoff: { initialDelayMs: 1, maxDelayMs: 6, jitterRatio: 0 } } })
      const run = await desk.run('Go.', [
        ...Array(6).fill({ status: 401 }),
        { status: 429, retryAfterMs: 60_000 },
        'Done.',
      ])
      return { pauses: logged(run, 'llm/retry', 'delayMs'), final: run.final }
    },
    expected: { pauses: [1, 2, 4, 6, 6, 6, 6], final: 'Done.' },
    control: { why: 'The mode is `normal`.', given: { mode: 'normal' }, mustFail: ['pauses', 'final'] },
  }),

  trial({
    id: 'model/retry-events',
    claim:
      'Each retry is logged when it is planned and when it starts, with its number, its cause and one id for its step.',
    source: retrySource,
    given: { status: 429 },
    async act(desk, { status }) {
      const run = await desk.run('Go.', [{ status: 503 }, { status }, { tool: 'look' }, { status: 503 }, 'Done.'])
      const events = run.events.filter(({ type }) => type.startsWith('llm/retry'))
      const ids = [...new Set(events.map(({ data }) => data.retryId))]
      return {
        events: events.map(
          ({ type, data }) => `${type} ${data.turn}.${data.step} #${data.retry} id ${ids.indexOf(data.retryId)}`,
        ),
        causes: ofType(events, 'llm/retry').map(({ data }) => [data.provider, data.failure.code, data.maxRetries]),
      }
    },
    expected: {
      events: ['1.1 #1 id 0', '1.1 #2 id 0', '1.2 #1 id 1'].flatMap((at) => [
        `llm/retry ${at}`,
        `llm/retry-started ${at}`,
      ]),
      causes: ['SERVER', 'RATE_LIMIT', 'SERVER'].map((code) => ['deepseek-official', code, 5]),
    },
    control: { why: 'The second failure is final.', given: { status: 401 }, mustFail: ['events', 'causes'] },
  }),

  trial({
    id: 'model/bad-retry-policy',
    claim:
      'An adapter does not load with a retry policy that has an unknown key, no codes, a code twice, or a pause out of range.',
    source: retrySource,
    given: { initialDelayMs: 11 },
    async act(desk, { initialDelayMs }) {
      const loads = (policies: object[]): Promise<boolean[]> =>
        desk.accepts(
          ADAPTER,
          policies.map((policy) => ({ retryPolicy: { mode: 'normal', ...policy } })),
        )
      return {
        sound: await loads([{ maxRetries: 0 }, { backoff: { initialDelayMs: 10, maxDelayMs: 10, jitterRatio: 1 } }]),
        unsound: await loads([
          { retries: 2 },
          { backoff: { delay: 2 } },
          { retryableCodes: [] },
          { retryableCodes: ['SERVER', 'SERVER'] },
          { backoff: { initialDelayMs: 0 } },
          { backoff: { initialDelayMs, maxDelayMs: 10 } },
        ]),
      }
    },
    expected: { sound: [true, true], unsound: Array(6).fill(false) },
    control: { why: 'The first pause is within the longest.', given: { initialDelayMs: 9 }, mustFail: ['unsound'] },
  }),
]
