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
]
