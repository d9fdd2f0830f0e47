import { readFileSync } from 'node:fs'
import { callTool, defineContract, defineScene, type Run, say } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { PLAIN_LOGS } from '../../support/core/logs.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { logged, offered } from '../../support/core/sessions.ts'
import { editing, type Relayed, startRelay, type Tamper, UNCHANGED } from './relay.ts'

const source = 'packages/llm/llm-deepseek/README.md'
const KEY = 'key-for-this-contract'
const plugins = insert(pluginRow('plugins/cordis-tools'))

interface Exchange {
  replies: Reply[]
  tamper: Tamper
}

const answered = (tamper: Tamper): Exchange => ({ replies: ['Hi.'], tamper })
const OVERLOADED = 'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"busy"}}\n\n'

const exchanges = {
  // The plugin `guest` brings a tool and a section of the prompt.
  visit: { replies: [callTool('load'), callTool('unload'), say('Gone.')], tamper: UNCHANGED } as Exchange,
  thought: { replies: [callTool('unload', {}, { reasoning: 'Hm.' }), 'Done.'], tamper: UNCHANGED } as Exchange,
  redirected: answered(({ response, target }) => response.writeHead(307, { location: target }).end()),
  noUsage: answered(editing((stream) => stream.replace('"usage":', '"other":'))),
  misnamed: answered(editing((stream) => stream.replace('event: message_delta', 'event: message'))),
  padded: answered(editing((stream) => `: keep-alive\n\nevent: ping\ndata: {"type":"ping"}\n\n${stream}`)),
  overloaded: answered(editing((stream) => stream.replace(/event: message_delta[^]*/, OVERLOADED))),
  cacheWritten: answered(
    editing((stream) => stream.replace('"cache_creation_input_tokens":0', '"cache_creation_input_tokens":13')),
  ),
}

const scene = defineScene({
  setup: { profile: 'bare', patches: [plugins, PLAIN_LOGS], env: { DEEPSEEK_API_KEY: KEY } },
  given: exchanges,
  async play({ dsh, given }) {
    using relay = await startRelay(dsh.model.url)
    const warm = await dsh.warm({ adapterConfig: { baseURL: relay.url } })
    const runs = {} as Record<keyof typeof given, Run & { sent: Relayed[] }>
    for (const [name, { replies, tamper }] of Object.entries(given)) {
      dsh.model.script({ replies, repeatLast: true })
      relay.tamper = tamper
      runs[name as keyof typeof given] = { ...(await warm.run(name)), sent: relay.seen.splice(0) }
    }
    return {
      ...runs,
      logs: dsh
        .sessions()
        .map(({ path }) => readFileSync(path, 'utf8'))
        .join(''),
    }
  },
})

const outcome = ({ end, sent }: Run & { sent: Relayed[] }): unknown[] => [end?.error?.code ?? end?.kind, sent.length]

/** For each system prompt in a body, wherever it stands: whether it has the guest's section. */
function promptsIn({ body }: Relayed): boolean[] {
  const later = body.messages.filter(({ role }: { role: string }) => role === 'system')
  const texts: string[] = [body.system, ...later].map((prompt) => JSON.stringify(prompt) ?? '')
  return texts.filter((text) => text.includes('DeepSeek Harness')).map((text) => text.includes('A guest is here.'))
}

export default [
  defineContract({
    id: 'model/key-stays-in-header',
    claim: 'The API key is sent in one header, and is in no request body and no session log.',
    source,
    scene,
    judge({ seen: { visit, logs }, check, line }) {
      const carriers = Object.entries(visit.sent[0]?.headers ?? {}).filter(([, value]) => value?.includes(KEY))
      check('headers').equal(
        carriers.map(([name]) => name),
        [line.core.stockKeyHeader],
      )
      check('in-body').equal(JSON.stringify(visit.sent.map(({ body }) => body)).includes(KEY), false)
      check('in-log').equal(logs.includes(KEY), false)
    },
    control: {
      why: 'The model repeats the key.',
      given: { visit: { replies: [callTool('load', { text: KEY }), 'Done.'], tamper: UNCHANGED } },
      mustFail: ['in-body', 'in-log'],
    },
  }),

  defineContract({
    id: 'model/prompt-change',
    claim: {
      '0.2':
        'On the default model the first system prompt stays as it was, and each changed one is added whole to the history.',
      '0.1': 'A changed system prompt replaces the first one in the next request.',
    },
    source,
    hazard: {
      '0.2':
        'A prompt that changes at each request, as with a clock, is paid for again each time. Use runtime context for it.',
      '0.1': undefined,
    },
    scene,
    judge({ seen: { visit }, check, line }) {
      check('prompts').equal(
        visit.sent.map(promptsIn),
        line.pick({ '0.2': [[false], [false, true], [false, true, false]], '0.1': [[false], [true], [false]] }),
      )
    },
    control: {
      '0.2': {
        why: 'The model is one whose prompt is rewritten in place.',
        setup: {
          patches: [
            plugins,
            [{ id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'deepseek-v4-pro' } }],
          ],
        },
        mustFail: ['prompts'],
      },
      '0.1': { why: 'The prompt never changes.', given: { visit: exchanges.thought }, mustFail: ['prompts'] },
    },
  }),

  defineContract({
    id: 'model/tool-added-later',
    claim: {
      '0.2':
        'A tool that is added in a session is sent deferred, with a `tool_addition` and a beta header; a removed one leaves the list.',
      '0.1': 'A tool that is added in a session joins the list of the next request, and a removed one leaves it.',
    },
    source,
    scene,
    judge({ seen: { visit }, check, line }) {
      const { body, headers } = visit.sent[1] ?? {}
      const form = {
        deferred: body?.tools?.find(({ name }: { name?: string }) => name === 'guest')?.defer_loading,
        announced: JSON.stringify(body?.messages)?.includes('"tool_addition"'),
        beta: headers?.['anthropic-beta'],
      }
      check('offered').equal(
        visit.requests.map((request) => offered(request)?.includes('guest')),
        [false, true, false],
      )
      check('form').equal(
        form,
        line.pick({
          '0.2': { deferred: true, announced: true, beta: 'mid-conversation-tool-changes-2026-07-01' },
          '0.1': { deferred: undefined, announced: false, beta: undefined },
        }),
      )
    },
    control: { why: 'No tool is added.', given: { visit: exchanges.thought }, mustFail: ['offered'] },
  }),

  defineContract({
    id: 'model/redirect',
    claim: {
      '0.2':
        'The stock adapter follows no redirect, so the key and the history go nowhere else: the turn ends with `TRANSPORT`.',
      '0.1': 'The stock adapter follows a redirect to another origin, and sends the whole history there.',
    },
    source,
    hazard: {
      '0.2': undefined,
      '0.1': 'Whoever answers at the base URL decides where your sessions go. Use one that you trust.',
    },
    scene,
    judge({ seen: { redirected }, check, line }) {
      check('followed').equal(redirected.requests.length, line.pick({ '0.2': 0, '0.1': 1 }))
      check('outcome').equal(outcome(redirected), line.pick({ '0.2': ['TRANSPORT', 6], '0.1': ['completed', 1] }))
    },
    control: {
      '0.2': {
        why: 'The relay passes the request on itself.',
        given: { redirected: answered(UNCHANGED) },
        mustFail: ['followed', 'outcome'],
      },
      '0.1': {
        why: 'The relay refuses the request.',
        given: { redirected: answered(({ response }) => response.writeHead(400).end()) },
        mustFail: ['followed', 'outcome'],
      },
    },
  }),

  defineContract({
    id: 'model/strict-stream',
    claim:
      'A stream whose `message_start` has no `usage`, or whose event name is not its `type`, is `MALFORMED_RESPONSE`; pings are ignored.',
    source,
    hazard: 'A gateway that is only nearly compatible fails every turn. Try it with one request first.',
    needs: ['stock-messages'],
    scene,
    judge({ seen: { noUsage, misnamed, padded }, check }) {
      check('no-usage').equal(outcome(noUsage), ['MALFORMED_RESPONSE', 1])
      check('misnamed').equal(outcome(misnamed), ['MALFORMED_RESPONSE', 1])
      check('pings').equal(outcome(padded), ['completed', 1])
    },
    control: {
      why: 'The streams are sound.',
      given: { noUsage: answered(UNCHANGED), misnamed: answered(UNCHANGED) },
      mustFail: ['no-usage', 'misnamed'],
    },
  }),

  defineContract({
    id: 'model/error-in-stream',
    claim:
      'An `overloaded_error` event in the middle of a reply is retried five times, as `SERVER`, and its text is no answer.',
    source,
    needs: ['stock-messages'],
    scene,
    judge({ seen: { overloaded }, check }) {
      check('outcome').equal(outcome(overloaded), ['SERVER', 6])
      check('final').equal(overloaded.final, '')
    },
    control: {
      why: 'The stream is sound.',
      given: { overloaded: answered(UNCHANGED) },
      mustFail: ['outcome', 'final'],
    },
  }),

  defineContract({
    id: 'model/cache-writes-counted',
    claim: 'Tokens that the provider wrote to its cache are logged apart, and are part of the total.',
    source,
    needs: ['stock-messages'],
    scene,
    judge({ seen: { cacheWritten }, check }) {
      const [usage = {}] = logged(cacheWritten, 'assistant/message', 'usage') as Record<string, number>[]
      const { totalTokens = 0, inputTokens = 0, outputTokens = 0, cacheWriteTokens } = usage
      check('written').equal([cacheWriteTokens, totalTokens - inputTokens - outputTokens], [13, 13])
    },
    control: { why: 'Nothing was written.', given: { cacheWritten: answered(UNCHANGED) }, mustFail: ['written'] },
  }),

  defineContract({
    id: 'model/reasoning-keeps-signature',
    claim:
      "Reasoning goes back to the provider with the provider's signature, under version 2023-06-01 of the Messages API.",
    source,
    needs: ['stock-messages'],
    scene,
    judge({ seen: { thought }, check }) {
      const { body, headers } = thought.sent[1] ?? {}
      const echoed = body?.messages.find(({ role }: { role: string }) => role === 'assistant')?.content[0]
      check('echoed').equal(echoed, { type: 'thinking', thinking: 'Hm.', signature: 'mock-signature' })
      check('version').equal(headers?.['anthropic-version'], '2023-06-01')
    },
    control: { why: 'The model does not reason.', given: { thought: exchanges.visit }, mustFail: ['echoed'] },
  }),
]
