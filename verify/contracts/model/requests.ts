import { callTool, defineContract, defineScene, say } from 'dsh-kit'
import type { ScriptInput } from 'dsh-kit/mock-llm'
import { ADAPTERS, onEachAdapter } from '../../support/core/adapters.ts'
import { insert, markersRow } from '../../support/core/rows.ts'
import { logged, sessionEach, thenDone } from '../../support/core/sessions.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const USER_ID = 'x-deepseek-harness-user-id'
const SESSION_ID = 'x-deepseek-harness-session-id'

const scene = defineScene({
  setup: { profile: 'bare', patches: [insert(markersRow('look'))] },
  given: {
    plain: [say('Hi.', { usage: { inputTokens: 11, outputTokens: 7, cacheReadTokens: 5 } })] as ScriptInput,
    pieces: [
      callTool('look', { text: '你好 "x" 🙂' }, { reasoning: 'Look first.', chunkSize: 1 }),
      say('Grüße 🙂', { chunkSize: 1 }),
    ] as ScriptInput,
    cutCall: thenDone(callTool('look', { text: 'cut' }, { stop: 'max_tokens' })),
    garbledCall: thenDone({ tool: 'look', arguments: '{"text": "gar' }),
    failedCall: thenDone(callTool('nope')),
    refusing: [say('I will not.', { stop: 'refusal' })] as ScriptInput,
    twiceUnlucky: thenDone(...Array(4).fill({ status: 500 }), callTool('look'), ...Array(4).fill({ status: 500 })),
    cutShort: [say('Once upon a', { stop: 'max_tokens' })] as ScriptInput,
  },
  play: (stage) => onEachAdapter(stage, (warm) => sessionEach(stage.dsh, stage.given, warm)),
})

const ownHeaders = (headers: object = {}): string[] =>
  Object.keys(headers)
    .filter((name) => /deepseek|dsh/.test(name))
    .toSorted()

export default [
  defineContract({
    id: 'model/stock-request-discloses',
    claim: "The stock adapter tells any base URL DSH's version, the session's id, and a user id that links sessions.",
    source,
    hazard: 'A gateway gets these too. Use a fresh DSH_HOME for a fresh user id, or strip the headers in a proxy.',
    scene,
    judge({ seen: { stock }, check, line }) {
      const [request] = stock.plain.requests
      const headers = request?.headers ?? {}
      check('path').equal(request?.path, line.core.stockPath)
      check('key').includes(Object.keys(headers), line.core.stockKeyHeader)
      check('version').matches(headers['user-agent'], /^deepseek-harness\/\d+\.\d+\.\d+/)
      check('own-headers').equal(ownHeaders(headers), [SESSION_ID, USER_ID])
      check('session-id').equal(headers[SESSION_ID], stock.plain.sessionId, 'the id of the session')
      check('user-id').equal(
        stock.cutShort.requests[0]?.headers[USER_ID],
        headers[USER_ID] ?? 'none',
        'that of the earlier session',
      )
      check('other-fields').equal(Object.keys(request?.params ?? {}).toSorted(), line.core.stockParams)
    },
    control: {
      why: 'The turn goes to a provider that does not exist.',
      setup: { patches: [[{ id: 'agent-default-model', config: { provider: 'none', model: 'none' } }]] },
      mustFail: ['own-headers', 'session-id', 'user-id'],
    },
  }),

  defineContract({
    id: 'model/general-request-discloses',
    claim: "The general adapter tells the provider DSH's version and the configured model, and no user or session id.",
    source: 'packages/llm/llm-pi-ai/README.md',
    scene,
    judge({ seen: { general }, check }) {
      const [request] = general.plain.requests
      check('version').matches(request?.headers['user-agent'], /^deepseek-harness\/\d+\.\d+\.\d+/)
      check('model').equal(request?.model, 'mock-model')
      check('own-headers').equal(ownHeaders(request?.headers), [])
      check('session-id').excludes(JSON.stringify(request), general.plain.sessionId, 'the id of the session')
    },
    control: {
      why: 'The provider is configured with a header that names the user.',
      setup: { adapterConfig: { headers: { [USER_ID]: 'me' } } },
      mustFail: ['own-headers'],
    },
  }),

  defineContract({
    id: 'model/streamed-pieces',
    claim:
      'On both adapters, text, reasoning and arguments that arrive in pieces are joined, and go back in the history.',
    source,
    scene,
    judge({ seen, check }) {
      for (const adapter of ADAPTERS) {
        const { calls, final, requests } = seen[adapter].pieces
        const echoed = requests[1]?.messages.find(({ role }) => role === 'assistant')
        check(`${adapter}-joined`).equal([calls[0]?.input, final], [{ text: '你好 "x" 🙂' }, 'Grüße 🙂'])
        check(`${adapter}-history`).equal(
          [echoed?.reasoning, echoed?.calls?.[0]?.input],
          ['Look first.', { text: '你好 "x" 🙂' }],
        )
      }
    },
    control: {
      why: 'The model says something else.',
      given: { pieces: thenDone(callTool('look')) },
      mustFail: ['stock-joined', 'stock-history', 'general-joined', 'general-history'],
    },
  }),

  defineContract({
    id: 'model/usage-logged',
    claim: "On both adapters, the provider's token counts are logged with the reply, cached input apart from the rest.",
    source,
    scene,
    judge({ seen, check }) {
      for (const adapter of ADAPTERS) {
        const [usage] = logged(seen[adapter].plain, 'assistant/message', 'usage') as Record<string, number>[]
        check(adapter).equal([usage?.inputTokens, usage?.outputTokens, usage?.cacheReadTokens], [11, 7, 5])
      }
    },
    control: { why: 'The provider counts otherwise.', given: { plain: ['Hi.'] }, mustFail: ['stock', 'general'] },
  }),

  defineContract({
    id: 'model/output-limit',
    claim: 'On both adapters, a reply cut off at the output limit keeps its text, and ends the turn as `max-tokens`.',
    source: 'docs/subsystems/session.md',
    scene,
    judge({ seen, check }) {
      for (const adapter of ADAPTERS) {
        const { end, final, requests } = seen[adapter].cutShort
        check(adapter).equal([end?.kind, final, requests.length], ['max-tokens', 'Once upon a', 1])
      }
    },
    control: { why: 'The reply ends by itself.', given: { cutShort: ['Once upon a'] }, mustFail: ['stock', 'general'] },
  }),

  defineContract({
    id: 'model/request-contents',
    claim:
      'On both adapters, a request streams, and carries the system prompt, the tools, their results and an output limit.',
    source,
    scene,
    judge({ seen, check }) {
      const defaultLimits = { stock: 256_000, general: 32_768 }
      for (const adapter of ADAPTERS) {
        const request = seen[adapter].pieces.requests[1]
        check(`${adapter}-settings`).equal([request?.stream, request?.maxTokens], [true, defaultLimits[adapter]])
        check(`${adapter}-prompt`).includes(request?.system, 'powered by DeepSeek Harness')
        check(`${adapter}-tools`).equal(
          request?.tools.map(({ name, description, inputSchema }) => [
            name,
            description,
            (inputSchema as { properties?: unknown } | undefined)?.properties,
          ]),
          [['look', 'The look tool.', { text: { type: 'string' } }]],
        )
        check(`${adapter}-results`).equal(
          request?.results.map(({ tool, text }) => [tool, text]),
          [['look', 'look ran']],
        )
      }
    },
    control: {
      why: 'No tool is mounted.',
      setup: { patches: [] },
      mustFail: ['stock-tools', 'stock-results', 'general-tools', 'general-results'],
    },
  }),

  defineContract({
    id: 'model/default-model',
    claim: {
      '0.2': 'By default a request is for `deepseek-flash`, with thinking on and the effort `high`.',
      '0.1': 'By default a request is for `deepseek-v4-flash`, with thinking on and the effort `high`.',
    },
    source,
    scene,
    judge({ seen: { stock }, check, line }) {
      const { model, params } = stock.plain.requests[0] ?? {}
      check('model').equal(model, line.pick({ '0.2': 'deepseek-flash', '0.1': 'deepseek-v4-flash' }))
      check('thinking').equal(params?.thinking, { type: 'enabled' })
      check('effort').equal(
        params?.output_config ?? params?.reasoning_effort,
        line.pick({ '0.2': { effort: 'high' }, '0.1': 'high' }),
      )
    },
    control: {
      why: 'Another model is selected.',
      setup: {
        patches: [[{ id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'deepseek-v4-pro' } }]],
      },
      mustFail: ['model'],
    },
  }),

  defineContract({
    id: 'model/cut-call-does-not-run',
    claim: 'On both adapters, a tool call in a reply that was cut off at the output limit does not run.',
    source: 'docs/subsystems/session.md',
    scene,
    judge({ seen, check }) {
      for (const adapter of ADAPTERS) check(`${adapter}-end`).equal(seen[adapter].cutCall.end?.kind, 'max-tokens')
      check('ran').excludes(seen.general.notes('look'), 'cut')
    },
    control: {
      why: 'The reply is whole.',
      given: { cutCall: thenDone(callTool('look', { text: 'cut' })) },
      mustFail: ['stock-end', 'general-end', 'ran'],
    },
  }),

  defineContract({
    id: 'model/arguments-not-json',
    claim: {
      '0.2':
        'On the stock adapter, a call whose arguments are not JSON fails the whole turn with `MALFORMED_RESPONSE`, and no retry.',
      '0.1':
        'On the stock adapter, a call whose arguments are not JSON gives an `INVALID_ARGS` result, and the model may go on.',
    },
    source,
    hazard: {
      '0.2':
        "One slip of the model ends a long job. Add MALFORMED_RESPONSE to the adapter's `retryPolicy.retryableCodes`.",
      '0.1': undefined,
    },
    scene,
    judge({ seen: { stock }, check, line }) {
      const { end, calls, requests } = stock.garbledCall
      check('outcome').equal(
        [end?.error?.code ?? end?.kind, calls.map(({ code }) => code), requests.length],
        line.pick({ '0.2': ['MALFORMED_RESPONSE', [], 1], '0.1': ['completed', ['INVALID_ARGS'], 2] }),
      )
    },
    control: {
      why: 'The arguments are JSON.',
      given: { garbledCall: thenDone(callTool('look')) },
      mustFail: ['outcome'],
    },
  }),

  defineContract({
    id: 'model/refusal',
    claim: {
      '0.2':
        'On the stock adapter, a reply that stops as a `refusal` is reported as `MALFORMED_RESPONSE`, and is not retried.',
      '0.1':
        'On the stock adapter, a reply that the content filter stops ends the turn with `CONTENT_FILTER`, and is not retried.',
    },
    source,
    hazard: {
      '0.2': "The code blames the stream. Look for `stop reason refusal` in the error's message.",
      '0.1': undefined,
    },
    scene,
    judge({ seen: { stock }, check, line }) {
      const { end, requests } = stock.refusing
      check('outcome').equal(
        [end?.error?.code, requests.length],
        [line.pick({ '0.2': 'MALFORMED_RESPONSE', '0.1': 'CONTENT_FILTER' }), 1],
      )
      check('message').matches(
        end?.error?.message,
        line.pick({ '0.2': /stop reason refusal/, '0.1': /content_filter/ }),
      )
    },
    control: {
      why: 'The reply ends as any other.',
      given: { refusing: ['I will not.'] },
      mustFail: ['outcome', 'message'],
    },
  }),

  defineContract({
    id: 'model/failed-call-is-marked',
    claim:
      'On the Messages wire, the result of a call that failed is marked `is_error`, and that of a sound call is not.',
    source,
    scene,
    judge({ seen, check, line }) {
      const { failedCall, pieces } = line.stockWire === 'messages' ? seen.stock : seen.general
      check('marks').equal(
        [failedCall, pieces].map(({ requests }) => requests[1]?.results[0]?.isError),
        [true, false],
      )
    },
    control: { why: 'The call succeeds.', given: { failedCall: thenDone(callTool('look')) }, mustFail: ['marks'] },
  }),

  defineContract({
    id: 'model/retries-count-per-step',
    claim: 'On both adapters, each step has its own five retries, so a long turn outlives more failures than that.',
    source: 'packages/llm/llm-retry/README.md',
    scene,
    judge({ seen, check }) {
      for (const adapter of ADAPTERS) {
        const run = seen[adapter].twiceUnlucky
        check(adapter).equal([logged(run, 'llm/retry', 'retry'), run.final], [[1, 2, 3, 4, 1, 2, 3, 4], 'Done.'])
      }
    },
    control: {
      why: 'All eight failures fall in one step.',
      given: { twiceUnlucky: thenDone(...Array(8).fill({ status: 500 })) },
      mustFail: ['stock', 'general'],
    },
  }),
]
